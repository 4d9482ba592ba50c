"""A correct learner: the Perceptron, in NumPy.

mistakebound search examples/perceptron.py:Perceptron --class disjunction -n 3 -k 2
"""

import numpy as np


class Perceptron:
    def __init__(self, n):
        self.w = np.zeros(n)
        self.b = 0.0

    def predict(self, x):
        return self.w @ x + self.b > 0

    def update(self, x, y):
        if self.predict(x) != y:
            sign = 2 * y - 1
            self.w += sign * x
            self.b += sign
