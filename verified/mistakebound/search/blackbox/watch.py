"""Noticing state that is outside the learner's object: randomness, classes and globals."""

import os
import random
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from mistakebound.learners.freezing import Frozen
from mistakebound.learners.surroundings import Surroundings

_ROUNDS_CHECKED_ONE_BY_ONE = 24
_SHARE_OF_TIME = 0.03


class Unrepeatable(Exception):
    """The learner's state does not determine what it does. The message says how that showed."""


class Watch:
    """For the learner's own process only: it replaces functions of the standard library."""

    def __init__(self, factory: object) -> None:
        self._surroundings = [Surroundings(factory)]
        self._global_generators = _global_generators()
        self._own_generators: list[Frozen] = []
        self._took_entropy = False
        self._rounds, self._next_check = 0, 0.0
        self.shared = self._surroundings[0].shared

    def include(self, *roots: object) -> None:
        """Once a learner has run: by then its imports are done, and may have used entropy."""
        self._surroundings.append(Surroundings(*roots))
        module: Any = random
        os.urandom = module._urandom = self._noting(os.urandom, lambda size: True)
        module.Random.seed = self._noting(
            random.Random.seed, lambda _, a=None, version=2: a is None
        )

    def _noting(self, function: Callable[..., Any], takes_entropy: Callable[..., bool]) -> Any:
        def noted(*arguments: Any, **keywords: Any) -> Any:
            self._took_entropy |= takes_entropy(*arguments, **keywords)
            return function(*arguments, **keywords)

        return noted

    def after_round(self, own_generators: list[Frozen]) -> None:
        if own_generators:
            self._own_generators = self._own_generators or own_generators
            if own_generators != self._own_generators:
                raise Unrepeatable("it draws from a random generator that it holds")
        self._rounds += 1
        if self._rounds <= _ROUNDS_CHECKED_ONE_BY_ONE or time.monotonic() > self._next_check:
            self.check()

    def check(self) -> None:
        start = time.monotonic()
        for name, state in _global_generators().items():
            if state != self._global_generators[name]:
                raise Unrepeatable(f"it draws from, or seeds, {name}")
        if self._took_entropy:
            raise Unrepeatable("it draws from a random generator that has no seed")
        for surroundings in self._surroundings:
            before, now = surroundings.values, surroundings.read()
            if before != now:
                place = next(p for p in (*before, *now) if before.get(p) != now.get(p))
                raise Unrepeatable(f"it changes {place}")
        self._next_check = start + (time.monotonic() - start) / _SHARE_OF_TIME


def _global_generators() -> dict[str, object]:
    state: Any = np.random.get_state(legacy=False)
    inner = [np.asarray(part).tobytes() for part in state.pop("state").values()]
    return {"the module random": random.getstate(), "numpy.random": (inner, state)}
