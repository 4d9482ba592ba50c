"""What a learner's code can reach outside its object, and whether any of that has changed.

The walk starts at the factory and follows the user's code: classes, globals, closures, defaults
and caches. In a library it reads only the attributes that this code names.
"""

import builtins
import gc
import hashlib
import itertools
import logging
import sys
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from mistakebound.programs.freezing import OTHER, Freezer, Frozen, class_attributes, packed
from mistakebound.runtime.references import (
    instructions,
    is_users,
    modules_imported_by,
    names_in_code,
    package_of,
    package_with,
)
from mistakebound.runtime.shipping import CACHE

_ADAPTED_LIBRARIES = {"numpy", "sklearn", "river", "mistakebound", *sys.stdlib_module_names}
_BYTES_LIKE_A_VALUE = 64  # comparing this many takes about as long as looking at one variable
_CALENDARS, DATES = {"datetime", "time", "pandas"}, {"now", "utcnow", "today", "strftime"}
_SYSTEM = {"getpid", "get_ident", "getrusage", "getrefcount", "get_objects", "clock_gettime"}
_PAST_A_SLICE = {"base", "as_strided", "ctypes", "__array_interface__"}
_COUNTERS = (int, float, itertools.count)
_DEFINITIONS = (type, FunctionType, ModuleType)
_BOOKKEEPING = {*vars(ModuleType("")), "__builtins__", "__file__"}
_BOOKKEEPING |= {"__cached__", "__path__", "__annotations__", "__warningregistry__"}


class _Finder(Freezer):
    """Freezes classes, functions and modules as their names, and notes each that it meets."""

    def __init__(self, *, bases: bool = False) -> None:
        super().__init__(set_order=False, bases=bases)
        self.met: dict[int, Any] = {}
        self.has_compiled_coins = False

    def refer(self, value: Any, identity: Hashable = None) -> Frozen:
        self.met.setdefault(id(value), value)
        return OTHER, str(getattr(value, "__qualname__", None) or getattr(value, "__name__", ""))

    def _definition(self, defined: Any) -> Frozen:
        return self.refer(defined)

    def _wrapper(self, wrapper: object, wrapped: object) -> Frozen:
        del self.memo[id(wrapper)]
        if not isinstance(wrapper, CACHE) and isinstance(wrapped, FunctionType):
            self.has_compiled_coins |= "random" in names_in_code(wrapped.__code__)
        return OTHER, self.refer(wrapper), self._any(wrapped)

    def _logger(self, logger: logging.Logger) -> Frozen:
        kept = [h for h in logger.handlers if not isinstance(h, logging.StreamHandler)]
        fields = [{n: v for n, v in vars(h).items() if n != "lock"} for h in kept]
        return OTHER, self._once(logger, super()._logger), [self._dict(f) for f in fields]


@dataclass
class _Space:
    """Variables that lie together, such as a module's globals."""

    phrase: str  # with {} for a variable's name
    read: Callable[[], Mapping[str, object]]
    is_own: bool  # the user's, so what the code names here has to be readable
    used: set[str] | None = None  # the names that the code uses, if not all


