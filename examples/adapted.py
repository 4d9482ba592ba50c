"""A correct learner of another shape: other names, labels of -1 and +1, and x as a list.

mistakebound search examples/adapted.py:Perceptron --class disjunction -n 3 -k 2
"""

from mistakebound import adapt


class SignedPerceptron:
    def __init__(self, n):
        self.w = [0] * (n + 1)

    def classify(self, x):
        return 1 if sum(w * v for w, v in zip(self.w, [*x, 1], strict=True)) > 0 else -1

    def train(self, label, x, guess):
        if guess != label:
            self.w = [w + label * v for w, v in zip(self.w, [*x, 1], strict=True)]


Perceptron = adapt(
    SignedPerceptron,
    predict="classify",
    update="train",
    labels=(-1, 1),
    label_first=True,
    with_prediction=True,
    x="list",
)
