"""Rules beside the same learner as a program, and how their cost grows with n."""

import json
from pathlib import Path

from _measuring import figure, label, say, show, timed

from mistakebound import worst_case
from mistakebound.results.report import worst_case_text
from mistakebound_specs.checker import check

PROGRAM = f"{Path(__file__).parents[1] / 'examples' / 'perceptron.py'}:Perceptron"
EXACT = [
    ("perceptron", 6, 2),
    ("perceptron", 7, 2),
    ("perceptron", 9, 1),
    ("winnow1", 1024, 3),
    ("winnow1", 4096, 2),
    ("winnow2", 64, 2),
    ("winnow2", 1024, 3),
]
AS_A_PROGRAM = {"n": 5, "k": 2}
POTENTIAL_N, POTENTIAL_K = (10**3, 10**6), 3


def against_a_program() -> None:
    rule, quick = timed(worst_case, "perceptron", **AS_A_PROGRAM, repeats=20)
    program, slow = timed(worst_case, PROGRAM, "disjunction", **AS_A_PROGRAM, timeout=300)
    assert program.lower == program.upper == rule.lower == rule.upper
    say(
        f"The Perceptron at {tuple(AS_A_PROGRAM.values())} takes {figure(quick)} s as a rule and "
        f"{figure(slow)} s as a program, which is {figure(slow / quick)} times as long."
    )


def exact_row(learner: str, n: int, k: int) -> list[object]:
    result, seconds = timed(worst_case, learner, n=n, k=k)
    text = json.dumps(result.certificate())
    _, recheck = timed(lambda: check(json.loads(text)))
    values = worst_case_text(result), result.bound.limit
    return [label(learner, n, k), *values, seconds, recheck, len(text) / 1e6]


def potential_row(learner: str) -> list[object]:
    row: list[object] = [f"`{learner}`"]
    for n in POTENTIAL_N:
        result, seconds = timed(worst_case, learner, n=n, k=POTENTIAL_K, engine="potential")
        row += [f"{result.upper:,}", seconds]
    return row


def run() -> None:
    worst_case("winnow2", n=24, k=2)  # compile, and import the solver
    costs = "`search`, s", "`recheck`, s", "Certificate, MB"
    show(("Rule", "Worst case", "Textbook bound", *costs), (exact_row(*case) for case in EXACT))
    say(f"The upper bound from a potential, at k = {POTENTIAL_K}:")
    columns = [title for n in POTENTIAL_N for title in (f"n = {n:,}", "s")]
    show(("Rule", *columns), map(potential_row, ("winnow1", "winnow2", "perceptron")))
    against_a_program()