class Surroundings:
    def __init__(self, factory: object) -> None:
        self._finder = finder = _Finder()
        finder.freeze(factory)
        # An installed learner's package is followed like the user's own code.
        self.own_packages = {package_of(d) for d in self.definitions} - _ADAPTED_LIBRARIES
        self.functions: list[FunctionType] = []  # the user's
        self.names: set[str] = set()  # all that they may look up
        self.pinned: list[object] = []
        self.unreadable: str | None = None  # completes "The learner ..."
        self.variables: list[str] = []  # the user's globals and class attributes that hold data
        self._spaces: dict[Hashable, _Space] = {
            "factory": _Space("the factory that builds it", lambda: {"": factory}, True)
        }
        self._values: dict[tuple[Hashable, str], bytes] = {}
        self._walk()
        self.pinned += finder.met.values()
        self.has_compiled_coins = finder.has_compiled_coins  # numba has a generator of its own
        self._before: dict[Hashable, dict[str, tuple[object, bytes | None]]] = {}
        self.size = 0  # about how many values `change` reads

    @property
    def definitions(self) -> list[Any]:
        return [d for d in self._finder.met.values() if isinstance(d, _DEFINITIONS)]

    def digest(self) -> str:
        """Of the user's code and values, as they are in memory."""
        own = [
            (self._spaces[s].phrase, n, v)
            for (s, n), v in self._values.items()
            if self._spaces[s].is_own
        ]
        return hashlib.sha256(packed(sorted(own))).hexdigest()

    def may_depend_on_salt(self) -> bool:
        """Whether the hash seed or an address could easily matter, so one other seed is too few."""
        steps = [step for f in self.functions for step in instructions(f.__code__)]
        constants = {type(step.argval) for step in steps if step.opname == "LOAD_CONST"}
        has_sets = bool(
            {"set", "frozenset", "keys"} & self.names
            or frozenset in constants
            or any(step.opname in ("BUILD_SET", "SET_ADD") for step in steps)
        )
        has_text = str in constants or {"str", "chr"} & self.names or self.variables
        is_asked = {"id", "hash"} & self.names
        return bool(self._finder.has_met_salt or is_asked or (has_sets and has_text))

    @property
    def reaches_bases(self) -> bool:
        """Whether its code can get at the rest of an array that it holds a slice of. If not, that
        rest is left out of its state: it is often an old window, or memory that was never set."""
        return not self.names.isdisjoint(_PAST_A_SLICE)

    def asks_the_system(self) -> str | None:
        """The name of a call, in C and so out of the world's reach, whose answer keeps changing."""
        has_dates = {*map(package_of, self.definitions)} & _CALENDARS or "datetime64" in self.names
        return min(self.names & (_SYSTEM | DATES if has_dates else _SYSTEM), default=None)

    def _is_own(self, space: Mapping[str, Any]) -> bool:
        return is_users(space) or package_with(space) in self.own_packages

    def _walk(self) -> None:
        """Reading a variable can meet more code, which names more variables."""
        followed, size = 0, (-1, -1)
        while size != (size := (len(self._values), len(self._finder.met))):
            for defined in list(self._finder.met.values())[followed:]:
                followed += 1
                self._follow(defined)
            for module in [d for d in self.definitions if isinstance(d, ModuleType)]:
                named = [vars(module)[name] for name in sorted(vars(module).keys() & self.names)]
                self._finder.freeze([part for part in named if isinstance(part, _DEFINITIONS)])
            for key, space in list(self._spaces.items()):
                for name, value in space.read().items():
                    is_used = space.used is None or name in space.used
                    if is_used and (key, name) not in self._values:
                        self._values[key, name] = self._first_look(space, name, value)

    def _first_look(self, space: _Space, name: str, value: object) -> bytes:
        finder = self._finder
        frozen = _packed_or_deep(finder, value)
        self.pinned += [held for _, held in finder.memo.values()]
        if space.is_own and finder.opaque:
            kind = type(finder.opaque[0]).__name__
            self.unreadable = f"uses {space.phrase.format(name)}, a {kind} that cannot be read"
        is_code = id(value) in finder.met or name == "__class__"
        if space.is_own and "{}" in space.phrase and not is_code:
            self.variables.append(space.phrase.format(name))
        return frozen

    def _follow(self, defined: Any) -> None:
        if isinstance(defined, ModuleType):
            self._add_module(vars(defined), self.names)
        elif isinstance(defined, CACHE):
            read = partial(_mutable_entries, defined, self.names)
            self._spaces[id(defined)] = _Space(f"the cache of {defined.__qualname__}", read, True)
        elif isinstance(defined, type):
            home = sys.modules.get(defined.__module__)
            phrase = f"the class attribute {defined.__name__}.{{}}"
            if home is None or self._is_own(vars(home)):
                self._spaces[id(defined)] = _Space(phrase, partial(class_attributes, defined), True)
                self._finder.freeze((defined.__bases__, type(defined)))
            else:
                self._add_library(phrase, vars(defined), id(defined))
                self._add_module(vars(home), set())
        elif isinstance(defined, FunctionType):
            self._follow_function(defined)

    def _follow_function(self, f: FunctionType) -> None:
        if str(f.__globals__.get("__name__")).startswith("mistakebound."):
            return
        is_own = self._is_own(f.__globals__)
        cells = dict(zip(f.__code__.co_freevars, f.__closure__ or (), strict=True))
        held = {
            "the enclosing variable {}": lambda: cells,
            f"the attribute {f.__name__}.{{}}": lambda: vars(f),
            f"a default argument of {f.__name__}": lambda: {
                "": f.__defaults__,
                "*": f.__kwdefaults__,
            },
        }
        self._spaces |= {
            (id(f), phrase): _Space(phrase, read, is_own) for phrase, read in held.items()
        }
        if "decimal" in sys.modules and "getcontext" in f.__code__.co_names:
            self._spaces["decimal"] = _Space("the context of decimal", _decimal_context, False)
        if not is_own:
            self._add_module(f.__globals__, set())
        else:
            self.functions.append(f)
            self.names |= names_in_code(f.__code__)
            self._spaces[id(f)] = _Space(
                f"the code of {f.__qualname__}", lambda: {"": f.__code__}, True
            )
            by_text = {"globals", "eval", "exec"} & names_in_code(f.__code__)
            loaded = names_in_code(f.__code__, "" if by_text else "LOAD_GLOBAL")
            self._add_module(f.__globals__, set(loaded))
            self._add_module(vars(builtins), self.names)
            self._finder.freeze(modules_imported_by(f))

    def _add_module(self, space: dict[str, Any], used: set[str]) -> None:
        if not self._is_own(space):
            self._add_library(f"{space.get('__name__')}.{{}}", space, id(space))
            return
        new = _Space("the global {}", partial(_variables, space), True, used)
        known = self._spaces.setdefault(id(space), new)
        if known.used is not self.names:  # which goes on growing, and takes in any other
            known.used = used if used is self.names else used | (known.used or set())

    def _add_library(self, phrase: str, space: Mapping[str, Any], key: Hashable) -> None:
        """Libraries load their parts and fill caches on first use, so only named data counts,
        and anything that may be a count of steps."""
        package = str(space.get("__name__", space.get("__module__"))).partition(".")[0]
        is_known = package in _ADAPTED_LIBRARIES
        counters = set() if is_known else {n for n, v in space.items() if type(v) in _COUNTERS}

        def read() -> dict[str, object]:
            named = ((name, space[name]) for name in space.keys() & (self.names | counters))
            return {name: value for name, value in sorted(named) if _is_data(name, value)}

        if not package.startswith("mistakebound"):
            self._spaces.setdefault(key, _Space(phrase, read, False))

    def remember(self) -> None:
        """From now on, `change` compares with this moment."""
        self._freezer, self.size = _Finder(bases=self.reaches_bases), 0
        for key, space in self._spaces.items():
            before = self._before[key] = {}
            for name, value in space.read().items():
                frozen = _packed_or_deep(self._freezer, value)
                before[name] = value, frozen if self._freezer.memo else None  # else it is immutable
                self.size += 1 + bool(self._freezer.memo) * len(frozen) // _BYTES_LIKE_A_VALUE

    def change(self) -> tuple[str, bool] | None:
        """A variable that differs, and whether it holds a random generator."""
        freezer = self._freezer
        for key, space in self._spaces.items():
            before, now = self._before[key], space.read()
            if come_or_gone := before.keys() ^ now.keys():
                return space.phrase.format(next(iter(come_or_gone))), False
            for name, (old, frozen) in before.items():
                if frozen is None and now[name] is old:
                    continue
                if (frozen or _packed_or_deep(freezer, old)) != _packed_or_deep(freezer, now[name]):
                    return space.phrase.format(name), freezer.has_generator
                # Code is frozen as its name, which another function may have too.
                if callable(old) and now[name] is not old and now[name] != old:
                    return space.phrase.format(name), False
        return None


