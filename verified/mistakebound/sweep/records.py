"""Results as the rows of a spreadsheet, for a sweep's summary and for `cite`."""

import json
from collections.abc import Collection

from mistakebound.results.result import Result
from mistakebound.sweep.points import SIZES, Point, shown, value_at
from mistakebound.sweep.wording import (
    class_size_of,
    is_one_run,
    limit_text,
    unit_of,
    worst_case_text,
)
from mistakebound_specs.wording import number_text

FINDINGS = (
    *("status", "worst_case", "unit", "lower", "upper", "grade"),
    *("bound_expression", "bound", "verdict", "assumptions", "remarks"),
)
_OTHER_COLUMNS = (
    *("learner", "class", "params", "concepts", "points", "certificate", "reason"),
    *("name", "target", "version", "sha256", "sentence"),
)


def point_record(point: Point, params: Collection[str]) -> dict[str, object]:
    """A column for each size and each of the `params`, which also stand together as JSON."""
    names = [name for name in params if name not in (*SIZES, "tie")]
    together = {name: point[name] for name in names if name in point}
    taken = (*FINDINGS, *_OTHER_COLUMNS)
    return {
        **{name: value_at(point, name) for name in (*SIZES, "tie")},
        **{(f"param {name}" if name in taken else name): _plain(point, name) for name in names},
        "params": json.dumps(together, ensure_ascii=False, sort_keys=True) if together else None,
    }


def _plain(point: Point, name: str) -> object:
    """A negative number stays a number."""
    return point[name] if type(point.get(name)) in (int, float) else shown(point, name)


def result_record(result: Result) -> dict[str, object]:
    bound, upper = result.bound, result.upper
    return {
        **class_size_of(result),
        "status": result.status,
        "worst_case": worst_case_text(result),
        "unit": unit_of([result]) + " in one run" * is_one_run(result),
        "lower": number_text(result.lower, "lower"),
        "upper": None if upper is None else number_text(upper, "upper"),
        "grade": result.grade,
        "bound_expression": bound and bound.expression,
        "bound": bound and limit_text(bound),
        "verdict": result.verdict,
        "assumptions": "; ".join(result.assumptions_of_value),
        "remarks": "; ".join(result.problem.learner.remarks),
    }
