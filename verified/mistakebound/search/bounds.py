"""What a worst case is compared with: a bound, and the best that any learner could do."""

from contextlib import suppress
from functools import lru_cache

from mistakebound.classes.littlestone import littlestone_dimension
from mistakebound.learners.problem import Problem
from mistakebound.learners.registry import BuiltIn
from mistakebound.limits import Deadline, OutOfTime
from mistakebound.search.result import Bound
from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.errors import BadInput
from mistakebound_specs.expressions import floor_of

_QUICK_SECONDS = 0.25


def bound_for(
    problem: Problem, bound: int | float | str | None, deadline: Deadline
) -> Bound | None:
    """The user's bound, or else a built-in learner's published one on its own class."""
    if bound is not None:
        sizes = {"n": problem.n, "k": problem.k, "t": problem.t}
        return Bound(str(bound), floor_of(str(bound), sizes))
    learner = problem.learner
    if isinstance(learner, BuiltIn) and learner.specification.has_bound_on(problem.concept_class):
        specification = learner.specification
        if specification.upper_theorem != "littlestone":
            return Bound(specification.formula, specification.bound(problem.setting), True)
        with suppress(OutOfTime):  # the specification's own recursion has no time limit
            limit = littlestone_dimension(problem.concept_class, deadline)
            return Bound(specification.formula, limit, True)
    return None


@lru_cache(maxsize=64)
def best_possible(concept_class: ConceptClass) -> int | None:
    """The Littlestone dimension, if it is quick to get."""
    try:
        return littlestone_dimension(concept_class, Deadline(_QUICK_SECONDS))
    except (OutOfTime, BadInput):
        return None
