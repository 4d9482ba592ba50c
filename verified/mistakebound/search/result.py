"""What a search found. Status, grade and verdict are derived from it, never set by an engine."""

from dataclasses import dataclass
from typing import Literal

from mistakebound.evidence import Grade, Json
from mistakebound.learners.problem import Problem
from mistakebound.learners.replay import Witness
from mistakebound.version import __version__
from mistakebound_specs.certificate.reading import FORMAT, VERSION

Status = Literal["closed", "open", "unbounded"]
Verdict = Literal["tight", "holds", "refuted", "undecided"]


@dataclass(frozen=True)
class Bound:
    """A bound to check. Mistakes are whole, so it allows `limit`, the floor of its value."""

    expression: str
    limit: int
    published: bool = False


@dataclass(frozen=True)
class UpperBound:
    value: int
    reason: str  # completes "at most 6, by ..."
    argument: Json  # what `recheck` validates


@dataclass(frozen=True)
class SearchResult:
    problem: Problem
    witness: Witness
    upper_bound: UpperBound | None
    bound: Bound | None
    engine: str
    seed: int
    assumptions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    counterexample: Witness | None = None  # a short witness that exceeds the bound
    shortest: bool = False  # whether no counterexample has fewer rounds
    littlestone: int | None = None

    @property
    def lower(self) -> int:
        return self.witness.mistakes

    @property
    def upper(self) -> int | None:
        return None if self.upper_bound is None else self.upper_bound.value

    @property
    def status(self) -> Status:
        if self.witness.loop_start is not None:
            return "unbounded"
        return "closed" if self.lower == self.upper else "open"

    @property
    def grade(self) -> Grade:
        if self.status == "open":
            return "tested"
        return "conditional" if self.problem.ignore or self.problem.state_key else "exact"

    @property
    def verdict(self) -> Verdict | None:
        if self.bound is None:
            return None
        if self.status == "unbounded" or self.lower > self.bound.limit:
            return "refuted"
        if self.upper is None or self.upper > self.bound.limit:
            return "undecided"
        return "tight" if self.lower == self.bound.limit else "holds"

    @property
    def outcome(self) -> Literal["passed", "failed", "undecided"]:
        if self.verdict == "refuted" or self.status == "unbounded":
            return "failed"
        decided = self.status == "closed" or self.verdict == "holds"
        return "passed" if decided else "undecided"

    def to_json(self) -> Json:
        """The result without the evidence for its upper bound."""
        return {**self._claims(), **self._remarks()}

    def certificate(self) -> Json:
        """The result with its evidence. `recheck` validates all of it but "remarks"."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "tool": __version__,
            "kind": "search",
            **self._claims(),
            "upper_argument": self.upper_bound and self.upper_bound.argument,
            "remarks": self._remarks(),
        }

    def _claims(self) -> Json:
        return {
            "problem": self.problem.to_json(),
            "status": self.status,
            "lower": self.lower,
            "upper": self.upper,
            "grade": self.grade,
            "bound": self.bound and vars(self.bound),
            "verdict": self.verdict,
            "assumptions": list(self.assumptions),
            "witness": self.witness.to_json(self.problem.concept_class),
        }

    def _remarks(self) -> Json:
        short = self.counterexample
        return {
            "upper_reason": self.upper_bound and self.upper_bound.reason,
            "counterexample": short and short.to_json(self.problem.concept_class),
            "shortest": self.shortest,
            "littlestone": self.littlestone,
            "engine": self.engine,
            "seed": self.seed,
            "notes": list(self.notes),
        }
