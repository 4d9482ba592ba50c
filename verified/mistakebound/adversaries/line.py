"""Mistakes among points on a line that lie next to a point which the learner gets right."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random

from mistakebound_specs.game import Move

# The latest points to look beside, and to look between. Each costs questions in every round.
_RECENT, _MOST_GAPS = 4, 16


def landmarks(moves: list[Move], n: int, chance: Random) -> Iterator[int]:
    """Where mistakes tend to be: beside recent points, at the ends, and in the gaps between."""
    for x, _ in reversed(moves[-_RECENT:]):
        yield from (near for near in (x + 1, x - 1, x) if 0 <= near < n)
    yield from (0, n - 1)
    seen = sorted({0, n - 1, *(x for x, _ in moves[-_MOST_GAPS:])})
    for low, high in pairwise(seen):
        yield chance.randint(low, high)


def edge(errs: Callable[[int], bool], x: int, end: int) -> int:
    """From the mistake x towards `end`, a mistake whose next point is none."""
    direction = 1 if end > x else -1
    distance = gallop(abs(end - x), lambda _, trial: errs(x + direction * trial))
    return x + direction * distance


def gallop(most: int, can_go: Callable[[int, int], bool]) -> int:
    """How far one gets from 0, where `can_go(here, there)` tries a step.

    Steps grow fourfold and then halve, so the cost is the logarithm of the distance gone.
    """
    good, bad, step = 0, most + 1, 1
    while good + 1 < bad:
        trial = min(good + step, (good + bad) // 2)
        if can_go(good, trial):
            good, step = trial, 4 * step
        else:
            bad = trial
    return good
