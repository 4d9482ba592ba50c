"""The inside of a supervised interpreter. It imports little, so that it starts quickly."""

import ctypes
import gc
import io
import mmap
import os
import pickle
import signal
import sys
import traceback
import warnings
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from mistakebound_specs.errors import BadInput, MistakeboundError

# The numbers in `pulse`: how many calls of the user's code have begun, how many are under way,
# whether that code is being imported, and the call that ended an earlier run of the same job.
CALLS, DEPTH, LOADING, FATAL_CALL = range(4)
PULSE_BYTES = 32  # four words
MEMORY_CAP = 2 * 2**30  # bytes
_PR_SET_PDEATHSIG = 1

# In a supervised interpreter this is shared memory, which outlives a crash.
pulse: Any = [0, 0, 0, 0]
seed: int | None = None  # None in any other process
memory_cap = MEMORY_CAP
printed: list[str] = []  # the first text that the user's code wrote while it was called
_connection: "Connection | None" = None


class LearnerFault(BadInput):
    """The learner raised, exited, hung or gave no label.

    After a search, `sequence` holds the pairs (example, label) that lead a fresh learner there.
    """

    sequence: tuple[tuple[int | str, int], ...] = ()


def report(activity: str) -> None:
    """Pass progress on to the supervisor, if there is one."""
    if _connection is not None:
        _connection.send(("progress", activity))


def end_with(fault: LearnerFault) -> NoReturn:
    """End the job and the process, past any caller that would catch the fault and go on."""
    assert _connection is not None
    _connection.send(("error", pickle.dumps(fault)))
    os._exit(1)


def serve(socket: int, shared: int, own_seed: int, cap: int, modules: list[str]) -> None:
    """Run jobs until the supervisor goes."""
    global pulse, seed, memory_cap, _connection
    if sys.platform == "linux":  # the kernel does this even if the learner is stuck in C
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    pulse = memoryview(mmap.mmap(shared, PULSE_BYTES)).cast("q")
    seed, memory_cap, _connection = own_seed, cap, Connection(socket)
    os.set_inheritable(socket, False)
    os.dup2(1, 2)
    gc.set_threshold(100_000)  # a graph only grows, so frequent collections find nothing
    listener: Any = _Listener()
    sys.stdout = sys.stderr = io.TextIOWrapper(listener, "utf-8", "replace", write_through=True)
    # A warning's usual text starts with a path, which must not reach a certificate.
    warnings.showwarning = lambda text, kind, *place: print(f"{kind.__name__}: {text}")
    try:
        for module in modules:
            import_module(module)
        while True:
            _connection.send(_answer(_connection.recv_bytes()))
    finally:
        os._exit(1)  # without waiting for the learner's threads


def _answer(job: bytes) -> tuple[str, object]:
    from mistakebound.runtime import shipping

    printed.clear()
    try:
        function, arguments = shipping.loads(job)
        return "answer", shipping.dumps(function(*arguments))
    except (MistakeboundError, MemoryError) as error:
        return "error", pickle.dumps(error)
    except Exception:
        return "error", pickle.dumps(RuntimeError(traceback.format_exc()))


class _Listener(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        is_learners = pulse[DEPTH] and not pulse[LOADING]
        if is_learners and not printed and (text := bytes(data).strip()):
            printed.append(text.decode(errors="replace"))
        return len(data)
