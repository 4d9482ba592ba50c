"""A user's class over points, held as data: a matrix, strings of bits, or sets of points."""

import numbers
from collections.abc import Iterable, Set
from typing import Any

import numpy as np

from mistakebound_specs.classes import MAX_TABLE_CELLS, PointTable
from mistakebound_specs.errors import BadInput, quoted


def class_of_data(concepts: dict[str, Any], title: str, n: int | None) -> PointTable:
    if all(isinstance(concept, Set) for concept in concepts.values()):
        rows = _rows_of_sets(list(concepts.values()), title, n)
    else:
        rows = [_row(concept, f"concept {quoted(c)} of {title}") for c, concept in concepts.items()]
    for name, row in zip(concepts, rows, strict=True):
        if len(row) != len(rows[0]) or not row:
            raise BadInput(
                f"concept {quoted(name)} of {title} has {len(row)} labels, and the first has "
                f"{len(rows[0])}: each needs one for every point, or else give sets of points"
            )
    return PointTable(len(rows[0]), None, title, tuple(zip(concepts, rows, strict=True)))


def _row(concept: object, what: str) -> str:
    if isinstance(concept, numbers.Integral):
        raise BadInput(
            f"{what} is not callable: {quoted(concept)}. The order of a mask's bits is ambiguous, "
            "so write it as a string of bits or a set of points"
        )
    if not isinstance(concept, Iterable) or isinstance(concept, Set | dict | bytes):
        raise BadInput(f"{what} is not callable, nor a row of labels: {quoted(concept)}")
    labels = list(concept)
    spelled = ("0", "1") if isinstance(concept, str) else (0, 1)
    for label in labels:
        if not isinstance(label, str | numbers.Real | np.bool_) or label not in spelled:
            raise BadInput(f"{what} holds {quoted(str(label))}, but a label must be 0 or 1")
    return "".join(str(int(label)) for label in labels)


def _rows_of_sets(sets: list[Set[Any]], title: str, n: int | None) -> list[str]:
    """Whole numbers are the points' indices. Any other points are numbered in their order."""
    points = set[Any]().union(*sets)
    if all(isinstance(point, numbers.Integral) and int(point) >= 0 for point in points):
        needed = int(max(points, default=0)) + 1
        if n is not None and n < needed:
            raise BadInput(f"{title} holds the point {needed - 1}, but n = {n} counts from 0")
        order: range | list[Any] = range(n or needed)
    else:
        try:
            order = sorted(points)
        except TypeError:
            raise BadInput(f"the points of {title} have no order: number them from 0") from None
    # It is cut first because `len` overflows on a range up to a point such as 10**30.
    if len(sets) * len(order[:MAX_TABLE_CELLS]) >= MAX_TABLE_CELLS:
        raise BadInput(f"{title} is over the limit of {MAX_TABLE_CELLS:,} concepts times points")
    return ["".join("01"[point in concept] for point in order) for concept in sets]
