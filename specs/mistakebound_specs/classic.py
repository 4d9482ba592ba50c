"""The textbook learners. Each is a state, and `step` plays one round of the game from it."""

from dataclasses import dataclass, replace
from fractions import Fraction

from mistakebound_specs.game import Tie, majority


def _bits(x: int, n: int) -> list[int]:
    return [x >> i & 1 for i in range(n)]


@dataclass(frozen=True)
class Elimination:
    """Predict the disjunction of the variables that no negative example has switched on."""

    variables: frozenset[int]

    def step(self, x: int, y: int) -> tuple[int, "Elimination"]:
        active = {i for i in self.variables if x >> i & 1}
        return int(bool(active)), self if y == 1 else Elimination(self.variables - active)


@dataclass(frozen=True)
class Winnow:
    """Predict 1 when w.x >= n. A false negative doubles the active weights, and a false positive
    multiplies them by `demotion`: 0 for Winnow1 and 1/2 for Winnow2."""

    w: tuple[Fraction, ...]
    demotion: Fraction

    def step(self, x: int, y: int) -> tuple[int, "Winnow"]:
        pairs = list(zip(self.w, _bits(x, len(self.w)), strict=True))
        prediction = int(sum(w_i * x_i for w_i, x_i in pairs) >= len(self.w))
        if prediction == y:
            return prediction, self
        factor = 2 if y == 1 else self.demotion
        return prediction, replace(self, w=tuple(w_i * factor**x_i for w_i, x_i in pairs))


@dataclass(frozen=True)
class Perceptron:
    """Predict 1 when w.x + b > 0. A mistake adds (x, 1) to (w, b) if y = 1, or subtracts it."""

    w: tuple[int, ...]
    b: int = 0

    def step(self, x: int, y: int) -> tuple[int, "Perceptron"]:
        pairs = list(zip(self.w, _bits(x, len(self.w)), strict=True))
        prediction = int(sum(w_i * x_i for w_i, x_i in pairs) + self.b > 0)
        sign = y - prediction
        return prediction, Perceptron(tuple(w_i + sign * x_i for w_i, x_i in pairs), self.b + sign)


@dataclass(frozen=True)
class WeightedMajority:
    """Expert i advises x_i. Follow the heavier side; on a mistake, halve the wrong experts."""

    w: tuple[Fraction, ...]
    tie: Tie

    def step(self, x: int, y: int) -> tuple[int, "WeightedMajority"]:
        pairs = list(zip(self.w, _bits(x, len(self.w)), strict=True))
        votes = [sum((w_i for w_i, x_i in pairs if x_i == z), Fraction(0)) for z in (0, 1)]
        prediction = majority(votes[0], votes[1], self.tie, y)
        if prediction == y:
            return prediction, self
        return prediction, replace(
            self, w=tuple(w_i if x_i == y else w_i / 2 for w_i, x_i in pairs)
        )


@dataclass(frozen=True)
class DecisionList:
    """Each of the 4n + 2 rules has a level. On the first level where a rule fires, the first such
    rule predicts. A mistake moves that level's wrong firing rules down one level.

    The order is x1 -> 0, x1 -> 1, ~x1 -> 0, ~x1 -> 1, x2 -> 0, ..., true -> 0, true -> 1.
    """

    levels: tuple[int, ...]

    def step(self, x: int, y: int) -> tuple[int, "DecisionList"]:
        n = (len(self.levels) - 2) // 4
        conditions = [x_i == value for x_i in _bits(x, n) for value in (1, 0)] + [True]
        rules = [(fires, output) for fires in conditions for output in (0, 1)]
        firing = [(r, output) for r, (fires, output) in enumerate(rules) if fires]
        first_level = min(self.levels[r] for r, _ in firing)
        deciding = [(r, output) for r, output in firing if self.levels[r] == first_level]
        _, prediction = deciding[0]
        wrong = {r for r, output in deciding if output != y} if prediction != y else set()
        return prediction, DecisionList(
            tuple(level + (r in wrong) for r, level in enumerate(self.levels))
        )
