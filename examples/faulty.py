"""Learners that break a bound without ever repeating a state, or that cannot be searched exactly.

mistakebound search examples/faulty.py:Averaged --class disjunction -n 2 -k 1 --bound 15
"""

import random

import numpy as np


class Averaged:
    """It trains as the Perceptron does, but predicts with the sum of its past weights."""

    def __init__(self, n):
        self.w = np.zeros(n + 1)
        self.total = np.zeros(n + 1)

    def predict(self, x):
        return self.total @ np.append(x, 1) > 0

    def update(self, x, y):
        x = np.append(x, 1)
        if (self.w @ x > 0) != y:
            self.w += (2 * y - 1) * x
        self.total += self.w


class Guessing:
    """It remembers labels, and tosses a coin on a new example, so no result is exact."""

    def __init__(self):
        self.labels = {}

    def predict(self, x):
        return self.labels.get(tuple(x), random.randrange(2))

    def update(self, x, y):
        self.labels[tuple(x)] = y


class Sharing:
    """Its list belongs to the class, so a new learner starts with what the last one learned."""

    dropped = []  # noqa: RUF012

    def predict(self, x):
        return any(bit for i, bit in enumerate(x) if i not in self.dropped)

    def update(self, x, y):
        if y == 0:
            self.dropped += [i for i, bit in enumerate(x) if bit and i not in self.dropped]
