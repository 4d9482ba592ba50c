"""Standard output, while a user's code runs in the caller's own process."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from ctypes import CDLL
from functools import partial

_redirecting = threading.RLock()
_flush_c_streams = partial(CDLL(None).fflush, None) if os.name == "posix" else lambda: None


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """Keep standard output for the answer, even from code that writes to it in C."""
    with _redirecting, redirect_stdout(sys.stderr):
        kept = os.dup(1)
        _flush()
        os.dup2(2, 1)
        try:
            yield
        finally:
            _flush()
            os.dup2(kept, 1)
            os.close(kept)


def _flush() -> None:
    _flush_c_streams()
    if sys.__stdout__ is not None:
        sys.__stdout__.flush()
