"""The running learner for each specification."""

from mistakebound.learners import version_space
from mistakebound.learners.decision_list import DecisionList
from mistakebound.learners.interface import OnlineLearner
from mistakebound.learners.parity.sizes import cover_bytes, sparse_bytes
from mistakebound.learners.rule import RunningRule
from mistakebound_specs.learners import parity_priors
from mistakebound_specs.learners.rule_rounds import Rounds
from mistakebound_specs.parities import half
from mistakebound_specs.problem import Problem

_BYTES_FOR_A_VARIABLE = 100  # about a dozen arrays of n words, for examples and positions


def running_learner(problem: Problem) -> OnlineLearner:
    """A fresh one, for any learner but a user's program."""
    tie = None if problem.tie == "any" else problem.tie
    if problem.rule is not None:
        return RunningRule(Rounds(problem.rule, problem.values), problem.n)
    if problem.prior is not None:
        return _parity_learner(problem.prior, tie)
    if problem.learner.name == "decision-list":
        return DecisionList(problem.n)
    on_any_class = {"halving": version_space.Halving, "soa": version_space.StandardOptimal}
    return on_any_class[problem.learner.name](problem.concept_class, tie)


def built_in_alike(problem: Problem) -> str:
    """A built-in learner that runs the same compiled loops, and so can warm them up at n = 1."""
    is_family = isinstance(problem.prior, parity_priors.OnFamily)
    return "random-cover" if is_family else problem.learner.name


def needed_bytes(problem: Problem) -> int:
    match problem.prior:
        case parity_priors.Sparse(n, k):
            return sparse_bytes(n, k)
        case parity_priors.MeetInTheMiddle(n, k):
            return sparse_bytes(n, half(k))
        case parity_priors.OnFamily(family=family):
            from mistakebound.learners.parity.family import layout  # loads numba

            trees = layout(family.blocks, family.sets)[1]
            return sum(tree.bytes() + _BYTES_FOR_A_VARIABLE * problem.n for tree in trees)
        case None:
            return _BYTES_FOR_A_VARIABLE * problem.n
        case prior:
            return cover_bytes(*_as_cover(prior))


def _parity_learner(prior: parity_priors.ParityPrior, tie: int | None) -> OnlineLearner:
    # These are imported on use, because loading numba takes half a second.
    from mistakebound.learners.parity import cover, family, halving, mitm

    match prior:
        case parity_priors.Sparse(n, k):
            return halving.Halving(n, k, tie)
        case parity_priors.MeetInTheMiddle(n, k):
            return mitm.MeetInTheMiddle(n, k, tie)
        case parity_priors.OnFamily(family=given):
            return family.OnFamily(given.blocks, given.sets, tie)
    return cover.Cover(*_as_cover(prior), tie)


def _as_cover(prior: parity_priors.ParityPrior) -> tuple[int, int, int]:
    if isinstance(prior, parity_priors.Cover):
        return prior.n, prior.k, prior.t
    # At t = k, cover has one space, all of GF(2)^n. It is quickest with a word for each block.
    words = -(-prior.n // 64)
    return prior.n, words, words
