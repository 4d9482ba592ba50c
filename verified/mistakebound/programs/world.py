"""Coins, the clock and the operating system, as a learner meets them in a supervised interpreter.

Coins and the clock follow from a seed, so that every run replays. Each use of them is noted, even
if it has no effect yet, because a rare coin would slip through any test of behaviour.
"""

import builtins
import ctypes
import os
import random
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, wraps
from types import FrameType
from typing import Any, TypeVar

import numpy as np
from numpy.random import RandomState, mtrand

from mistakebound.programs.freezing import hashes_with_salt
from mistakebound.runtime.references import is_users, package_with
from mistakebound.runtime.worker import DEPTH, LOADING, pulse

_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")
_DATES = ("localtime", "gmtime", "ctime")
_BYTES_OF_A_TWISTER = 4 * 625  # MT19937's 624 words, and its position in them
_NO_SEED = "draws from a random generator that has no seed"
# Python's audit events, each with what it shows. Reading an ordinary file shows nothing.
_EVENTS = {
    "open": "uses the file {}",
    "os.putenv": "sets the environment variable {}",
    "sqlite3.connect": "opens a database",
    "mmap.__new__": "maps memory",
    "socket.__new__": "opens a socket",
    "_thread.start_new_thread": "starts a thread",
    "_thread.start_joinable_thread": "starts a thread",
    "ctypes.dlsym": "calls C through ctypes",
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rename", "os.utime"), "changes the file {}"),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.fork"), "starts a process"),
}
_ONLY_PRINT = ("puts", "printf", "fflush")
# These take entropy for names of their own, or for a generator that they then overwrite.
_BYSTANDERS = ("numpy.random._pickle", "numba.", "joblib.", "multiprocessing.")
_PLUMBING = {*sys.stdlib_module_names, "numpy", "joblib", "pandas"}
# Importing and logging use files too, but the learner never reads those back.
_PLUMBING -= {"importlib", "_frozen_importlib", "_frozen_importlib_external", "logging"}
_SEED = random.Random.seed  # the real one, which a World replaces

MaybeDoubt = TypeVar("MaybeDoubt", bound="Doubt | None")


@dataclass(frozen=True)
class Doubt:
    """Why no graph of states can be trusted to be the program."""

    cause: str  # completes "The learner ..."
    is_chance: bool = False  # then a witness is just one run, too
    is_mismatch: bool = False  # whether all that is known is that a graph was wrong
    is_untested: bool = False  # whether there was just no time to test a graph
    fields: tuple[str, ...] = ()  # whose ignoring might remove it

    @staticmethod
    def mismatch(how: str) -> "Doubt":
        return Doubt(f"has a step that does not repeat: {how}", is_mismatch=True)


def graver(first: MaybeDoubt, second: Doubt | None) -> MaybeDoubt | Doubt:
    """Chance outweighs any other doubt. Between equals, the first stands."""
    if second is not None and (first is None or second.is_chance > first.is_chance):
        return second
    return first


class _Shared:
    """A generator that all code shares. Drawing from it is chance, unless that code seeded it."""

    def __init__(self, name: str, generator: Any) -> None:
        self.name, self.generator, self.is_seeded = name, generator, False
        self.expected = _state_of(generator)

    def mark(self) -> Callable[[], None]:
        """A function that puts it back as it is now."""
        generator, expected, is_seeded = self.generator, _state_of(self.generator), self.is_seeded
        is_numpys = isinstance(generator, RandomState)
        whole = generator.get_state(legacy=False) if is_numpys else expected

        def rewind() -> None:
            if _state_of(generator) != expected:
                (generator.set_state if is_numpys else generator.setstate)(whole)
            self.expected, self.is_seeded = expected, is_seeded

        return rewind


def _state_of(generator: Any) -> Any:
    """NumPy's get_state takes as long as ten rounds, so its twister's memory is read instead."""
    if isinstance(generator, random.Random):
        return generator.getstate()
    if not isinstance(bits := generator._bit_generator, np.random.MT19937):
        return repr(bits.state)
    return ctypes.string_at(bits.ctypes.state_address, _BYTES_OF_A_TWISTER)


