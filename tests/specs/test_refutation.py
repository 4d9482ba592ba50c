"""Refutations built by brute force, with the true cap of every state, apart from any engine."""

from functools import cache

import pytest

from mistakebound_specs.certificate.refutation import _rank, check_refutation
from mistakebound_specs.classes import Conjunctions, Intervals, Parities
from mistakebound_specs.errors import BadInput, FalseCertificate
from mistakebound_specs.learners import SPECIFICATIONS, Setting
from mistakebound_specs.weighted_halving import Explicit, WeightedHalving

CASES = [
    ("cover", Setting(Parities(3, 1), t=2)),
    ("cover", Setting(Parities(3, 2), t=3, tie=1)),
    ("mitm", Setting(Parities(3, 1), tie=1)),
    ("gauss", Setting(Parities(3, 1), tie="any")),
    ("halving", Setting(Parities(3, 2))),
    ("halving", Setting(Conjunctions(2), tie=1)),
    ("halving", Setting(Intervals(4))),
]


def true_nodes(name, setting):
    """Every reachable state with the most mistakes that are possible from it. The start is last."""
    cls, specification = setting.concept_class, SPECIFICATIONS[name]
    start, nodes, histories = specification.start(setting), [], {}
    if prior := specification.prior_on(cls):
        start = WeightedHalving(Explicit(tuple(prior.explicit(setting).items())), setting.tie)

    @cache
    def most(state, targets):
        best = 0
        for x in range(cls.domain_size()):
            for y in {row >> x & 1 for row in targets}:
                prediction, after = state.step(x, y)
                if after != state:
                    histories.setdefault(after, [*histories.get(state, []), [cls.show(x), y]])
                    fitting = frozenset(row for row in targets if row >> x & 1 == y)
                    best = max(best, (prediction != y) + most(after, fitting))
        nodes.append({"history": histories.get(state, []), "cap": best, "renamings": []})
        return best

    most(start, frozenset(cls.table.values()))
    return nodes


def check(nodes, name, setting):
    argument = {"kind": "refutation", "nodes": nodes}
    check_refutation(argument, nodes[-1]["cap"], SPECIFICATIONS[name], setting)


@pytest.mark.parametrize(("name", "setting"), CASES)
def test_the_true_caps_pass_and_no_lower_one_does(name, setting):
    nodes = true_nodes(name, setting)
    check(nodes, name, setting)
    for position, node in enumerate(nodes):
        lowered = [*nodes[:position], {**node, "cap": node["cap"] - 1}, *nodes[position + 1 :]]
        with pytest.raises(FalseCertificate):
            check(lowered, name, setting)


def test_the_rank_bound_closes_what_the_potential_bound_leaves_open():
    setting = Setting(Parities(4, 3), t=4)
    assert SPECIFICATIONS["cover"].potential(setting) == 5
    check([{"history": [], "cap": 4, "renamings": []}], "cover", setting)


@pytest.mark.parametrize("history", [[["100", 2]], [["100"]], [["100", 1]] * 100])
def test_a_malformed_history_is_refused(history):
    with pytest.raises(BadInput, match="history"):
        check([{"history": history, "cap": 3, "renamings": []}], "gauss", Setting(Parities(3, 1)))


@pytest.mark.parametrize(
    ("history", "rank"), [("", 0), ("110", 1), ("110 110 000", 1), ("110 011 101 100", 3)]
)
def test_dependent_examples_do_not_strengthen_the_rank_bound(history, rank):
    assert _rank([(int(x, 2), 1) for x in history.split()], 3) == rank
