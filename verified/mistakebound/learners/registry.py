"""The built-in learners: for each, its specification, how to build it, and its engines."""

from collections.abc import Callable
from dataclasses import dataclass

from mistakebound.learners import classic, version_space
from mistakebound.learners.interface import OnlineLearner
from mistakebound.learners.parity.sizes import cover_bytes, sparse_bytes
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


# The parity learners are imported on use, because loading numba takes half a second.


def _cover(n: int, k: int, t: int, tie: int) -> OnlineLearner:
    from mistakebound.learners.parity.cover import Cover

    return Cover(n, k, t, tie)


def _one_space(s: Setting) -> tuple[int, int, int]:
    """At t = k, cover has one space, all of GF(2)^n. It is quickest with a word for each block."""
    words = -(-s.n // 64)
    return s.n, words, words


def _mitm(s: Setting) -> OnlineLearner:
    from mistakebound.learners.parity.mitm import MeetInTheMiddle

    return MeetInTheMiddle(s.n, s.k, _tie(s))


def _halving(s: Setting) -> OnlineLearner:
    if s.concept_class.kind != "parity":
        return version_space.Halving(s.concept_class, _tie(s))
    from mistakebound.learners.parity.halving import Halving

    return Halving(s.n, s.k, _tie(s))


def _halving_bytes(s: Setting) -> int:
    return sparse_bytes(s.n, s.k) if s.concept_class.kind == "parity" else 0


BUILT_IN = {
    entry.name: entry
    for entry in (
        BuiltIn(
            "gauss",
            lambda s: _cover(*_one_space(s), _tie(s)),
            lambda s: cover_bytes(*_one_space(s)),
        ),
        BuiltIn("halving", _halving, _halving_bytes),
        BuiltIn(
            "cover", lambda s: _cover(s.n, s.k, s.t, _tie(s)), lambda s: cover_bytes(s.n, s.k, s.t)
        ),
        BuiltIn("mitm", _mitm, lambda s: sparse_bytes(s.n, -(-s.k // 2))),
        BuiltIn("soa", lambda s: version_space.StandardOptimal(s.concept_class, _tie(s))),
        BuiltIn("elimination", lambda s: classic.Elimination(s.n)),
        BuiltIn("winnow1", lambda s: classic.Winnow(s.n, eliminates=True)),
        BuiltIn("winnow2", lambda s: classic.Winnow(s.n, eliminates=False)),
        BuiltIn("perceptron", lambda s: classic.Perceptron(s.n)),
        BuiltIn("weighted-majority", lambda s: classic.WeightedMajority(s.n, _tie(s))),
        BuiltIn("decision-list", lambda s: classic.DecisionList(s.n)),
    )
}
