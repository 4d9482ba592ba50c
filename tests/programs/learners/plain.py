"""The two ordinary learners that the others here are variations of."""

import numpy as np


class Perceptron:
    def __init__(self, n, rate=1):
        self.w, self.rate = np.zeros(n + 1, type(rate)), rate

    def predict(self, x):
        return self.w @ [*x, 1] > 0

    def update(self, x, y):
        self.w += self.rate * (y - int(self.predict(x))) * np.append(x, 1)


class Elimination:
    def __init__(self, n):
        self.kept = [1] * n

    def predict(self, x):
        return any(kept and bit for kept, bit in zip(self.kept, x, strict=True))

    def update(self, x, y):
        if y == 0:
            self.kept = [0 if bit else kept for kept, bit in zip(self.kept, x, strict=True)]
