"""Each built-in learner's definition, own class and published bound, in one table."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Literal

from mistakebound_specs import bounds, classic, priors, version_spaces
from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.dimensions import VersionSpace, littlestone
from mistakebound_specs.errors import BadInput, quoted
from mistakebound_specs.families import LinearFamily
from mistakebound_specs.game import Learner, Tie
from mistakebound_specs.pairs import Pairs
from mistakebound_specs.parities import half, par, par_size
from mistakebound_specs.weighted_halving import Explicit, Survivors, WeightedHalving


@dataclass(frozen=True)
class Setting:
    """What a built-in learner is run with. t is 0 for a learner without blocks."""

    concept_class: ConceptClass
    t: int = 0
    tie: Tie = 0

    @property
    def n(self) -> int:
        return self.concept_class.n

    @property
    def k(self) -> int:
        return self.concept_class.weight

    def members(self) -> VersionSpace:
        return frozenset(self.concept_class.table.values())


@dataclass(frozen=True)
class ParityPrior:
    """A learner on parities as weighted halving."""

    explicit: Callable[[Setting], priors.Prior]
    survivors: Callable[[Setting], Survivors]  # stands in for the explicit prior at large sizes
    integers: Callable[[Setting], int]  # how many integers of up to n bits the stand-in keeps
    total: Callable[[Setting], int]
    least_weight: Callable[[Setting], int] = lambda s: 1


@dataclass(frozen=True)
class Specification:
    own_class: str | None
    formula: str
    bound: Callable[[Setting], int]
    runs_on: Literal["parity", "cube", "any"] = "cube"
    definition: Callable[[Setting], Learner] | None = None  # where no prior applies
    prior: ParityPrior | None = None
    ties: tuple[Tie, ...] = ()
    has_blocks: bool = False
    upper_theorem: Literal["potential", "littlestone"] | None = None

    def prior_on(self, concept_class: ConceptClass) -> ParityPrior | None:
        return self.prior if concept_class.kind == "parity" else None

    def has_bound_on(self, concept_class: ConceptClass) -> bool:
        return self.runs_on == "any" or concept_class.kind == self.own_class

    def start(self, s: Setting) -> Learner:
        if prior := self.prior_on(s.concept_class):
            return WeightedHalving(prior.survivors(s), s.tie)
        assert self.definition is not None
        return self.definition(s)

    def potential(self, s: Setting) -> int:
        """The potential bound before the first round, for weighted halving."""
        if prior := self.prior_on(s.concept_class):
            return bounds.potential(prior.total(s), prior.least_weight(s))
        return bounds.potential(s.concept_class.size(), 1)


EVERY_TIE: tuple[Tie, ...] = (0, 1, "any")


def _ones(n: int) -> tuple[Fraction, ...]:
    return (Fraction(1),) * n


SPECIFICATIONS = {
    "gauss": Specification(
        "parity",
        "n",
        lambda s: s.n,
        runs_on="parity",
        prior=ParityPrior(
            explicit=lambda s: priors.gauss(s.n),
            survivors=lambda s: LinearFamily.start(s.n, 1, 1),
            integers=lambda s: s.n,
            total=lambda s: 1 << s.n,
        ),
        ties=EVERY_TIE,
        upper_theorem="potential",
    ),
    "halving": Specification(
        "parity",
        "floor(log2(size of the class))",
        lambda s: bounds.floor_log2(s.concept_class.size()),
        runs_on="any",
        definition=lambda s: version_spaces.Halving(s.members(), s.tie),
        prior=ParityPrior(
            explicit=lambda s: priors.halving(s.n, s.k),
            survivors=lambda s: Explicit(tuple((g, 1) for g in par(s.n, s.k))),
            integers=lambda s: par_size(s.n, s.k),
            total=lambda s: par_size(s.n, s.k),
        ),
        ties=EVERY_TIE,
        upper_theorem="potential",
    ),
    "cover": Specification(
        "parity",
        "k*ceil(n/t) + ceil(log2(C(t, k)))",
        lambda s: bounds.cover(s.n, s.k, s.t),
        runs_on="parity",
        prior=ParityPrior(
            explicit=lambda s: priors.cover(s.n, s.k, s.t),
            survivors=lambda s: LinearFamily.start(s.n, s.k, s.t),
            integers=lambda s: comb(s.t, s.k) * s.k * -(-s.n // s.t),
            total=lambda s: priors.cover_total(s.n, s.k, s.t),
        ),
        ties=EVERY_TIE,
        has_blocks=True,
        upper_theorem="potential",
    ),
    "mitm": Specification(
        "parity",
        "floor(2*log2(#PAR(ceil(k/2))))",
        lambda s: bounds.mitm(s.n, s.k),
        runs_on="parity",
        prior=ParityPrior(
            explicit=lambda s: priors.mitm(s.n, s.k),
            survivors=lambda s: Pairs.start(s.n, s.k),
            integers=lambda s: 2 * par_size(s.n, half(s.k)),
            total=lambda s: priors.mitm_total(s.n, s.k),
            least_weight=lambda s: priors.mitm_least_weight(s.k),
        ),
        ties=EVERY_TIE,
        upper_theorem="potential",
    ),
    "soa": Specification(
        None,
        "the Littlestone dimension",
        lambda s: littlestone(s.members(), s.concept_class.domain_size()),
        runs_on="any",
        definition=lambda s: version_spaces.StandardOptimal(
            s.members(), s.concept_class.domain_size(), s.tie
        ),
        ties=EVERY_TIE,
        upper_theorem="littlestone",
    ),
    "elimination": Specification(
        "disjunction",
        "n",
        lambda s: s.n,
        definition=lambda s: classic.Elimination(frozenset(range(s.n))),
    ),
    "winnow1": Specification(
        "disjunction",
        "2*k*(log2(n) + 1) + 1",
        lambda s: bounds.winnow1(s.n, s.k),
        definition=lambda s: classic.Winnow(_ones(s.n), Fraction(0)),
    ),
    "winnow2": Specification(
        "disjunction",
        "2 + 3*k*(1 + log2(n))",
        lambda s: bounds.winnow2(s.n, s.k),
        definition=lambda s: classic.Winnow(_ones(s.n), Fraction(1, 2)),
    ),
    "perceptron": Specification(
        "disjunction",
        "(n + 1)*(4*k + 1)",
        lambda s: bounds.perceptron(s.n, s.k),
        definition=lambda s: classic.Perceptron((0,) * s.n),
    ),
    "weighted-majority": Specification(
        "expert",
        "log2(n)/log2(4/3)",
        lambda s: bounds.weighted_majority(s.n),
        definition=lambda s: classic.WeightedMajority(_ones(s.n), s.tie),
        ties=EVERY_TIE,
    ),
    "decision-list": Specification(
        "decision-list",
        "(4*n + 2)*(k + 1)",
        lambda s: bounds.decision_list(s.n, s.k),
        definition=lambda s: classic.DecisionList((1,) * (4 * s.n + 2)),
    ),
}


def setting_for(name: str, concept_class: ConceptClass, t: int | None, tie: Tie | None) -> Setting:
    """The setting of a built-in learner, or an error if the learner is not defined there."""
    specification = SPECIFICATIONS[name]
    n, k = concept_class.n, concept_class.weight
    if specification.runs_on == "parity" and concept_class.kind != "parity":
        raise BadInput(f"{name} runs on the class parity only, not on {concept_class.name}")
    if specification.runs_on == "cube" and concept_class.over_points:
        raise BadInput(f"{name} needs vectors of bits, but {concept_class.name} is over points")
    if specification.has_blocks and (t is None or not k <= t <= n):
        raise BadInput(f"{name} needs k <= t <= n, got k = {k}, t = {quoted(t)} and n = {n}")
    if not specification.has_blocks and t is not None:
        raise BadInput(f"{name} has no blocks, so it takes no t")
    if tie not in (specification.ties or (None,)):
        rule = "takes the tie rule 0, 1 or any" if specification.ties else "has no tie rule"
        raise BadInput(f"{name} {rule}, got {quoted(tie)}")
    return Setting(concept_class, t or 0, tie or 0)