class World:
    """One for each process, since it replaces functions of the standard library."""

    def __init__(self) -> None:
        self.own_packages: set[str] = set()
        self.clock_read_at: str | None = None
        self._doubt: Doubt | None = None
        self._unseeded: dict[int, tuple[object, Any]] = {}  # which the learner may yet seed
        self._shared = [
            _Shared("the module random", random._inst),
            _Shared("numpy.random", mtrand._rand),
        ]
        self._entropy, self._is_muted = random.Random(0), False
        self._seed, self._is_wild, self._draws, self._now = 0, False, 0, 0.0
        self._replace_entropy()
        self._replace_seeding()
        self._replace_clocks()
        self._replace_first_import()
        builtins.hash = self._noting_hash(hash)
        sys.addaudithook(self._hear)

    def begin(self, seed: int, *, is_wild: bool = False) -> None:
        """Start anew. A wild clock starts anywhere and leaps, so that any use of it shows."""
        self._seed, self._is_wild = seed, is_wild
        for shared in self._shared:
            shared.generator.seed(seed % 2**32)
            shared.is_seeded = False
        self._draws, self._now = 0, 1.0e9 + self._next().randrange(10**9)
        self.forget()

    def forget(self) -> None:
        self._doubt, self._unseeded, self.clock_read_at = None, {}, None
        for shared in self._shared:
            shared.expected = _state_of(shared.generator)

    def mark(self) -> Callable[[], None]:
        """A function that rewinds the coins and the clock to where they are now."""
        draws, now, marks = self._draws, self._now, [shared.mark() for shared in self._shared]

        def rewind() -> None:
            self._draws, self._now = draws, now
            for rewind_one in marks:
                rewind_one()

        return rewind

    def doubt(self, *, is_building: bool = False) -> Doubt | None:
        """The gravest so far. A constructor may seed a shared generator and draw from it."""
        for shared in self._shared:
            if (state := _state_of(shared.generator)) != shared.expected:
                shared.expected = state
                if not shared.is_seeded:
                    self._note(f"draws from {shared.name}", is_chance=True)
                elif not is_building:
                    self._note(
                        f"seeds {shared.name} and draws from it, which is outside its object"
                    )
        if self._unseeded:
            self._unseeded = {}
            self._note(_NO_SEED, is_chance=True)
        return self._doubt

    def _note(self, cause: str, *, is_chance: bool = False) -> None:
        if self._doubt is None or is_chance > self._doubt.is_chance:  # finding the place is slow
            self._doubt = Doubt(cause + (self._place() if pulse[DEPTH] else ""), is_chance)

    def _place(self) -> str:
        """The line of the user's code that is running."""
        for frame, line in traceback.walk_stack(sys._getframe()):
            if self._is_own(frame) and (file := frame.f_globals.get("__file__")):
                return f" ({os.path.basename(file)}, line {line})"  # noqa: PTH119
        return ""

    def _next(self) -> random.Random:
        """A generator for one draw. It follows from a count alone, so a rewind is cheap."""
        self._draws += 1
        _SEED(self._entropy, self._seed << 64 | self._draws)
        return self._entropy

    @contextmanager
    def _muted(self) -> Iterator[None]:
        before, self._is_muted = self._is_muted, True
        try:
            yield
        finally:
            self._is_muted = before

    def _is_own(self, frame: FrameType) -> bool:
        return is_users(frame.f_globals) or package_with(frame.f_globals) in self.own_packages

    def _is_learners(self, frame: FrameType | None) -> bool:
        """Whether the user's code is running, and not merely importing or copying a library's."""
        while pulse[DEPTH] and frame is not None and not self._is_own(frame):
            module = str(frame.f_globals.get("__name__"))
            if frame.f_code.co_name == "<module>" or module.startswith(_BYSTANDERS):
                return False
            frame = frame.f_back
        return bool(pulse[DEPTH])

    def _replace_entropy(self) -> None:
        real = os.urandom

        def urandom(size: int) -> bytes:
            if not self._is_learners(sys._getframe(1)):
                return real(size)
            if not self._is_muted:
                self._note(_NO_SEED, is_chance=True)
            return self._next().randbytes(size)

        os.urandom = random._urandom = urandom  # type: ignore[attr-defined]
        os.getrandom = lambda size, flags=0: urandom(size)

    def _seeding(self, generator: Any, seed: object, act: Callable[[object], None]) -> None:
        """Without a seed, a generator takes ours. That is chance, unless it is seeded in time."""
        if not self._is_learners(sys._getframe(2)):
            act(seed)
            return
        shared = next((s for s in self._shared if s.generator is generator), None)
        if shared is not None:
            self.doubt(is_building=True)
        elif (made := self._unseeded.pop(id(generator), None)) and made[1] != _state_of(generator):
            self._note(_NO_SEED, is_chance=True)
        with self._muted():
            act(self._next().getrandbits(32) if seed is None else seed)
        if shared is not None:
            shared.is_seeded = seed is not None
            shared.expected = shared.expected if shared.is_seeded else _state_of(generator)
        elif seed is None:
            self._unseeded[id(generator)] = generator, _state_of(generator)

    def _replace_seeding(self) -> None:
        world = self

        def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
            world._seeding(self, a, lambda a: _SEED(self, a, version))  # type: ignore[arg-type]

        class StandsIn(type):
            def __instancecheck__(cls, value: object) -> bool:
                return isinstance(value, RandomState)

        class NotedState(RandomState, metaclass=StandsIn):
            """NumPy's takes entropy even when it is given a seed, and then overwrites it."""

            def __init__(self, seed: Any = None) -> None:
                world._seeding(self, seed, super().__init__)  # type: ignore[arg-type]

            def seed(self, seed: Any = None) -> None:
                world._seeding(self, seed, super().seed)  # type: ignore[arg-type]

        def numpy_seed(seed: Any = None) -> None:
            world._seeding(mtrand._rand, seed, mtrand._rand.seed)  # type: ignore[arg-type]

        random.Random.seed = seed  # type: ignore[method-assign]
        random.seed = random._inst.seed
        NotedState.__module__, NotedState.__qualname__ = "numpy.random", "RandomState"
        numpy_seed.__module__, numpy_seed.__qualname__ = "numpy.random", "seed"
        np.random.RandomState, np.random.seed = NotedState, numpy_seed  # type: ignore[misc]

    def _replace_clocks(self) -> None:
        """Only for the user's code: a library needs the real time for its locks and its logs."""

        def replace(name: str, fake: Callable[[Any, float], Any]) -> None:
            real = getattr(time, name)

            @wraps(real)
            def clock(*arguments: object) -> Any:
                if not pulse[DEPTH] or arguments or not self._is_own(sys._getframe(1)):
                    return real(*arguments)
                if self.clock_read_at is None:
                    self.clock_read_at = self._place()
                # A tick is from a microsecond to a millisecond, or if wild to some months.
                self._now += 10 ** self._next().uniform(-6, 7 if self._is_wild else -3)
                return fake(real, self._now)

            setattr(time, name, clock)

        for name in _CLOCKS:
            replace(name, lambda real, now: now)
            replace(f"{name}_ns", lambda real, now: int(now * 10**9))
        for name in _DATES:
            replace(name, lambda real, now: real(now))

    def _replace_first_import(self) -> None:
        """What a library draws while a method first imports it is no draw of the learner's.

        This needs the start and the end of an import, and no public hook gives both. The audit
        event marks only the start, `builtins.__import__` misses `importlib.import_module`, and a
        finder would have to stand in for every library's loader. Every import passes through here.
        """
        machinery: Any = sys.modules["_frozen_importlib"]
        real = machinery._find_and_load

        def find_and_load(name: str, *rest: object, **options: object) -> object:
            if not pulse[DEPTH] or pulse[LOADING] or name in sys.modules:
                return real(name, *rest, **options)
            before = [(shared, shared.expected, shared.mark()) for shared in self._shared]
            module = real(name, *rest, **options)
            is_own = name.partition(".")[0] in self.own_packages
            if not is_own and not is_users(getattr(module, "__dict__", {})):
                for shared, expected, rewind in before:
                    rewind()
                    shared.expected = expected  # so that a draw before the import still shows
            return module

        machinery._find_and_load = find_and_load

    def _noting_hash(self, real: Callable[[object], int]) -> Callable[[object], int]:
        @wraps(real)
        def noted(value: object) -> int:
            # A __hash__ only places its object in a set, whose order the live test varies.
            is_asked = pulse[DEPTH] and (frame := sys._getframe(1)).f_code.co_name != "__hash__"
            if is_asked and self._is_own(frame) and hashes_with_salt(value):
                self._note("calls hash() on a value whose hash depends on Python's hash seed")
            return real(value)

        return noted

    def _hear(self, event: str, details: tuple[Any, ...]) -> None:
        if event not in _EVENTS or not pulse[DEPTH] or pulse[LOADING]:
            return
        if event == "open" and not details[2] & (os.O_WRONLY | os.O_RDWR):  # its flags
            if not str(details[0]).startswith(("/dev/", "/proc/")):
                return
        elif event == "ctypes.dlsym" and details[1] in _ONLY_PRINT:
            return
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and _acts_for_its_caller(frame):
            frame = frame.f_back
        if frame is not None and self._is_own(frame):
            has_path = isinstance(details[0], str | bytes | os.PathLike)
            name = os.fsdecode(details[0]) if has_path else ""
            self._note(_EVENTS[event].format(os.path.basename(name)).strip())  # noqa: PTH119


def _acts_for_its_caller(frame: FrameType) -> bool:
    return package_with(frame.f_globals) in _PLUMBING and frame.f_code.co_name != "<module>"


@cache
def world() -> World:
    return World()