def _packed_or_deep(freezer: Freezer, value: object) -> bytes:
    try:
        return packed(freezer.freeze(value))
    except (RecursionError, ValueError):
        freezer.opaque.append(value)
        return b"too deep"


def _variables(space: dict[str, Any]) -> dict[str, object]:
    return {name: value for name, value in space.items() if name not in _BOOKKEEPING}


def _decimal_context() -> dict[str, object]:
    context = sys.modules["decimal"].getcontext()
    return {"": (context.prec, context.rounding)}


def _is_data(name: str, value: object) -> bool:
    is_code = callable(value) or isinstance(value, ModuleType) or hasattr(type(value), "__get__")
    return not is_code and not name.endswith("__") and value is not sys.modules


def _mutable_entries(cached: Any, names: set[str]) -> dict[str, object]:
    """A cache of immutable answers to immutable questions changes nothing. Any other may."""
    # functools has no way to read a cache, so this asks what it refers to. The last dict is its
    # table. An unbounded one has the answers in there, and a bounded one in links before it.
    held = [part for part in gc.get_referents(cached) if part is not vars(cached)]
    place = max(i for i, part in enumerate(held) if type(part) is dict)
    answers = held[place].values() if cached.cache_parameters()["maxsize"] is None else held[:place]
    freezer, found = _Finder(), list[object]()
    for part in (*held[place], *answers):
        _packed_or_deep(freezer, part)
        found += [part] * any(type(v) is not object for _, v in freezer.memo.values())
    return {"": (found, tuple(cached.cache_info()) if "cache_info" in names else ())}
