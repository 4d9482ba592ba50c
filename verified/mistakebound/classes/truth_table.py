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
from typing import NamedTuple, NoReturn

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
    """Whether the cells are a numbering, such as 0, 1, 2, rather than labels with one typo."""
    try:
        steps = [b - a for a, b in pairwise(float(cell.replace(",", ".")) for cell in cells)]
    except ValueError:
        return False
    others = sum(not _is_label(cell) for cell in cells)
    return all(step > 0 for step in steps) and others >= (1 if set(steps) == {1} else 2)


def _concepts(rows: list[_Row]) -> tuple[tuple[str, str], ...]:
    """Each concept's name and labels."""
    header, body = _header_and_body(rows)
    used = sorted({i for row in body for i, cell in enumerate(row.cells) if cell})
    names = _column_of_names(used, header, body)
    headed = [i for i, cell in enumerate(header.cells) if cell and i > used[0]] if header else []
    points = sorted({*used, *headed} - {names})
    if not points:
        raise BadInput("there is a column of names, but no column of labels")
    concepts: dict[str, str] = {}
    for number, row in enumerate(body, 1):
        name = f"c{number}" if names is None else row.cell(names)
        if not name:
            raise row.fault("this concept has no name, though others have", names)
        if name in concepts:
            raise row.fault(f"the name {quoted(name)} is used twice", names)
        concepts[name] = "".join([_label(row.cell(i)) or _refuse(row, i, body) for i in points])
    top, *others = concepts.values()
    if header is None and [body[0].cell(i) for i in points] == ["0", "1"] and top not in others:
        raise body[0].fault(
            "0, 1 could be the points' numbers or a concept's labels: "
            "put a header such as p0, p1 in its place or above it"
        )
    if name.lower() in ("total", "sum") and _is_sum_of_the_rest(list(concepts.values())):
        raise body[-1].fault(f"{quoted(name)} could be a row of totals: remove or rename it")
    return tuple(concepts.items())


def _header_and_body(rows: list[_Row]) -> tuple[_Row | None, list[_Row]]:
    """Rows without labels at the top are titles, but one as wide as the table is its header."""
    start = next((i for i, row in enumerate(rows) if not _is_heading(row, rows[-1])), None)
    if start is None:
        raise BadInput(
            "no row of labels: write 0 and 1, or TRUE and FALSE, "
            "with commas, semicolons or tabs between them"
        )
    width = max(len(row.cells) for row in rows[start:])
    wide = [i for i in range(start) if len(rows[i].cells) >= width - 1 and _filled(rows[i])[1:]]
    if not wide:
        return None, rows[start:]
    at = min(wide, key=lambda i: abs(len(rows[i].cells) - width))
    return rows[at], rows[at + 1 :]


def _is_heading(row: _Row, last: _Row) -> bool:
    cells = _filled(row)
    if not any(map(_is_label, cells)):
        return len(set(cells)) == len(cells)  # a repeat suggests labels in an unknown spelling
    if row.cells[-3:] == ["", "0", "1"] and len(cells) == 2 and len(_filled(last)) == 3:
        return True  # two numbered points, beside an empty corner
    return _counts_up(cells) or (_counts_up(cells[1:]) and not _is_label(cells[0]))


def _column_of_names(used: list[int], header: _Row | None, body: list[_Row]) -> int | None:
    """The first column if it holds names or numbers the rows, or the last if it holds names."""
    first, last = ([row.cell(i) for row in body if row.cell(i)] for i in (used[0], used[-1]))
    has_corner = header is not None and not header.cell(used[0])
    if has_corner and len(set(first)) == len(body):
        return used[0]
    if _counts_up(first) or 2 * sum(map(_is_label, first)) < len(first):
        return used[0]
    is_text = all(re.search(r"[^\W\d]", cell) and not _is_label(cell) for cell in last)
    return used[-1] if is_text and len(set(last)) == len(body) > 2 else None


def _is_sum_of_the_rest(rows: list[str]) -> bool:
    return all(above.count("1") == int(last) for *above, last in zip(*rows, strict=True))


def _filled(row: _Row) -> list[str]:
    return list(filter(None, row.cells))


def _refuse(row: _Row, column: int, body: list[_Row]) -> NoReturn:
    cell = row.cell(column)
    if len(body) > 1 and not any(_is_label(other.cell(column)) for other in body):
        raise row.fault("this column has no labels: use 0, 1, TRUE or FALSE, or remove it", column)
    if not cell:
        raise row.fault("a label is missing: every concept needs one for every point", column)
    advice = "; write 0 for -1" if _is_label(cell) else ""
    raise row.fault(f"{quoted(cell)} is not a label: use 0, 1, TRUE or FALSE{advice}", column)
