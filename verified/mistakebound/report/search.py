"""A search result as text: the trace of its witness, then what it shows."""

from mistakebound.learners.problem import Problem
from mistakebound.learners.replay import Witness
from mistakebound.report.text import interval_text, plural, table
from mistakebound.search.result import SearchResult
from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.errors import printable

_WIDEST_EXAMPLE = 48
_ROUNDS_AT_EACH_END = 20


def describe_problem(problem: Problem) -> str:
    options = {"n": problem.n, "k": problem.k, "t": problem.t, "tie": problem.tie}
    given = [*options.items(), *problem.params.items()]
    shown = ", ".join(f"{name} = {value}" for name, value in given if value is not None)
    return f"{problem.learner.name} on {problem.concept_class.name} ({shown})"


def describe_search(result: SearchResult) -> str:
    short, concept_class = result.counterexample, result.problem.concept_class
    parts = [printable(describe_problem(result.problem))]
    if short is not None:
        parts += _shown("Counterexample", short, concept_class, is_shortest=result.shortest)
    if short is None or result.status == "unbounded":
        refutes = short is None and result.verdict == "refuted"
        parts += _shown("Counterexample" if refutes else "Witness", result.witness, concept_class)
    parts.append("\n".join(map(printable, _conclusions(result))))
    return "\n\n".join(filter(None, parts))


def _shown(
    heading: str, witness: Witness, concept_class: ConceptClass, *, is_shortest: bool = False
) -> list[str]:
    size = f"{plural(witness.mistakes, 'mistake')} in {plural(len(witness.rounds), 'round')}"
    shortest = " (none is shorter)" if is_shortest else ""
    target = printable(_target(witness.target, concept_class))
    return [
        f"{heading}: {size}{shortest}, replayed on a fresh learner\nTarget: {target}",
        trace(witness, concept_class),
    ]


def trace(witness: Witness, concept_class: ConceptClass) -> str:
    """The rounds as a table. A long or wide witness is cut, and says so."""
    if not witness.rounds:
        return ""
    has_votes = witness.rounds[0].votes is not None
    header = ["round", "example", *["votes 0", "votes 1"] * has_votes]
    header += ["prediction", "label", "mistakes"]
    rows: list[list[object]] = []
    mistakes = 0
    for number, r in enumerate(witness.rounds, 1):
        mistakes += r.prediction != r.label
        example = _cut(str(concept_class.show(r.example)))
        rows.append([number, example, *map(_count, r.votes or ()), r.prediction, r.label, mistakes])
    is_long = len(rows) > 3 * _ROUNDS_AT_EACH_END
    if is_long:
        rows[_ROUNDS_AT_EACH_END:-_ROUNDS_AT_EACH_END] = [["..."] * len(header)]
    lines = [table(header, rows)]
    if witness.loop_start is not None:
        lines.append(f"Rounds {witness.loop_start + 1} to {len(witness.rounds)} repeat for ever.")
    if is_long or (concept_class.n > _WIDEST_EXAMPLE and not concept_class.over_points):
        lines.append("The trace is shortened. --json and --out hold all of it.")
    return "\n".join(lines)


def worst_case_text(result: SearchResult) -> str:
    return interval_text(result.status, result.lower, result.upper)


def _conclusions(result: SearchResult) -> list[str]:
    scope = {
        "closed": "over all targets and all sequences at this size",
        "unbounded": "at this size",
        "open": f"open, with seed {result.seed}",
    }[result.status]
    lines = [f"Worst case: {worst_case_text(result)} ({result.grade}: {scope})"]
    if result.upper_bound is not None:
        lines.append(f"Upper bound: {result.upper}, by {result.upper_bound.reason}")
    if result.littlestone is not None:
        lines.append(f"Best possible: {result.littlestone}, the class's Littlestone dimension")
    if (bound := result.bound) is not None:
        name = "Published bound" if bound.published else "Bound"
        allows = "" if bound.expression == str(bound.limit) else f" allows {bound.limit}"
        lines.append(f"{name}: {bound.expression}{allows}")
        lines.append(f"Verdict: {_verdict(result, bound.limit)}")
    lines += [f"Assumes: {assumption}" for assumption in result.assumptions]
    return lines + [f"Note: {note}" for note in result.notes]


def _verdict(result: SearchResult, limit: int) -> str:
    if result.verdict == "holds" and result.status == "closed":
        return f"holds, with {limit - result.lower} to spare"
    return str(result.verdict)


def _target(name: str, concept_class: ConceptClass) -> str:
    if concept_class.kind != "parity":
        return name
    variables = " + ".join(f"x{i}" for i, bit in enumerate(name, 1) if bit == "1")
    return f"{_cut(name)} ({variables or 'always 0'})"


def _cut(bits: str) -> str:
    return bits if len(bits) <= _WIDEST_EXAMPLE else bits[: _WIDEST_EXAMPLE // 2] + "..."


def _count(votes: int) -> str:
    """Exact while short, and else marked as rounded."""
    if votes < 10**12:
        return str(votes)
    exponent = votes.bit_length() - 1
    return f"~{votes / (1 << exponent):.4f}*2^{exponent}"
