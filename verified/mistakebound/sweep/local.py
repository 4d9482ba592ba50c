"""Searching cells on this machine. Threads only wait here: supervised interpreters do the work."""

import os
import threading
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from contextlib import ExitStack
from typing import TypeVar

from mistakebound.runtime.supervisor import Interpreter, stop_all
from mistakebound.sweep.cell import Answer, Options, search_cell
from mistakebound_specs.errors import MistakeboundError
from mistakebound_specs.learners.program import Program
from mistakebound_specs.problem import Problem

T = TypeVar("T")
R = TypeVar("R")
_SECONDS_BETWEEN_STOPS = 0.1


def search_locally(
    problems: Mapping[str, Problem], options: Options, timeout: float, jobs: int
) -> Generator[tuple[str, Answer], None, None]:
    """Each cell's answer as it arrives. Closing the generator ends the processes."""
    own, interpreters = threading.local(), ExitStack()  # each thread keeps one for all its cells

    def search_here(problem: Problem) -> Answer:
        return search_cell(problem, options, timeout)

    def search_apart(problem: Problem) -> Answer:
        if not hasattr(own, "interpreter"):
            own.interpreter = interpreters.enter_context(Interpreter())
        try:
            answer: Answer = own.interpreter.call(search_cell, problem, options, timeout)
        except MistakeboundError as error:
            return str(error)
        return answer

    # The search of a program starts its own interpreters, and no other search runs users' code.
    is_program = any(isinstance(problem.learner, Program) for problem in problems.values())
    jobs = min(jobs, len(problems)) if os.name == "posix" else 1
    search = search_here if is_program or jobs == 1 else search_apart
    with interpreters:
        yield from in_threads(search, problems, jobs)


def in_threads(
    work: Callable[[T], R], items: Mapping[str, T], jobs: int
) -> Generator[tuple[str, R], None, None]:
    """What `work` gives for each item, as it finishes. One job needs no other thread."""
    if jobs <= 1:
        yield from ((name, work(item)) for name, item in items.items())
        return
    with ThreadPoolExecutor(jobs) as pool:
        names = {}
        try:
            for name, item in items.items():
                names[pool.submit(work, item)] = name
            for future in as_completed(names):
                yield names.pop(future), future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            while running := [future for future in names if not future.done()]:
                stop_all()  # again and again, since a search may start another
                wait(running, _SECONDS_BETWEEN_STOPS)
