"""What a search found. Status, grade and verdict are derived from it, never set by an engine."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from mistakebound.results.evidence import Grade
from mistakebound.results.text import Report
from mistakebound.version import __version__
from mistakebound_specs import fields
from mistakebound_specs.checker.reading import FORMAT, VERSION
from mistakebound_specs.errors import BadInput
from mistakebound_specs.expressions import Formula
from mistakebound_specs.fields import Json, number_to_json
from mistakebound_specs.game import Loss, Witness
from mistakebound_specs.learners.built_in import BuiltIn
from mistakebound_specs.problem import Problem

Status = Literal["closed", "open", "unbounded"]
Verdict = Literal["tight", "holds", "refuted", "undecided"]
Outcome = Literal["passed", "failed", "undecided"]


@dataclass(frozen=True)
class Bound:
    """A bound to check, which allows `limit`. Whole mistakes get the floor of its value.

    Expected mistakes get the value itself. An irrational one lies between `limit` and
    `limit + slack`, and a worst case in that gap decides nothing.
    """

    expression: str
    limit: Loss
    published: bool = False
    slack: Loss = 0
    tolerance: Loss = 0  # an excess this small may be the learner's rounding

    @staticmethod
    def of(expression: str, problem: Problem, *, published: bool = False) -> "Bound":
        formula = Formula(expression, "the bound")
        if not problem.learner.gives_chances:
            return Bound(expression, formula.floor(problem.values), published)
        low, high = formula.between(problem.values)
        return Bound(expression, low, published, high - low, problem.learner.tolerance)

    def is_exceeded_by(self, mistakes: Loss) -> bool:
        return mistakes > self.limit + self.slack + self.tolerance

    def to_json(self) -> Json:
        limit = number_to_json(self.limit)
        return {"expression": self.expression, "limit": limit, "published": self.published}


@dataclass(frozen=True)
class UpperBound:
    value: Loss
    reason: str  # completes "at most 6, by ..."
    argument: Json  # what `recheck` validates


@dataclass(frozen=True, repr=False)
class Result(Report):
    problem: Problem
    witness: Witness
    upper_bound: UpperBound | None = None
    bound: Bound | None = None
    engine: str = "auto"
    seed: int = 0
    notes: tuple[str, ...] = ()
    counterexample: Witness | None = None  # a short witness that exceeds the bound
    shortest: bool = False  # whether no counterexample has fewer rounds
    # What the best learner of its sort guarantees in this game. It is no part of the certificate.
    best_possible: Loss | None = field(default=None, compare=False)

    def __str__(self) -> str:
        from mistakebound.results.report import describe_search

        return describe_search(self)

    def against(self, bound: Bound | None) -> "Result":
        """The same findings held against a bound that had no say in when the search ended."""
        return replace(self, bound=bound, counterexample=None, shortest=False)

    @property
    def lower(self) -> Loss:
        return self.witness.mistakes

    @property
    def upper(self) -> Loss | None:
        return None if self.upper_bound is None else self.upper_bound.value

    @property
    def assumptions(self) -> tuple[str, ...]:
        """Those of the interval, and of the claim that no counterexample is shorter."""
        if self.shortest:
            return tuple(self.problem.learner.assumptions)
        return self.assumptions_of_value

    @property
    def assumptions_of_value(self) -> tuple[str, ...]:
        """Those of an upper bound or a loop. A run that has been replayed needs none."""
        says_more = self.upper is not None or self.status == "unbounded"
        return tuple(self.problem.learner.assumptions) if says_more else ()

    @property
    def bound_name(self) -> str:
        """What to call the bound. It is "published bound" only where a paper states that form."""
        learner, problem = self.problem.learner, self.problem
        if self.bound is None or not self.bound.published or not isinstance(learner, BuiltIn):
            return "bound"
        published = learner.published(problem.concept_class, problem.values)
        origin = published and published.origin
        return f"bound ({origin})" if origin else "published bound"

    @property
    def littlestone(self) -> Loss | None:
        """The best possible for a deterministic learner, if that is what this one is."""
        return None if self.problem.learner.gives_chances else self.best_possible

    @property
    def status(self) -> Status:
        if self.witness.loop_start is not None:
            return "unbounded"
        return "closed" if self.lower == self.upper else "open"

    @property
    def grade(self) -> Grade:
        if self.status == "open":
            return "tested"
        return "conditional" if self.problem.learner.conditions else "exact"

    @property
    def verdict(self) -> Verdict | None:
        if self.bound is None:
            return None
        if self.problem.learner.depends_on_chance:  # the bound may be on the expectation
            return "undecided"
        if self.status == "unbounded" or self.bound.is_exceeded_by(self.lower):
            return "refuted"
        if self.upper is None or self.upper > self.bound.limit:
            return "undecided"
        return "tight" if self.lower == self.bound.limit + self.bound.slack else "holds"

    @property
    def outcome(self) -> Outcome:
        if self.verdict == "refuted" or self.status == "unbounded":
            return "failed"
        is_decided = self.status == "closed" if self.bound is None else self.verdict != "undecided"
        return "passed" if is_decided else "undecided"

    def to_json(self) -> Json:
        """The result without the evidence for its upper bound."""
        best = None if self.best_possible is None else number_to_json(self.best_possible)
        key = "randomised" if self.problem.learner.gives_chances else "littlestone"
        optimum = {"littlestone": None, "randomised": None, key: best}
        return {**self._claims(), **self._remarks(), **optimum}

    def certificate(self) -> Json:
        """The result with its evidence. `recheck` validates all of it but "remarks"."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "tool": __version__,
            "kind": "search",
            **self._claims(),
            "assumptions": self.problem.learner.assumptions,  # the format has all, needed or not
            "upper_argument": self.upper_bound and self.upper_bound.argument,
            "remarks": self._remarks(),
        }

    @staticmethod
    def from_certificate(document: Json) -> "Result":
        """What a certificate says. Only `recheck` shows that it is true."""
        problem = Problem.from_json(fields.field(document, "problem", dict))
        witness = problem.witness_from_json(fields.field(document, "witness", dict))
        upper, bound = None, None
        if (argument := fields.optional(document, "upper_argument", dict)) is not None:
            upper = UpperBound(fields.number(document, "upper"), "its certificate", argument)
        if (written := fields.optional(document, "bound", dict)) is not None:
            expression = fields.field(written, "expression", str)
            published = fields.field(written, "published", bool)
            bound = Bound(expression, fields.number(written, "limit"), published)
            if problem.learner.gives_chances:  # its slack is not stored
                bound = Bound.of(expression, problem, published=published)
        result = Result(problem, witness, upper, bound)
        with suppress(BadInput):  # remarks are never checked, so damage there must stop nothing
            return result._with_remarks(fields.field(document, "remarks", dict))
        return result

    def _with_remarks(self, remarks: Json) -> "Result":
        short, upper = fields.optional(remarks, "counterexample", dict), self.upper_bound
        return replace(
            self,
            upper_bound=upper and replace(upper, reason=fields.field(remarks, "upper_reason", str)),
            engine=fields.field(remarks, "engine", str),
            seed=fields.field(remarks, "seed", int),
            notes=tuple(fields.listed(remarks, "notes", str)),
            counterexample=None if short is None else self.problem.witness_from_json(short),
            shortest=fields.field(remarks, "shortest", bool),
        )

    def _claims(self) -> Json:
        return {
            "problem": self.problem.to_json(),
            "status": self.status,
            "lower": number_to_json(self.lower),
            "upper": None if self.upper is None else number_to_json(self.upper),
            "grade": self.grade,
            "bound": self.bound and self.bound.to_json(),
            "verdict": self.verdict,
            "assumptions": list(self.assumptions),
            "witness": self.problem.witness_to_json(self.witness),
        }

    def _remarks(self) -> Json:
        short = self.counterexample
        return {
            "upper_reason": self.upper_bound and self.upper_bound.reason,
            "counterexample": short and self.problem.witness_to_json(short),
            "shortest": self.shortest,
            "engine": self.engine,
            "seed": self.seed,
            "notes": list(self.notes),
        }
