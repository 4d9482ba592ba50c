"""A sweep as text: its progress bar, its table and its CSV summary."""

from collections import Counter
from collections.abc import Iterator

from mistakebound.results.spreadsheet import csv_text
from mistakebound.results.text import table
from mistakebound.sweep import points, wording
from mistakebound.sweep.cell import Cell
from mistakebound.sweep.folder import EARLIER, SUMMARY
from mistakebound.sweep.records import FINDINGS, point_record, result_record
from mistakebound.sweep.result import SweepResult
from mistakebound_specs.errors import printable
from mistakebound_specs.wording import plural

_BAR_WIDTH = 30
_MOST_REASONS = 5
_MEANINGS = {
    "m": "m is the most rounds in which the label may be wrong.",
    "rounds": "Only sequences of at most that many rounds count.",
}


def progress_bar(done: int, total: int) -> str:
    filled = _BAR_WIDTH * done // total
    return f"[{'#' * filled:-<{_BAR_WIDTH}}] {done} of {plural(total, 'cell')}"


def summary_csv(sweep: SweepResult) -> str:
    names = points.names_of(cell.values for cell in sweep.cells)
    sizes = dict.fromkeys(
        name for result in sweep.results for name in wording.class_size_of(result)
    )
    return csv_text(
        {
            "learner": sweep.learner,
            "class": sweep.concept_class,
            **point_record(cell.values, names),
            **sizes,
            **dict.fromkeys(FINDINGS),
            **(result_record(cell.result) if cell.result else {"status": cell.status}),
            "certificate": cell.result and cell.file,
            "reason": cell.reason,
        }
        for cell in sweep.cells
    )


def describe_sweep(sweep: SweepResult) -> str:
    cells = [cell for cell in sweep.cells if not cell.is_skipped]
    names = [n for n in points.names_of(c.values for c in sweep.cells) if n not in sweep.fixed]
    title = f"{sweep.learner} on {sweep.concept_class}"
    title += "".join(f", {name} = {points.shown(sweep.fixed, name)}" for name in sweep.fixed)
    bound_kind = wording.bound_kind(sweep.results)
    rows = [_findings(cell, bound_kind) for cell in cells]
    found = [name for name in max(rows, key=len) if any(row.get(name) for row in rows)]
    lines = (
        [*(points.shown(cell.values, name) for name in names), *(row.get(f) or "" for f in found)]
        for cell, row in zip(cells, rows, strict=True)
    )
    closing = map(printable, [*_counts(sweep), *_scope(sweep, names), *_what_next(sweep, names)])
    return "\n\n".join([printable(title), table([*names, *found], lines), "\n".join(closing)])


def _findings(cell: Cell, bound_kind: str) -> dict[str, object]:
    if (result := cell.result) is None:
        return {"worst case": cell.status}
    return {
        **wording.class_size_of(result),
        "worst case": wording.worst_case_text(result),
        "grade": wording.grade_text(result),
        bound_kind: result.bound and wording.limit_text(result.bound),
        "verdict": result.verdict,
    }


def _counts(sweep: SweepResult) -> Iterator[str]:
    cells = sweep.cells
    counts = Counter("decided" if cell.is_decided else cell.status for cell in cells)
    kinds = [kind for kind in ("decided", "open", "failed", "skipped") if counts[kind]]
    yield f"{plural(len(cells), 'cell')}: {', '.join(f'{counts[kind]} {kind}' for kind in kinds)}."
    if reused := sum(cell.reused for cell in cells):
        yield f"Kept from an earlier run: {plural(reused, 'cell')}."


def _scope(sweep: SweepResult, names: list[str]) -> Iterator[str]:
    results = sweep.results
    bounds = {(r.bound_name, r.bound.expression): None for r in results if r.bound}
    for name, expression in bounds:
        if name != "published bound":  # the heading of its column says that much
            yield f"{name[0].upper()}{name[1:]}: {expression}"
    if least := wording.least_refuting(sweep.cells):
        cell, undecided = least
        assert cell.result is not None
        place, made = points.label(cell.values, names), wording.refutation_text(cell.result)
        caveat = f" It is undecided at {plural(undecided, 'smaller size')}." if undecided else ""
        yield f"The least size here that refutes the bound is {place}: {made}.{caveat}"
    if wording.unit_of(results) != "mistakes":
        yield "Worst cases and bounds are in expected mistakes."
    yield from (meaning for name, meaning in _MEANINGS.items() if name in names)
    if any(map(wording.is_one_run, results)):
        yield "The learner depends on chance: one run shows nothing about its expected mistakes."
    yield from wording.remarks_of(results)
    yield from (f"Assumes: {assumption}" for assumption in wording.assumptions_of(results))


def _what_next(sweep: SweepResult, names: list[str]) -> Iterator[str]:
    cells = sweep.cells
    for word, is_skipped in (("Skipped", True), ("Failed", False)):
        those = [cell for cell in cells if cell.reason and cell.is_skipped == is_skipped]
        for cell in those[:_MOST_REASONS]:
            yield f"{word} {points.label(cell.values, names)}: {cell.reason}"
        if len(those) > _MOST_REASONS:
            yield f"{word} {len(those) - _MOST_REASONS} more: the summary gives each reason."
    if any(cell.status == "open" for cell in cells):
        yield "The next run searches the open cells again, and a longer --timeout may close them."
    if sweep.set_aside:
        yield (
            f"Moved to {sweep.folder / EARLIER}: {plural(sweep.set_aside, 'certificate')} "
            "for other sizes, bounds, options or versions of the learner."
        )
    yield f"Certificates and {SUMMARY} are in {sweep.folder}"
