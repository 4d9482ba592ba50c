"""Certificates about programs that earlier releases wrote."""

from pathlib import Path

import pytest

from mistakebound import FalseCertificate
from mistakebound.search.recheck import recheck

STORED = Path(__file__).parents[1] / "data" / "stored-programs"
thorough = pytest.mark.thorough


def rechecked(name):
    return recheck(STORED / f"{name}.json", learner=f"{STORED}/learners.py:{name}")


@pytest.mark.parametrize(
    ("name", "conclusion"),
    [
        ("Adapted", "is 5 (grade: exact)"),
        ("Memoriser", "is 7 (grade: exact)"),
        pytest.param("FirstPair", "is 4 (grade: exact)", marks=thorough),
        pytest.param("Counting", "is 2 (grade: conditional)", marks=thorough),
        pytest.param("Stubborn", "is unbounded", marks=thorough),
    ],
)
def test_they_still_recheck(name, conclusion):
    assert conclusion in rechecked(name).checked[-1]


def test_one_that_was_false_is_found_out():
    with pytest.raises(FalseCertificate, match="changes the cache of rounds_played"):
        rechecked("Restarts")


def test_a_graph_that_took_no_account_of_the_rest_of_a_slice_still_rechecks():
    found = recheck(STORED / "Window.json", learner=f"{STORED}/window.py:Window")
    assert "is 2 (grade: exact)" in found.checked[-1]
