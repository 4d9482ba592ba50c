"""The upper bounds on weighted halving that need no search."""

from mistakebound.learners.problem import Problem
from mistakebound.search.result import UpperBound
from mistakebound_specs.learners import SPECIFICATIONS, ParityPrior


def prior_of(problem: Problem) -> ParityPrior:
    prior = SPECIFICATIONS[problem.learner.name].prior_on(problem.concept_class)
    assert prior is not None, "engines for parities are only given parity learners"
    return prior


def first_upper_bound(problem: Problem) -> UpperBound:
    """The potential bound, or on parities the rank bound where that is smaller."""
    specification = SPECIFICATIONS[problem.learner.name]
    potential = specification.potential(problem.setting)
    if specification.prior_on(problem.concept_class) and problem.n < potential:
        reason = "the rank bound: only an independent example can be a mistake"
        return UpperBound(problem.n, reason, {"kind": "rank"})
    reason = "the potential bound: each mistake at least halves the surviving weight"
    return UpperBound(potential, reason, {"kind": "potential"})
