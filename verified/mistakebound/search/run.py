"""`worst_case`: choose engines, run them, and collect the result."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module

from mistakebound.files import PathLike, check_writable, json_text, write_file
from mistakebound.learners.problem import Problem, make_problem
from mistakebound.learners.replay import Witness, replay
from mistakebound.limits import (
    DEFAULT_TIMEOUT,
    Deadline,
    OutOfTime,
    Progress,
    now_and_then,
    silent,
    unknown,
    whole_number,
)
from mistakebound.search.bounds import best_possible, bound_for
from mistakebound.search.interval import Interval
from mistakebound.search.result import SearchResult
from mistakebound_specs.errors import BadInput

# Each is a module of this package with a function run(interval, deadline).
_ENGINE_MODULES = {
    "auto": "auto",
    "guided": "guided",
    "exhaustive": "exhaustive",
    "z3": "smt",
    "blackbox": "blackbox",
}


def worst_case(
    learner: object,
    concept_class: object = None,
    *,
    n: int | None = None,
    k: int | None = None,
    t: int | None = None,
    bound: int | float | str | None = None,
    tie: int | str | None = None,
    params: Mapping[str, object] | None = None,
    ignore: Iterable[str] = (),
    engine: str = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
    out: PathLike | None = None,
    progress: Progress = silent,
) -> SearchResult:
    """The most mistakes that a learner makes on a class, over all targets and sequences.

    >>> result = worst_case("cover", n=8, k=2, t=4, bound=6)
    >>> result.lower, result.grade, result.verdict
    (6, 'exact', 'tight')
    """
    problem = make_problem(
        learner, concept_class, n=n, k=k, t=t, tie=tie, params=params, ignore=ignore
    )
    if out is not None:
        check_writable(out)
    result = solve(
        problem,
        bound=bound,
        engine=engine,
        timeout=timeout,
        seed=seed,
        jobs=jobs,
        progress=progress,
    )
    if out is not None:
        write_file(out, json_text(result.certificate()))
    return result


def check_engine(problem: Problem, engine: str) -> None:
    if engine not in _ENGINE_MODULES:
        raise unknown("engine", engine, _ENGINE_MODULES)
    if engine != "auto" and engine not in problem.engines():
        raise BadInput(
            f"the {engine} engine does not apply to {problem.learner.name} on "
            f"{problem.concept_class.name}; use auto or {', '.join(problem.engines())}"
        )


def solve(
    problem: Problem,
    *,
    bound: int | float | str | None = None,
    engine: str = "auto",
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> SearchResult:
    check_engine(problem, engine)
    deadline = Deadline(timeout)
    interval = Interval(
        problem,
        bound_for(problem, bound, deadline),
        whole_number("seed", seed, least=0),
        (os.cpu_count() or 1) if jobs is None else whole_number("jobs", jobs, least=1),
        now_and_then(progress),
        Witness(next(problem.concept_class.names())),
    )
    if "guided" in problem.engines():
        _compile(problem.learner.name)
        deadline = Deadline(timeout)
    if engine == "auto" and len(problem.engines()) == 1:
        [engine] = problem.engines()
    try:
        import_module(f"{__package__}.{_ENGINE_MODULES[engine]}").run(interval, deadline)
    except OutOfTime:
        interval.notes.append(f"The time limit of {timeout:g} s ran out.")
    return SearchResult(
        problem,
        interval.witness,
        interval.upper,
        interval.bound,
        engine,
        interval.seed,
        tuple(interval.assumptions),
        tuple(interval.notes),
        interval.counterexample,
        interval.shortest,
        best_possible(problem.concept_class),
    )


@cache
def _compile(learner: str) -> None:
    """One round at the smallest size, so that a first run does not spend its time compiling."""
    replay(make_problem(learner, n=1, k=1), "1", [1])
