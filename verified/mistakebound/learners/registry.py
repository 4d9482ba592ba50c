"""The built-in learners: for each, its specification, how to build it, and its engines."""

from collections.abc import Callable
from dataclasses import dataclass

from mistakebound.learners import classic
from mistakebound.learners.interface import OnlineLearner
from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.learners import SPECIFICATIONS, Setting, Specification


@dataclass(frozen=True)
class BuiltIn:
    name: str
    build: Callable[[Setting], OnlineLearner]
    needed_bytes: Callable[[Setting], int] = lambda s: 100 * s.n

    @property
    def specification(self) -> Specification:
        """The definition, the own class and the published bound."""
        return SPECIFICATIONS[self.name]

    def engines(self, concept_class: ConceptClass) -> tuple[str, ...]:
        if self.specification.prior_on(concept_class):
            return "guided", "exhaustive", "z3", "blackbox"
        return ("exhaustive", "blackbox") if self.specification.upper_theorem else ("blackbox",)


def _tie(setting: Setting) -> int:
    """Under the rule "any", whoever plays the rounds sets the learner's `tie` before each."""
    return int(setting.tie == 1)


BUILT_IN = {
    entry.name: entry
    for entry in (
        BuiltIn("elimination", lambda s: classic.Elimination(s.n)),
        BuiltIn("winnow1", lambda s: classic.Winnow(s.n, eliminates=True)),
        BuiltIn("winnow2", lambda s: classic.Winnow(s.n, eliminates=False)),
        BuiltIn("perceptron", lambda s: classic.Perceptron(s.n)),
        BuiltIn("weighted-majority", lambda s: classic.WeightedMajority(s.n, _tie(s))),
        BuiltIn("decision-list", lambda s: classic.DecisionList(s.n)),
    )
}
