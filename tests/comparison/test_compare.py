"""`compare`: "same" only when it is shown, and "shortest" only when it is true."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from mistakebound import BadInput, rule
from mistakebound.comparison.hunting import Hunt
from mistakebound.comparison.pairs import Pair
from mistakebound.comparison.run import compare
from mistakebound.runtime.limits import OutOfTime
from mistakebound_specs.game import left_after, play

EXAMPLES = Path(__file__).parents[2] / "examples"


def winnow(predict="sum(w*x) >= n", update="w * 2**(x*(y - guess))"):
    return rule(weights={"w": 1}, predict=predict, update={"w": update})


def majority(update):
    return rule(weights={"w": 1}, predict="2*sum(w*x) > sum(w)", update={"w": update})


ADDITIVE, STRICT = winnow(update="w + x*(y - guess)"), winnow(predict="sum(w*x) > n")
EAGER = majority("w if x == y else w/2")


def predictions(problem, moves):
    return [r.prediction for r in play(problem.start(), moves)[0]]


def fewest_rounds_to_differ(pair, most):
    """By listing every legal sequence."""
    concept_class, game = pair.first.concept_class, pair.first.game
    targets = list(map(concept_class.concept, concept_class.names()))
    for length in range(1, most + 1):
        for moves in product(product(range(concept_class.domain_size()), (0, 1)), repeat=length):
            is_legal = any(left_after(game, target, moves) is not None for target in targets)
            if is_legal and predictions(pair.first, moves) != predictions(pair.second, moves):
                return length
    return None


@pytest.mark.parametrize(
    ("learner", "other", "options"),
    [
        (ADDITIVE, "winnow2", {"n": 4, "k": 1}),
        (STRICT, "winnow2", {"n": 3, "k": 2}),
        ("winnow1", "winnow2", {"n": 3, "k": 1}),
        ("winnow1", "winnow2", {"n": 2, "k": 2, "m": 1}),
        (EAGER, "weighted-majority", {"n": 3}),
        ("halving", "weighted-majority", {"n": 3, "concept_class": "expert"}),
    ],
)
def test_the_witness_is_legal_and_as_short_as_any(learner, other, options):
    result = compare(learner, other, **options)
    pair, moves = result.pair, result.witness.first.moves
    assert (result.same, result.grade, result.shortest) == (False, "exact", True)
    assert len(moves) == fewest_rounds_to_differ(pair, len(moves))
    target = pair.first.concept_class.concept(result.witness.first.target)
    assert left_after(pair.first.game, target, moves) is not None
    assert predictions(pair.first, moves)[-1] != predictions(pair.second, moves)[-1]


def test_learners_are_the_same_only_in_the_game_and_at_the_size_that_was_searched():
    assert compare(winnow(), "winnow2", n=4, k=2).same is True
    assert compare(ADDITIVE, "winnow2", n=4, k=2, rounds=2).same is True
    assert compare(ADDITIVE, "winnow2", n=4, k=2, rounds=3).same is False
    assert compare("winnow1", "winnow2", n=1, k=1, rounds=9).same is True
    assert compare("winnow1", "winnow2", n=1, k=1, rounds=9, m=1).same is False


@pytest.mark.parametrize(
    ("learner", "other", "options"),
    [(winnow(), "winnow2", {"n": 40, "k": 2}), (EAGER, EAGER, {"n": 2, "concept_class": "expert"})],
)
def test_finding_no_difference_is_not_the_same(learner, other, options):
    result = compare(learner, other, timeout=0.3, **options)
    assert (result.same, result.grade, result.outcome) == (None, "tested", "undecided")


@pytest.mark.parametrize(
    ("learner", "other"),
    [
        (STRICT, "winnow2"),
        (winnow(update="min(w * 2**(x*(y - guess)), n)"), "winnow2"),
        pytest.param(
            winnow(update="max(w * 2**(x*(y - guess)), 1/2)"), "winnow2", marks=pytest.mark.thorough
        ),
        (EAGER, "weighted-majority"),
    ],
)
def test_a_small_slip_is_found_at_a_large_size(learner, other):
    result = compare(learner, other, n=100, k=3 if other == "winnow2" else None)
    assert result.same is False
    assert result.shortest == (len(result.witness) == 1)


def test_graphs_whose_difference_does_not_replay_show_no_agreement(monkeypatch):
    def runs_out_of_time(hunt):  # after the search's first turn, which is all that it needs here
        yield None
        raise OutOfTime

    monkeypatch.setattr(Hunt, "differences", runs_out_of_time)
    assert compare("winnow1", "winnow2", n=3, k=1).agreed > 0
    monkeypatch.setattr(Pair, "difference", lambda *arguments: None)
    result = compare("winnow1", "winnow2", n=3, k=1)
    assert (result.same, result.agreed) == (None, 0)


def test_each_learner_gets_the_options_that_it_takes():
    assert compare(winnow(), "winnow2", n=3, k=1, params={"alpha": 3}).same is False
    with pytest.raises(BadInput, match="neither learner takes 'eta'"):
        compare(winnow(), "winnow2", n=3, k=1, params={"eta": 3})


def test_the_command_exits_with_its_answer(cli):
    same = cli("compare", f"{EXAMPLES}/winnow.py:Winnow", "winnow2", "-n", 3, "-k", 1, "--json")
    assert (same.status, same.json["same"], same.json["witness"]) == (0, True, None)
    assert same.json["grade"] == "exact"
    different = cli("compare", "winnow1", "winnow2", "-n", 4, "-k", 2, "--json")
    witness = different.json["witness"]
    assert (different.status, different.json["same"], len(witness["examples"])) == (1, False, 3)
    assert witness["predictions"][-1] != witness["other_predictions"][-1]
    undecided = cli("compare", "winnow2", "winnow2", "-n", 40, "-k", 2, "--timeout", 0.2)
    assert (undecided.status, "Undecided" in undecided.out) == (3, True)


def test_a_learner_with_coins_is_neither_same_nor_different():
    result = compare(f"{EXAMPLES}/faulty.py:Guessing", "winnow2", n=3, k=1)
    assert result.same is None
    assert "draws from" in result.notes[0]


@pytest.mark.thorough
def test_one_programs_coins_are_not_blamed_on_the_other():
    programs = f"{EXAMPLES}/winnow.py:Winnow", f"{EXAMPLES}/faulty.py:Guessing"
    result = compare(*programs, "disjunction", n=3, k=1)
    assert (result.same, len(result.notes)) == (None, 1)
    assert "Winnow" not in result.notes[0]


@pytest.mark.thorough
def test_state_outside_the_object_allows_different_but_never_same():
    sharing = f"{EXAMPLES}/faulty.py:Sharing"
    assert compare(sharing, "elimination", n=3, k=1, timeout=2).same is None
    assert compare(sharing, "winnow1", n=3, k=1).same is False


class Hedge:
    def __init__(self, n, beta):
        self.w, self.beta, self.calls = np.ones(n), beta, 0

    def probability(self, x):
        self.calls += 1
        return min(1, self.w @ x / self.w.sum())

    def update(self, x, y):
        self.w[x != y] *= self.beta


@pytest.mark.thorough
def test_float_chances_match_fractions_and_an_ignored_field_is_a_condition():
    options = {"n": 3, "rounds": 3, "params": {"beta": "1/3"}, "ignore": iter(["calls"])}
    result = compare("randomised-weighted-majority", Hedge, **options)
    assert (result.same, result.grade) == (True, "conditional")
    assert "1e-9" in str(result)
