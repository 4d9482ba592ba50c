"""A user's learner: finding it, saying where it came from, and building it."""

import hashlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mistakebound.learners.interface import OnlineLearner
from mistakebound.references import load_reference, sizes_named_by
from mistakebound_specs.errors import BadInput, quoted


@dataclass(frozen=True)
class Source:
    """The file that a learner is defined in: its name, without folders, and its SHA-256."""

    file: str
    sha256: str


@dataclass(frozen=True)
class UserLearner:
    name: str  # always has a colon, so that it can never be taken for a built-in learner
    source: Source | None
    factory: Callable[..., object] = field(compare=False)

    def build(self, n: int, k: int | None, params: Mapping[str, object]) -> OnlineLearner:
        arguments = {**sizes_named_by(self.factory, {"n": n, "k": k}), **params}
        return self.factory(**arguments)  # type: ignore[return-value]

    def has_state_key(self, n: int, k: int | None, params: Mapping[str, object]) -> bool:
        return hasattr(self.build(n, k, params), "state_key")


def resolve_learner(learner: object) -> UserLearner:
    """A learner from `file.py:Name`, `module:Name`, a class or a factory."""
    if isinstance(learner, str):
        factory, module = load_reference(learner)
        name = Path(learner).name
    else:
        factory, module = learner, inspect.getmodule(learner)  # type: ignore[assignment]
        name = f"{module.__name__}:{getattr(learner, '__qualname__', 'learner')}"
    if not callable(factory):
        raise BadInput(f"a learner must be a name, a class or a factory, got {quoted(factory)}")
    file = Path(getattr(module, "__file__", None) or "")
    source = None
    if file.is_file():
        source = Source(file.name, hashlib.sha256(file.read_bytes()).hexdigest())
    return UserLearner(name, source, factory)
