"""Learners for any class, which keep the members that agree with every label so far."""

from dataclasses import dataclass, replace

from mistakebound_specs.dimensions import VersionSpace, littlestone, restrict
from mistakebound_specs.game import Tie, majority


@dataclass(frozen=True)
class Halving:
    """Predict the label that more members give."""

    V: VersionSpace
    tie: Tie

    def step(self, x: int, y: int) -> tuple[int, "Halving"]:
        sides = [restrict(self.V, x, z) for z in (0, 1)]
        return majority(len(sides[0]), len(sides[1]), self.tie, y), replace(self, V=sides[y])


@dataclass(frozen=True)
class StandardOptimal:
    """Predict the label whose members have the larger Littlestone dimension."""

    V: VersionSpace
    domain_size: int
    tie: Tie

    def step(self, x: int, y: int) -> tuple[int, "StandardOptimal"]:
        sides = [restrict(self.V, x, z) for z in (0, 1)]
        votes = [littlestone(side, self.domain_size) for side in sides]
        return majority(votes[0], votes[1], self.tie, y), replace(self, V=sides[y])
