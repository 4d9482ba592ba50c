"""A correct learner, Winnow2, and a faulty one that differs from it in one line.

mistakebound search examples/winnow.py:Winnow --class disjunction -n 4 -k 2
"""


class Winnow:
    def __init__(self, n):
        self.w = [1.0] * n

    def predict(self, x):
        return sum(w for w, bit in zip(self.w, x, strict=True) if bit) >= len(self.w)

    def update(self, x, y):
        if self.predict(x) != y:
            factor = 2 if y else 0.5
            self.w = [w * factor if bit else w for w, bit in zip(self.w, x, strict=True)]


class DemotesEverything(Winnow):
    """A false positive halves every weight, where it should halve the active ones."""

    def update(self, x, y):
        if self.predict(x) and not y:
            self.w = [w / 2 for w in self.w]
        else:
            super().update(x, y)
