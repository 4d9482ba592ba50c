"""A user's class as a CSV truth table: a row for each concept and a column for each point.

A title, a header and a column of names are each optional. A cell is never passed over on a
guess: what could be either a name or a mistyped label is refused.
"""

import csv
import io
import re
import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from mistakebound_specs.classes import PointTable
from mistakebound_specs.errors import BadInput, quoted

MAX_BYTES = 16 * 2**20
_SEPARATORS = "\t;,"  # a tie goes to the first, since names and decimals hold commas
_LINES_SAMPLED = 50


class _Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without empty cells at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def fault(self, what: str, column: int | None = None) -> BadInput:
        place = "" if column is None else f", column {column + 1}"
        return BadInput(f"line {self.line}{place}: {what}")


def read_truth_table(path: Path) -> PointTable:
    try:
        rows = _concepts(_rows(_text(path)))
        return PointTable(len(rows[0][1]), None, path.name, rows)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadInput(f"larger than the limit of {MAX_BYTES // 2**20} MiB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput('not UTF-8 text: save it as "CSV UTF-8"') from None


def _rows(text: str) -> list[_Row]:
    """The rows that are not empty, cut at the separator that yields most labels."""
    lines = filter(str.strip, io.StringIO(text, newline=None))
    sample = list(islice(lines, _LINES_SAMPLED))
    separator = max(
        _SEPARATORS,
        key=lambda s: sum(_is_label(c.strip('"\n ')) for line in sample for c in line.split(s)),
    )
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for written in reader:
            cells = [sys.intern(cell.strip()) for cell in written]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(_Row(reader.line_num, cells))
    except csv.Error as error:
        raise BadInput(f"line {reader.line_num}: {error}") from None
    return rows


@lru_cache(maxsize=1024)
def _label(cell: str) -> str | None:
    """The label as "0" or "1", however a spreadsheet or NumPy has spelled it."""
    if found := re.fullmatch(r"([01])(\.0*|,00?)?(e[+-]?0+)?", cell.lower()):
        return found[1]
    return {"false": "0", "true": "1"}.get(cell.lower())


def _is_label(cell: str) -> bool:
    """Whether a cell is meant as a label. A -1 is, so it is refused rather than taken as a name."""
    return _label(cell.removeprefix("-")) is not None


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells are a numbering, such as 0, 1, 2, and cannot be labels."""
    if not all(re.fullmatch(r"-?[0-9]{1,30}([.,][0-9]{1,30})?", cell) for cell in cells):
        return False
    numbers = [float(cell.replace(",", ".")) for cell in cells]
    return all(a < b for a, b in pairwise(numbers)) and not all(map(_is_label, cells))


def _concepts(rows: list[_Row]) -> tuple[tuple[str, str], ...]:
    header, body = _header_and_body(rows)
    width = max(len(row.cells) for row in body)
    first = min(next(i for i, cell in enumerate(row.cells) if cell) for row in body)
    has_names = _holds_names(first, header, body)
    named = [i for i, cell in enumerate(header.cells) if cell] if header else []
    if header and len(named) > width - first:
        raise header.fault(f"the header has {len(named)} cells, but no row has so many")
    points = sorted(
        {i for row in body for i, cell in enumerate(row.cells) if cell}
        - {first if has_names else -1}
        | {i for i in named if i > first}
    )
    if not points:
        raise BadInput("there is a column of names, but no column of labels")
    concepts: dict[str, str] = {}
    for number, row in enumerate(body, 1):
        name = row.cell(first) if has_names else f"c{number}"
        if not name:
            raise row.fault("this concept has no name, though others have", first)
        if name in concepts:
            raise row.fault(f"the name {quoted(name)} is used twice", first)
        concepts[name] = "".join([_label(row.cell(i)) or _refuse(row, i) for i in points])
    top, *others = concepts.values()
    if header is None and [body[0].cell(i) for i in points] == ["0", "1"] and top not in others:
        raise body[0].fault(
            "0, 1 could be the points' numbers or a concept's labels: "
            "put a header such as p0, p1 in its place or above it"
        )
    return tuple(concepts.items())


def _header_and_body(rows: list[_Row]) -> tuple[_Row | None, list[_Row]]:
    """Rows without labels at the top are titles, and the last is the header if it is as wide."""
    start = next((i for i, row in enumerate(rows) if not _is_heading(row, rows[-1])), None)
    if start is None:
        raise BadInput(
            "no row of labels: write 0 and 1, or TRUE and FALSE, "
            "with commas, semicolons or tabs between them"
        )
    body = rows[start:]
    if start == 0:
        return None, body
    last = rows[start - 1]
    is_header = len(_filled(last)) >= len(_filled(body[0])) - 1
    return last if is_header else None, body


def _is_heading(row: _Row, last: _Row) -> bool:
    cells = _filled(row)
    if not any(map(_is_label, cells)):
        return len(set(cells)) == len(cells)  # a repeat suggests labels in an unknown spelling
    if cells == ["0", "1"] and row.cells[-3:-2] == [""] and len(_filled(last)) == 3:
        return True  # two numbered points, beside an empty corner
    if len(cells) > 2 and _counts_up(cells) and not all(map(_is_label, cells[1:])):
        return True
    return cells == ["1", "2"] or (_counts_up(cells[1:]) and not _is_label(cells[0]))


def _holds_names(column: int, header: _Row | None, body: list[_Row]) -> bool:
    cells = [row.cell(column) for row in body]
    filled = list(filter(None, cells))
    labels = sum(map(_is_label, filled))
    is_distinct = len(set(filled)) == len(filled)
    if header and not header.cell(column) and is_distinct:
        return True
    return _counts_up(cells) or 2 * labels < len(filled)


def _filled(row: _Row) -> list[str]:
    return list(filter(None, row.cells))


def _refuse(row: _Row, column: int) -> str:
    cell = row.cell(column)
    if not cell:
        raise row.fault("a label is missing: every concept needs one for every point", column)
    advice = "; write 0 for -1" if _is_label(cell) else ""
    raise row.fault(f"{quoted(cell)} is not a label: use 0, 1, TRUE or FALSE{advice}", column)
