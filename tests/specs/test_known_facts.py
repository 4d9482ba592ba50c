"""No output says "checked in Lean" of more than `make lean` checks."""

import pytest

from mistakebound_specs.checker import theorems


@pytest.mark.parametrize("ids", [(), ("theorem-2-2",), ("theorem-2-1", "theorem-2-2")])
def test_only_a_listed_theorem_is_called_checked(ids):
    with pytest.raises(ValueError, match="make lean"):
        theorems.in_lean(*ids)


def test_a_citation_keeps_the_name_and_the_ids():
    assert theorems.cited(theorems.RANK) == "the rank bound (checked in Lean as rank-bound)"
    assert theorems.cited("a fact: that nobody has proved") == "a fact"


def test_any_of_the_listed_theorems_can_be_named():
    assert theorems.in_lean("renaming", "rank-bound") == "checked in Lean as renaming, rank-bound"
