"""What a Dask worker runs for one cell."""

import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

from mistakebound.programs.resolve import UserLearner, resolve_learner
from mistakebound.runtime.supervisor import Interpreter
from mistakebound.sweep.cell import Answer, Options, search_cell
from mistakebound.sweep.parcel import Parcel
from mistakebound_specs.errors import BadInput, MistakeboundError
from mistakebound_specs.problem import Problem

# Z3 is not safe in threads, and a process has only one import path.
_one_at_a_time = threading.Lock()


def search_remotely(
    problem: Problem, parcel: Parcel | None, options: Options, timeout: float
) -> Answer:
    with _one_at_a_time, tempfile.TemporaryDirectory() as scratch:
        if parcel is None:
            return search_cell(problem, options, timeout)
        usual = list(sys.path)
        sys.path[:0] = [str(Path(scratch, entry)) for entry in parcel.import_path]
        try:
            return search_cell(_with_code(problem, parcel.unpack(Path(scratch))), options, timeout)
        except MistakeboundError as error:
            return f"on the worker: {error}"
        finally:
            sys.path[:] = usual


def _with_code(problem: Problem, reference: str) -> Problem:
    """The problem with its learner as it is found here, which must be the same."""
    with Interpreter() as host:
        wanted, found = problem.learner, resolve_learner(reference, host)
    assert isinstance(wanted, UserLearner)
    assert isinstance(found, UserLearner)
    for name, value in (wanted.source or {}).items():
        if (here := (found.source or {}).get(name)) != value:
            raise BadInput(f"it has another learner: {name} is {here}, not {value}")
    return replace(problem, learner=replace(wanted, code=found.code, files=found.files))
