"""The textbook learners. Their arithmetic is on Python integers, so it is exact at any size."""

import numpy as np
from numpy.typing import ArrayLike

from mistakebound.learners.interface import VotingLearner, checked_bits, checked_label

_SHORT = 64  # up to this length a list is quicker than NumPy, and a search plays millions of rounds


def _active(x: ArrayLike, n: int) -> list[int]:
    if n <= _SHORT and isinstance(x, np.ndarray) and x.shape == (n,):
        bits = x.tolist()
        if bits.count(0) + bits.count(1) == n:
            return [i for i, bit in enumerate(bits) if bit]
    indices: list[int] = np.flatnonzero(checked_bits(x, n)).tolist()
    return indices


class Elimination:
    def __init__(self, n: int) -> None:
        self.kept = np.ones(n, np.uint8)

    def predict(self, x: ArrayLike) -> int:
        return int((self.kept & checked_bits(x, len(self.kept))).any())

    def update(self, x: ArrayLike, y: int) -> None:
        if checked_label(y) == 0:
            self.kept &= 1 - checked_bits(x, len(self.kept))


class Winnow:
    """Weight i is 2^exponents[i], or 0 where the exponent is None."""

    def __init__(self, n: int, *, eliminates: bool) -> None:
        self.eliminates = eliminates
        self.exponents: list[int | None] = [0] * n

    def predict(self, x: ArrayLike) -> int:
        n = len(self.exponents)
        active = [e for i in _active(x, n) if (e := self.exponents[i]) is not None]
        scale = -min([0, *active])
        return int(sum(1 << (e + scale) for e in active) >= n << scale)

    def update(self, x: ArrayLike, y: int) -> None:
        if self.predict(x) == checked_label(y):
            return
        for i in _active(x, len(self.exponents)):
            if (exponent := self.exponents[i]) is not None:
                self.exponents[i] = exponent + 1 if y else None if self.eliminates else exponent - 1


class Perceptron:
    def __init__(self, n: int) -> None:
        self.weights = [0] * n
        self.bias = 0

    def predict(self, x: ArrayLike) -> int:
        return int(sum(self.weights[i] for i in _active(x, len(self.weights))) + self.bias > 0)

    def update(self, x: ArrayLike, y: int) -> None:
        if self.predict(x) != checked_label(y):
            step = 1 if y else -1
            self.bias += step
            for i in _active(x, len(self.weights)):
                self.weights[i] += step


class WeightedMajority(VotingLearner):
    """Expert i has weight 2^-penalties[i]. Votes are in units of the lightest weight."""

    def __init__(self, n: int, tie: int = 0) -> None:
        self.penalties = [0] * n
        self.tie = tie

    def votes(self, x: ArrayLike) -> tuple[int, int]:
        most = max(self.penalties)
        weights = [1 << (most - penalty) for penalty in self.penalties]
        for_1 = sum(weights[i] for i in _active(x, len(weights)))
        return sum(weights) - for_1, for_1

    def update(self, x: ArrayLike, y: int) -> None:
        if self.predict(x) != checked_label(y):
            for i in np.flatnonzero(checked_bits(x, len(self.penalties)) != y):
                self.penalties[i] += 1


class DecisionList:
    """levels[c, y] is the level of the rule "condition c -> y", for x1, ~x1, x2, ..., true."""

    def __init__(self, n: int) -> None:
        self.levels = np.ones((2 * n + 1, 2), np.int64)

    def predict(self, x: ArrayLike) -> int:
        return int(self.levels[self._true_conditions(x)].argmin() % 2)

    def update(self, x: ArrayLike, y: int) -> None:
        if (wrong := self.predict(x)) != checked_label(y):
            conditions = self._true_conditions(x)
            levels = self.levels[conditions, wrong]
            self.levels[conditions[levels == levels.min()], wrong] += 1

    def _true_conditions(self, x: ArrayLike) -> np.ndarray:
        n = len(self.levels) // 2
        return np.append(2 * np.arange(n) + 1 - checked_bits(x, n), 2 * n)
