import json
import tracemalloc
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mistakebound.classes.dimension import dimension
from mistakebound_specs import classes
from mistakebound_specs.checker import check
from mistakebound_specs.checker import dimension as checker
from mistakebound_specs.classes import class_from_json, dimensions
from mistakebound_specs.errors import BadInput, FalseCertificate

CLASSES = [
    classes.Parities(4, 2),
    classes.Disjunctions(4, 2),
    classes.Conjunctions(2),
    classes.DecisionLists(3, 1),
    classes.Experts(4),
    classes.Thresholds(7),
    classes.Intervals(5),
    classes.Singletons(4),
    classes.PointTable(
        3, None, "t.csv", tuple(zip("abcde", ["000", "100", "110", "111", "111"], strict=True))
    ),
]


@cache
def _text(concept_class):
    return json.dumps(dimension(concept_class).certificate())


def certificate(concept_class):
    return json.loads(_text(concept_class))


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def near(value):
    """Values that a corrupted file might hold in place of this one."""
    if isinstance(value, int):
        return st.sampled_from([value - 1, value + 1, None, float(value)])
    if isinstance(value, str):
        digits = [i for i, c in enumerate(value) if c.isdigit()]
        flipped = [f"{value[:i]}{int(value[i]) ^ 1}{value[i + 1 :]}" for i in digits]
        return st.sampled_from([*flipped, *flipped, value[:-1], "tested", "parity", "interval"])
    if isinstance(value, list):
        return st.sampled_from([value[:-1], value[::-1], value[: len(value) // 2], value * 2])
    return st.sampled_from([None, 1, {}])


def understate(document, key):
    """Lower a dimension by one, with evidence to match, so that only the upper bound is false."""
    d = document[key] - 1
    evidence = document["shattered_set" if key == "vc" else "mistake_tree"]
    evidence["examples"] = evidence["examples"][: d if key == "vc" else 2**d - 1]
    evidence["concepts"] = evidence["concepts"][::2]
    document.update({key: d, f"{key}_interval": [d, d]})
    return document


@settings(max_examples=10 * settings().max_examples)
@given(st.sampled_from(CLASSES), st.data())
def test_a_corrupted_certificate_is_refused_unless_it_is_still_true(concept_class, data):
    document = certificate(concept_class)
    for _ in range(data.draw(st.integers(1, 2))):
        node, key = data.draw(st.sampled_from(list(places(document))[3:]))
        if data.draw(st.integers(0, 9)) == 9:
            del node[key]
        else:
            node[key] = data.draw(near(node[key]))
    try:
        check(document)
    except (BadInput, FalseCertificate):
        return
    named = class_from_json(document["problem"])
    members, size = frozenset(named.table.values()), named.domain_size()
    for key in "vc", "littlestone":
        lower, upper = document[f"{key}_interval"]
        assert lower <= getattr(dimensions, key)(members, size) <= upper
        assert document[key] == (lower if lower == upper else None)
    assert (document["grade"] == "exact") == (None not in (document["vc"], document["littlestone"]))


@pytest.mark.parametrize("key", ["vc", "littlestone"])
@pytest.mark.parametrize(
    "concept_class",
    [
        *CLASSES,
        *(classes.Parities(n, k) for n, k in [(5, 2), (9, 2), (13, 2), (7, 3), (11, 3)]),
        *(classes.Disjunctions(n, k) for n, k in [(6, 2), (10, 2), (7, 3)]),
        classes.DecisionLists(4, 2),
    ],
    ids=lambda c: f"{c.name}-{c.n}-{c.k}",
)
def test_an_understated_dimension_is_refuted(concept_class, key):
    with pytest.raises(FalseCertificate, match=r"is more than|exceeds an upper bound"):
        check(understate(certificate(concept_class), key))


@pytest.mark.parametrize("key", ["shattered_set", "mistake_tree"])
def test_every_concept_of_the_evidence_is_checked(key):
    for i in range(8):
        document = certificate(classes.Parities(4, 2))
        document[key]["concepts"][i] = document[key]["concepts"][i ^ 1]
        with pytest.raises(FalseCertificate, match="does not fit"):
            check(document)


def test_an_upper_bound_past_the_budget_is_undecided_and_supports_nothing(monkeypatch):
    monkeypatch.setattr(checker, "ENUMERATION_STEPS", 10)
    document = understate(understate(certificate(classes.Parities(4, 2)), "vc"), "littlestone")
    result = check(document)
    assert len(result.missing) == 2
    assert not any("dimension is" in line for line in result.checked)


@pytest.mark.parametrize(
    ("name", "n", "k"),
    [("parity", 2**20, 4096), ("conjunction", 2**20, None), ("expert", 10**9, None)],
)
def test_absurd_sizes_are_refused(name, n, k):
    document = certificate(classes.Experts(4))
    document["problem"].update({"class": name, "n": n, "k": k})
    with pytest.raises(BadInput, match=r"too large|must be between"):
        check(document)


@pytest.mark.parametrize(
    ("name", "n", "member", "vc", "littlestone"),
    [("expert", 600, "x1", 8, 8), ("expert", 24, "x1", 3, 4), ("conjunction", 13, "true", 5, 5)],
)
def test_a_hopeless_enumeration_stops_before_it_fills_the_memory(name, n, member, vc, littlestone):
    document = certificate(classes.Experts(4))
    document["problem"].update({"class": name, "n": n})
    nothing = {"examples": [], "concepts": [member]}
    document.update(shattered_set=nothing, mistake_tree=nothing, grade="tested")
    document.update(vc=None, vc_interval=[0, vc])
    document.update(littlestone=None, littlestone_interval=[0, littlestone])
    tracemalloc.start()
    try:
        assert check(document).missing
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


def test_a_field_that_would_go_unchecked_is_refused():
    with pytest.raises(BadInput, match="not part of the format"):
        check({**certificate(classes.Experts(4)), "size": 5})


@pytest.mark.parametrize("interval", [[2], [2, 2, 9], [2, 1], [2, "5/2"]])
def test_an_interval_is_two_whole_numbers_in_order(interval):
    document = certificate(classes.Experts(4)) | {"vc": None, "grade": "tested"}
    with pytest.raises((BadInput, FalseCertificate), match="vc_interval"):
        check(document | {"vc_interval": interval})
