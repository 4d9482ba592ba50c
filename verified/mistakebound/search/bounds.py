"""The bound that a problem is held to."""

from mistakebound.learners.problem import Problem
from mistakebound.learners.registry import BuiltIn
from mistakebound.search.result import Bound
from mistakebound_specs.expressions import floor_of


def bound_for(problem: Problem, bound: int | float | str | None) -> Bound | None:
    """The user's bound, or else a built-in learner's published one on its own class."""
    if bound is not None:
        sizes = {"n": problem.n, "k": problem.k, "t": problem.t}
        return Bound(str(bound), floor_of(str(bound), sizes))
    learner = problem.learner
    if isinstance(learner, BuiltIn) and learner.specification.has_bound_on(problem.concept_class):
        specification = learner.specification
        return Bound(specification.formula, specification.bound(problem.setting), published=True)
    return None
