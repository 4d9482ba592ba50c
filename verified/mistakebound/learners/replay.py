"""Playing examples on a real learner, with the mistakes counted outside it."""

from collections.abc import Iterable
from dataclasses import dataclass

from mistakebound.evidence import Json
from mistakebound.learners.interface import OnlineLearner, VotingLearner, example_vector
from mistakebound.learners.problem import Problem
from mistakebound_specs.classes import ConceptClass


@dataclass(frozen=True)
class Round:
    example: int
    prediction: int
    label: int
    votes: tuple[int, int] | None = None


@dataclass(frozen=True)
class Witness:
    """A target and the rounds played on it. From `loop_start` on, they can repeat for ever."""

    target: str
    rounds: tuple[Round, ...] = ()
    loop_start: int | None = None

    @property
    def mistakes(self) -> int:
        return sum(r.prediction != r.label for r in self.rounds)

    def to_json(self, concept_class: ConceptClass) -> Json:
        return {
            "target": self.target,
            "examples": [concept_class.show(r.example) for r in self.rounds],
            "labels": [r.label for r in self.rounds],
            "predictions": [r.prediction for r in self.rounds],
            "loop_start": self.loop_start,
        }


def play_round(problem: Problem, learner: OnlineLearner, x: int, y: int) -> Round:
    """One round. Each call gets its own vector, in case the learner changes or keeps it."""
    votes = None
    if isinstance(learner, VotingLearner):
        if problem.tie == "any":
            learner.tie = 1 - y
        votes = learner.votes(example_vector(x, problem.concept_class))
    prediction = learner.predict(example_vector(x, problem.concept_class))
    learner.update(example_vector(x, problem.concept_class), y)
    return Round(x, prediction, y, votes)


def replay(problem: Problem, target: str, examples: Iterable[int]) -> Witness:
    """Play the examples on a fresh learner."""
    concept = problem.concept_class.concept(target)
    learner = problem.build()
    return Witness(target, tuple(play_round(problem, learner, x, concept(x)) for x in examples))
