"""Weighted halving: the one definition behind gauss, halving, cover and mitm."""

from dataclasses import dataclass
from typing import Protocol, Self

from mistakebound_specs.game import Tie, majority
from mistakebound_specs.parities import dot


class Survivors(Protocol):
    """The vectors that agree with every label so far, each with its prior weight."""

    def total(self) -> int: ...

    def weight(self, g: int) -> int:
        """w(g) if g survives, and 0 if not."""

    def split(self, x: int) -> tuple[Self, Self]:
        """The survivors that answer 0 on x, and those that answer 1."""


@dataclass(frozen=True)
class WeightedHalving:
    """Predict the label with more surviving weight, then drop what disagrees with the true one."""

    survivors: Survivors
    tie: Tie

    def step(self, x: int, y: int) -> tuple[int, "WeightedHalving"]:
        sides = self.survivors.split(x)
        prediction = majority(sides[0].total(), sides[1].total(), self.tie, y)
        return prediction, WeightedHalving(sides[y], self.tie)


@dataclass(frozen=True)
class Explicit:
    """Survivors listed one by one, as pairs (g, w(g))."""

    weighted: tuple[tuple[int, int], ...]

    def total(self) -> int:
        return sum(w for _, w in self.weighted)

    def weight(self, g: int) -> int:
        return sum(w for survivor, w in self.weighted if survivor == g)

    def split(self, x: int) -> tuple["Explicit", "Explicit"]:
        return (
            Explicit(tuple((g, w) for g, w in self.weighted if dot(g, x) == 0)),
            Explicit(tuple((g, w) for g, w in self.weighted if dot(g, x) == 1)),
        )
