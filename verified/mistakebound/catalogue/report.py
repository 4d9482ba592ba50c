"""The output of `verify`."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from mistakebound.catalogue.checks.values import DIMENSIONS, RELATIONS
from mistakebound.catalogue.claim import Claim
from mistakebound.catalogue.entries import in_order
from mistakebound.results.evidence import Check, ClaimResult, Comparison, Paper, Statement
from mistakebound.results.text import table
from mistakebound_specs.checker.theorems import in_lean
from mistakebound_specs.wording import plural

S = TypeVar("S", bound=Statement)

_WIDTH = 120
_HINT = "verify CLAIM shows its source, checks and values. --thorough adds sizes and slow proofs."
_SECTIONS = {
    "derived": "Derived here",
    "erratum": "Errata",
    "remark": "Remarks, which report no error",
}
_GRADES = {
    "proved": "proved for all sizes in scope",
    "exact": "exact at the sizes checked and no others",
    "tested": "only tested",
    "conditional": "conditional on an assumption",
    "refuted": "refuted",
}
_ERRATA = {True: "where something printed is false", False: "where nothing printed is false"}


def describe_claims(results: Sequence[ClaimResult], *, in_detail: bool = False) -> str:
    """The table and its summary, after every check of the claims that failed or were asked for."""
    parts = [_in_detail(result) for result in results if in_detail or not result.passed]
    parts += _by_paper(results, lambda result: result.grade, _findings, lambda p: p.cited)
    if not in_detail:
        parts.append(_HINT)
    return "\n\n".join([*parts, _summary(results)])


def describe_list(claims: Sequence[Claim]) -> str:
    parts = _by_paper(
        claims, lambda c: c.topic, lambda c: (), lambda p: f"--paper {p.key}: {p.reference}"
    )
    topics = ", ".join(sorted({claim.topic for claim in claims}))
    return "\n\n".join([*parts, _wrap(f"{plural(len(claims), 'claim')}. For --topic: {topics}.")])


def _by_paper(
    claims: Sequence[S],
    label: Callable[[S], str],
    remarks: Callable[[S], Sequence[str]],
    heading: Callable[[Paper], str],
) -> Iterator[str]:
    """A block for each paper. A row has the id, a label and the title, with remarks below that."""
    id_width = max(len(claim.id) for claim in claims)
    label_width = max(len(label(claim)) for claim in claims)
    for paper, of_paper in groupby(sorted(claims, key=in_order), lambda claim: claim.paper):
        lines = [_wrap(heading(paper))]
        for kind, of_kind in groupby(of_paper, lambda claim: claim.kind):
            if kind in _SECTIONS:
                lines.append(f" {_SECTIONS[kind]}:")
            for claim in of_kind:
                start = f"  {claim.id:{id_width}}  {label(claim):{label_width}}  "
                lines.append(start + claim.title)
                lines += [_wrap(text, len(start) + 2, hanging=0) for text in remarks(claim)]
        yield "\n".join(lines)


def _findings(result: ClaimResult) -> list[str]:
    """The headline's scope, and the last size of the first check that has exact values."""
    headline = result.checks[0]
    valued = next((check for check in result.checks if check.comparisons), None)
    if result.kind == "erratum" and result.passed:
        as_printed = "false as printed" if result.grade == "refuted" else "nothing printed is false"
        return [f"{as_printed}; {headline.full_scope}"]
    if valued is None or not result.passed:
        return [headline.full_scope]
    *others, last = valued.comparisons
    values = comparison_text(last)
    if others:
        values += f"; {plural(len(others), 'more size')}"
    if headline is valued and not valued.assumptions:
        return [values]  # its scope is only the list of those sizes
    return [headline.full_scope, values]


def comparison_text(c: Comparison) -> str:
    value = f"{c.size}: {DIMENSIONS.get(c.quantity, c.quantity)} {c.value}"
    if c.verdict == "tight":
        return f"{value}, {'as claimed' if c.relation == '==' else 'tight'}"
    bound = f"a lower bound of {c.bound}" if c.relation == ">=" else c.bound
    return f"{value}, against {bound}" + ("" if c.verdict == "holds" else f" ({c.verdict})")


def _summary(results: Sequence[ClaimResult]) -> str:
    passed = [result for result in results if result.passed]
    grades = Counter[str](r.grade for r in passed if r.kind in ("result", "derived"))
    errata = Counter(r.grade == "refuted" for r in passed if r.kind == "erratum")
    remarks = sum(result.kind == "remark" for result in passed)
    sentences = []
    if grades:
        counts = (f"{grades[grade]} {words}" for grade, words in _GRADES.items() if grades[grade])
        sentences.append(f"Results: {'; '.join(counts)}.")
    if errata:
        counts = (
            f"{count} {words}" for is_false, words in _ERRATA.items() if (count := errata[is_false])
        )
        sentences.append(f"Errata that reproduce: {'; '.join(counts)}.")
    if remarks:
        sentences.append(f"Remarks, which report no error: {remarks}.")
    if failed := [result.id for result in results if not result.passed]:
        sentences.append(f"Failed: {', '.join(failed)}.")
    sentences.append(f"{len(passed)} of {plural(len(results), 'claim')} passed.")
    return "\n".join(map(_wrap, sentences))


def _in_detail(result: ClaimResult) -> str:
    lines = [f"{result.id}: {result.grade}", _wrap(result.statement, 2)]
    lines += [
        _wrap(f"source: {result.source}", 2),
        _wrap(f"reference: {result.paper.reference}", 2),
    ]
    for check in result.checks:
        lines += ["", *_check(check)]
    return "\n".join(lines)


def _check(check: Check) -> Iterator[str]:
    yield _wrap(f"[{check.earned}] {check.statement}", 2)
    yield _wrap(f"subject: {check.subject}", 4)
    yield _wrap(f"scope: {check.full_scope}", 4)
    if check.in_lean:
        related = in_lean(*check.in_lean)
        yield _wrap(f"related theorem: {related} (by `make lean`, not by this run)", 4)
    if check.details:
        yield textwrap.indent(check.details, "    ")
    if check.comparisons:
        first = check.comparisons[0]
        header = "size", DIMENSIONS.get(first.quantity, first.quantity), RELATIONS[first.relation]
        rows = [(c.size, c.value, c.bound, _tightness(c)) for c in check.comparisons]
        yield textwrap.indent(table((*header, "tightness"), rows), "    ")


def _tightness(c: Comparison) -> str:
    if c.verdict == "holds" and c.value.isdigit() and c.bound.isdigit():
        return f"loose by {abs(int(c.bound) - int(c.value))}"
    return c.verdict


def _wrap(text: str, indent: int = 0, *, hanging: int = 2) -> str:
    margin = " " * indent
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=margin,
        subsequent_indent=margin + " " * hanging,
        break_on_hyphens=False,
    )
