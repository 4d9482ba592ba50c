"""Naming the counter or history that keeps a graph of states from closing."""

from collections.abc import Sequence, Sized
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from mistakebound.learners.fields import all_fields
from mistakebound.learners.freezing import packed
from mistakebound.search.blackbox.analysis import Path
from mistakebound.search.blackbox.machines import Machine

_FEWEST_CHANGES = 4
_MOST_ROUNDS = 256


class _Sighting(NamedTuple):
    digest: int
    size: int  # a whole number's value, or a container's length
    after_mistake: int


def growing_fields(machine: Machine, walk: Path) -> tuple[str, ...]:
    """The fields that still take new values late in a long walk, other than by learning."""
    concept = machine.problem.concept_class.concept(walk.target)
    played = machine.live(2 * x + concept(x) for x in walk.examples[:_MOST_ROUNDS])
    history: dict[str, list[_Sighting]] = {}
    for number, (_, learner) in enumerate(played):
        for name, value in all_fields(learner):
            digest = hash(packed(machine.reader.freezer.freeze(value)))
            sighting = _Sighting(digest, _size(value), walk.mistakes[number])
            history.setdefault(name, []).append(sighting)
    growing = [name for name, sightings in history.items() if _grows(sightings)]
    innermost = [name for name in growing if not any(g.startswith(f"{name}.") for g in growing)]
    ignored = tuple(f"{name}." for name in machine.problem.ignore)
    return tuple(name for name in innermost if not f"{name}.".startswith(ignored))


def _grows(sightings: Sequence[_Sighting]) -> bool:
    half = len(sightings) // 2
    changes = [(a, b) for a, b in pairwise(sightings[half:]) if a.digest != b.digest]
    earlier = {sighting.digest for sighting in sightings[: half + 1]}
    if len({b.digest for _, b in changes} - earlier) < max(len(changes), _FEWEST_CHANGES):
        return False
    counts_up = all(a.size < b.size for a, b in changes)
    return counts_up or sum(not b.after_mistake for _, b in changes) >= _FEWEST_CHANGES


def _size(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.size
    if isinstance(value, int | np.integer):
        return int(value)
    return len(value) if isinstance(value, Sized) else 0
