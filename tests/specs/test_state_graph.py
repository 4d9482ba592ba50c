"""State-graph and loop certificates: valid as written, and never valid for a false claim."""

import copy
import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mistakebound import BadInput, FalseCertificate, worst_case
from mistakebound_specs.checker import check

PROBLEMS = [
    ("winnow2", "disjunction", 3, 2, None),
    ("perceptron", "disjunction", 2, 1, None),
    ("weighted-majority", "expert", 3, None, "any"),
    ("decision-list", "decision-list", 2, 1, None),
]
LOOPS = [("winnow1", "conjunction", 2, None, None), ("perceptron", "parity", 2, 2, None)]


@cache
def written(learner, concept_class, n, k, tie):
    result = worst_case(learner, concept_class, n=n, k=k, tie=tie, engine="blackbox")
    return json.dumps(result.certificate())


def certificate(problem):
    return json.loads(written(*problem))


def is_refused(document):
    try:
        check(document)
    except (FalseCertificate, BadInput):
        return True
    return False


@pytest.mark.parametrize("problem", PROBLEMS + LOOPS)
def test_the_specification_confirms_what_the_running_learner_did(problem):
    document = certificate(problem)
    assert document["status"] == ("unbounded" if problem in LOOPS else "closed")
    assert not check(document).missing


def understated(problem):
    """A claim of one mistake fewer, in which all but the state graph is in order."""
    document = certificate(problem)
    witness = document["witness"]
    for key in ("examples", "labels", "predictions"):
        witness[key].pop()
    document["lower"] = document["upper"] = document["upper"] - 1
    document["bound"] = document["verdict"] = None
    return document


@settings(max_examples=3 * settings().max_examples)
@given(st.sampled_from(PROBLEMS), st.data())
def test_no_corruption_supports_a_value_that_is_too_low(problem, data):
    document = understated(problem)
    graphs = document["upper_argument"]["targets"]
    style = data.draw(st.sampled_from(["cap", "shift", "cut", "drop"]))
    for name, graph in list(graphs.items()):
        if graph["remaining"][0] <= document["upper"]:
            continue
        if style == "drop":
            del graphs[name]
        elif style == "shift":
            graph["remaining"] = [count - 1 for count in graph["remaining"]]
        else:
            graph["remaining"] = [min(count, document["upper"]) for count in graph["remaining"]]
        if style == "cut":
            end = data.draw(st.integers(0, len(graph["parents"])))
            del graph["parents"][end:], graph["examples"][end:], graph["remaining"][end + 1 :]
        for _ in range(data.draw(st.integers(0, 2))):
            if values := graph[data.draw(st.sampled_from(sorted(graph)))]:
                values[data.draw(st.integers(0, len(values) - 1))] = data.draw(st.integers(-2, 9))
    assert is_refused(document)


@given(st.sampled_from(PROBLEMS), st.data())
def test_every_state_and_count_is_needed(problem, data):
    document = certificate(problem)
    graphs = document["upper_argument"]["targets"]
    graph = graphs[data.draw(st.sampled_from(sorted(graphs)))]
    if data.draw(st.booleans()) and graph["parents"]:
        for key in ("parents", "examples", "remaining"):
            graph[key].pop()
    else:
        graph["remaining"][data.draw(st.integers(0, len(graph["parents"])))] -= 1
    assert is_refused(document)


@given(st.sampled_from([None, True, 1.0, "1", [], {}, -1, 10**30]), st.data())
def test_junk_is_refused_without_a_traceback(junk, data):
    document = certificate(PROBLEMS[0])
    graphs = document["upper_argument"]["targets"]
    key = data.draw(st.sampled_from(["parents", "examples", "remaining", "extra"]))
    holder, place = data.draw(
        st.sampled_from([(graphs, "x1"), (graphs["x1"], key), (graphs["x1"].get(key, [0]), 0)])
    )
    holder[place] = junk
    graphs["x1"] = graphs["x1"] if key != "extra" else {"extra": junk}
    assert is_refused(document)


def test_a_graph_that_would_take_too_long_is_refused_before_any_work():
    document = certificate(PROBLEMS[0])
    document["upper_argument"]["targets"]["x1"]["remaining"] = [0] * (13 * 10**6)
    with pytest.raises(BadInput, match="too large to recheck"):
        check(document)


@given(st.sampled_from(PROBLEMS), st.data())
def test_no_loop_is_accepted_for_a_learner_with_a_bound(problem, data):
    document = certificate(problem)
    witness = document["witness"]
    witness["loop_start"] = data.draw(st.integers(-1, len(witness["examples"]) + 1))
    document.update(status="unbounded", upper=None, upper_argument=None, verdict="refuted")
    assert is_refused(document)


@given(st.sampled_from(LOOPS), st.data())
def test_a_corrupted_loop_is_refused(problem, data):
    document = certificate(problem)
    original = copy.deepcopy(witness := document["witness"])
    key = data.draw(st.sampled_from(["labels", "predictions", "loop_start"]))
    if key == "loop_start":
        witness[key] = data.draw(st.integers(original[key] + 1, len(original["labels"])))
    else:
        witness[key][data.draw(st.integers(0, len(witness[key]) - 1))] ^= 1
    assert is_refused(document)
