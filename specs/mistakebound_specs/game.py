"""The mistake-bound game (Littlestone, 1988).

A target concept is fixed. In each round the learner sees an example, predicts its label, and is
told the target's label. Its worst case on a class is the most mistakes that it makes over all
targets in the class and all sequences of examples.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal, Protocol

Concept = Callable[[int], int]
Tie = Literal[0, 1, "any"]


class Learner(Protocol):
    """A deterministic learner in one state. States are values: equal ones behave alike."""

    def step(self, x: int, y: int) -> tuple[int, "Learner"]:
        """The prediction on x, and the state after being told that its label is y."""


def play(learner: Learner, target: Concept, examples: Iterable[int]) -> tuple[list[int], Learner]:
    """The learner's predictions on the examples, and its last state."""
    predictions = []
    for x in examples:
        prediction, learner = learner.step(x, target(x))
        predictions.append(prediction)
    return predictions, learner


def mistakes(predictions: Iterable[int], labels: Iterable[int]) -> int:
    return sum(prediction != y for prediction, y in zip(predictions, labels, strict=True))


def majority(votes_for_0: Fraction | int, votes_for_1: Fraction | int, tie: Tie, y: int) -> int:
    """The label with more votes. The rule "any" stands for the worst one: every tie is lost."""
    if votes_for_0 != votes_for_1:
        return int(votes_for_1 > votes_for_0)
    return 1 - y if tie == "any" else tie
