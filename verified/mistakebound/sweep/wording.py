"""What a table of results must say about itself, in the terminal and in a paper alike."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_DOWN, Decimal, localcontext
from fractions import Fraction

from mistakebound.results.result import Bound, Result
from mistakebound.results.text import interval_text
from mistakebound.sweep.cell import Cell
from mistakebound.sweep.points import label, names_of, order, point_of, varying
from mistakebound_specs.classes import ConceptClass, CubeTable
from mistakebound_specs.game import Loss
from mistakebound_specs.wording import number_text

_MOST_REMARKS = 3
_LEAST_VISIBLE = Fraction(1, 10**8)  # a smaller difference may not show in the printed digits


def exact_text(number: Loss) -> str:
    """A short fraction, or else the first digits of the number. It is never rounded."""
    low = number_text(number, "lower")
    return low if low == number_text(number, "upper") else f"{low}..."


def limit_text(bound: Bound) -> str:
    return f"{number_text(bound.limit, 'lower')}..." if bound.slack else exact_text(bound.limit)


def bound_kind(results: Iterable[Result]) -> str:
    """What to call their bounds together. It is "published bound" only if each of them is."""
    names = {result.bound_name for result in results if result.bound}
    return "published bound" if names == {"published bound"} else "bound"


def grade_text(result: Result) -> str:
    return f"{result.grade} (one run)" if is_one_run(result) else result.grade


def worst_case_text(result: Result) -> str:
    """Unlike a search's report, a table that may be cited cuts digits off and never rounds them."""
    if result.status == "closed":
        return exact_text(result.lower)
    return interval_text(result.status, result.lower, result.upper)


def unit_of(results: Iterable[Result]) -> str:
    is_expected = any(result.problem.learner.gives_chances for result in results)
    return "expected mistakes" if is_expected else "mistakes"


def is_one_run(result: Result) -> bool:
    return result.problem.learner.depends_on_chance


def class_size_of(result: Result) -> dict[str, int]:
    return class_size(result.problem.concept_class)


def class_size(concept_class: ConceptClass) -> dict[str, int]:
    """The size of a user's class, by which a reader can tell that it was read rightly."""
    if not isinstance(concept_class, CubeTable):
        return {}
    return {"concepts": concept_class.count(), "points": concept_class.domain_size()}


def assumptions_of(results: Iterable[Result]) -> list[str]:
    return list(dict.fromkeys(text for result in results for text in result.assumptions_of_value))


def remarks_of(results: Sequence[Result]) -> list[str]:
    """The learner's remarks. One that is true of some results only names the first of those."""
    having: dict[str, list[Result]] = {}
    for result in results:
        for remark in result.problem.learner.remarks:
            having.setdefault(remark.removesuffix("."), []).append(result)
    names = varying([point_of(result.problem) for result in results])
    common = [remark for remark, those in having.items() if len(those) == len(results)]
    special = [
        f"{remark} (at {label(point_of(first.problem), names)}"
        + (f" and {len(more)} more)" if more else ")")
        for remark, (first, *more) in having.items()
        if remark not in common
    ]
    rest = ["The certificates describe the learner at the other sizes"]
    return common + special[:_MOST_REMARKS] + rest * (len(special) > _MOST_REMARKS)


def least_refuting(cells: Sequence[Cell]) -> tuple[Cell, int] | None:
    """The first cell that refutes the bound, by n, then k and so on, and how many cells before it
    leave the bound undecided."""
    names, undecided = names_of(cell.values for cell in cells), 0
    for cell in sorted(cells, key=lambda cell: order(cell.values, names)):
        if cell.verdict == "refuted":
            return cell, undecided
        undecided += cell.verdict == "undecided" or cell.status in ("failed", "pending")
    return None


def amount_text(result: Result) -> str:
    """What its witness forces, such as "7/4 expected mistakes"."""
    unit = unit_of([result])
    return f"{exact_text(result.lower)} {unit.removesuffix('s') if result.lower == 1 else unit}"


def refutation_text(result: Result) -> str:
    assert result.bound is not None
    made = "mistakes without end" if result.status == "unbounded" else amount_text(result)
    text = f"{made}, where the bound allows {limit_text(result.bound)}"
    excess = result.lower - result.bound.limit - result.bound.slack
    if not 0 < excess < _LEAST_VISIBLE:
        return text
    with localcontext(prec=2, rounding=ROUND_DOWN):
        return f"{text} (an excess of at least {Decimal(excess.numerator) / excess.denominator:e})"
