import numpy as np


class Window:
    """Elimination with a window of labels, and a field that happens to be called base."""

    def __init__(self, n):
        self.base, self.recent = np.ones(n, int), np.zeros(3, int)[-2:]

    def predict(self, x):
        return int(self.base @ x > 0)

    def update(self, x, y):
        if not y:
            self.base[x == 1] = 0
        self.recent = np.append(self.recent, y)[-2:]
