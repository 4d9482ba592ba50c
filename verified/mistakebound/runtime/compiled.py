"""Compiling hot loops with numba, and the bit operations that they share."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

# numba turns a mix of signed and unsigned integers into floats, so constants carry their type.
ZERO, ONE = np.uint64(0), np.uint64(1)
signed = cast(Callable[[object], int], np.int64)


def compiled(function: Callable[P, R], **options: Any) -> Callable[P, R]:
    """Compile on first use and cache on disk. Ctrl-C waits for a call, so keep calls short."""
    if getattr(numba.config, "DISABLE_JIT", False):
        # Words wrap around on purpose, and NumPy would warn of it.
        return np.errstate(over="ignore")(function)
    # numba renews a cache only when the function's own file changes, though the code holds all that
    # it calls. The cache is found by name, so the name carries a digest of the files beside it.
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent)}"
    try:
        return cast(Callable[P, R], numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:  # a read-only install, and no other folder for the cache
        return cast(Callable[P, R], numba.njit(nogil=True, **options)(function))


@cache
def _digest(folder: Path) -> str:
    files = [Path(__file__), *sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]


def compiled_lean(function: Callable[P, R]) -> Callable[P, R]:
    """For a function that makes no array. It skips counting references to its arguments."""
    return compiled(function, _nrt=False)


@compiled
def count_ones(word: np.uint64) -> int:
    """LLVM recognises this sequence and emits the processor's own instruction."""
    word -= (word >> ONE) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return signed((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@compiled
def lowest_one(word: np.uint64) -> int:
    """The position of the lowest 1 in a word that is not zero."""
    return count_ones(~word & (word - ONE))
