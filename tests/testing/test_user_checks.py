import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from mistakebound import BadInput, assert_mistake_bound
from mistakebound.testing import learner_machine


class Elimination:
    def __init__(self, n):
        self.kept = np.ones(n, int)

    def predict(self, x):
        return bool(self.kept @ x)

    def update(self, x, y):
        if not y:
            self.kept[x == 1] = 0


class AlwaysOne:
    def predict(self, x):
        return 1

    def update(self, x, y):
        pass


class CountsPredictions(Elimination):
    def __init__(self, n):
        super().__init__(n)
        self.predictions = 0

    def predict(self, x):
        self.predictions += 1
        return super().predict(x)


def test_a_true_bound_passes_and_returns_the_result():
    assert assert_mistake_bound(Elimination, "disjunction", bound="n", n=3, k=1).verdict == "tight"


@pytest.mark.parametrize(
    ("learner", "concept_class", "bound"),
    [(Elimination, "disjunction", 2), (AlwaysOne, "disjunction", 7), ("cover", None, 2)],
)
def test_a_false_bound_fails_with_a_regression_test_that_fails_too(learner, concept_class, bound):
    with pytest.raises(AssertionError, match="is refuted") as caught:
        assert_mistake_bound(learner, concept_class, bound=bound, n=3, k=2)
    trace, _, code = str(caught.value).partition("A regression test to paste:")
    assert "prediction" in trace
    pasted = dict(globals())
    exec(code.replace("assert mistakes <=", "return mistakes,"), pasted)
    assert pasted["test_counterexample_stays_within_the_bound"]() == (bound + 1, bound)


def test_a_false_bound_on_a_matrix_is_refuted_like_any_other():
    with pytest.raises(AssertionError, match="'halving', YOUR_CLASS, n=4"):
        assert_mistake_bound("halving", np.eye(4, dtype=int), bound=0)


def test_an_undecided_search_is_not_a_pass():
    with pytest.raises(AssertionError, match="undecided, which is not a pass"):
        assert_mistake_bound("cover", n=7, k=2, t=7, bound=5, engine="guided", timeout=0.2)


def keeps_the_target(learner, target):
    return all(learner.kept[i] for i, unit in enumerate(np.eye(40, dtype=int)) if target(unit))


TestElimination = learner_machine(
    Elimination, "disjunction", bound="n", n=40, k=3, invariants=[keeps_the_target], runs=10
).TestCase


def test_probing_finds_the_worst_case_past_exhaustive_search():
    machine = learner_machine(Elimination, "disjunction", bound="n - 1", n=24, k=2, runs=10)
    with pytest.raises(AssertionError, match="24 mistakes exceed the bound"):
        run_state_machine_as_test(machine)


@pytest.mark.parametrize(
    "own_settings", [None, settings(stateful_step_count=5, phases=[Phase.generate])]
)
def test_a_learner_that_always_errs_does_not_pass_a_large_bound(own_settings):
    machine = learner_machine(AlwaysOne, "singleton", bound=60, n=4)
    with pytest.raises(AssertionError, match="61 mistakes exceed the bound"):
        run_state_machine_as_test(machine, settings=own_settings)


def test_probes_leave_the_learner_untouched():
    def sees_only_real_rounds(learner, history):
        assert learner.predictions == len(history)

    machine = learner_machine(
        CountsPredictions,
        "disjunction",
        bound="n",
        n=5,
        k=1,
        invariants=[sees_only_real_rounds],
        runs=10,
    )
    run_state_machine_as_test(machine)


def test_a_broken_invariant_is_named():
    def forgets_one_at_a_time(learner, mistakes):
        return learner.kept.sum() >= 5 - mistakes

    machine = learner_machine(
        Elimination, "disjunction", bound="n", n=5, k=1, invariants=[forgets_one_at_a_time], runs=10
    )
    with pytest.raises(AssertionError, match="forgets_one_at_a_time does not hold"):
        run_state_machine_as_test(machine)


@pytest.mark.parametrize(
    "concept_class",
    ["parity", "conjunction", "decision-list", "expert", "threshold", "interval", "singleton"],
)
def test_every_class_gives_targets_at_a_large_size(concept_class):
    k = 3 if concept_class in ("parity", "decision-list") else None
    machine = learner_machine(AlwaysOne, concept_class, bound=1, n=300, k=k)
    with pytest.raises(AssertionError, match="2 mistakes exceed the bound"):
        run_state_machine_as_test(machine)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bound": None}, "no published bound"),
        ({"bound": 10**9}, "cannot exceed a bound"),
        ({"bound": 3, "invariants": [lambda learner, f: True]}, "an invariant takes the learner"),
    ],
)
def test_a_machine_that_could_not_work_is_refused(options, cause):
    with pytest.raises(BadInput, match=cause):
        learner_machine(Elimination, "disjunction", n=3, k=1, **options)
