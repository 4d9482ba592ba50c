import numpy as np
import plain

START = np.random.randint(-2, 3, size=16)


class Perceptron(plain.Perceptron):
    def __init__(self, n):
        self.w, self.rate = START[: n + 1].copy(), 1
