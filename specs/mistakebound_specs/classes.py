"""Concept classes. A concept has a name, and its name says what it computes.

An example is an int: a vector of {0,1}^n with bit i as variable x(i+1), or the index of a point.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations, product
from math import perm
from typing import ClassVar

from mistakebound_specs.errors import BadInput, quoted
from mistakebound_specs.game import Concept
from mistakebound_specs.parities import dot, from_bits, par, par_size, to_bits

MAX_N = 2**20
MAX_K = 4096
MAX_TABLE_CELLS = 2**25


@dataclass(frozen=True)
class ConceptClass(ABC):
    n: int
    k: int | None = None

    kind: ClassVar[str]
    has_k: ClassVar[bool] = False
    over_points: ClassVar[bool] = False  # n points, rather than the cube {0,1}^n
    symmetric: ClassVar[bool] = False  # whether renaming the variables leaves the class unchanged
    homogeneous: ClassVar[bool] = False  # whether any d points get the labellings of the first d

    def __post_init__(self) -> None:
        if not 1 <= self.n <= MAX_N:
            raise BadInput(f"n must be between 1 and {MAX_N}, got {quoted(self.n)}")
        if self.has_k and self.k is None:
            raise BadInput(f"the class {self.name} needs k")
        if self.has_k and not 1 <= self.weight <= min(self.n, MAX_K):
            most = f"n = {self.n}" if self.n <= MAX_K else MAX_K
            raise BadInput(f"k must be between 1 and {most}, got {quoted(self.k)}")
        if self.k is not None and self.k < 1:
            raise BadInput(f"k must be at least 1, got {quoted(self.k)}")

    @abstractmethod
    def names(self) -> Iterator[str]:
        """The name of every member. Two names may mean the same function."""

    @abstractmethod
    def count(self) -> int:
        """The number of names."""

    @abstractmethod
    def parse(self, name: str) -> Concept | None:
        """The member with this name, if there is one."""

    @property
    def name(self) -> str:
        return self.kind

    @property
    def weight(self) -> int:
        """k, for the classes that have one."""
        return self.k or 0

    def concept(self, name: str) -> Concept:
        if (concept := self.parse(name)) is None:
            raise BadInput(f"{quoted(name)} is not a member of the class {self.name}")
        return concept

    def domain_size(self) -> int:
        return self.n if self.over_points else 1 << self.n

    def size(self) -> int:
        """The number of different functions in the class."""
        return self.count()

    def show(self, x: int) -> int | str:
        """An example as it is written: a point's index, or a string of bits."""
        return x if self.over_points else to_bits(x, self.n)

    def read(self, written: object) -> int:
        if self.over_points and type(written) is int and 0 <= written < self.n:
            return written
        if not self.over_points and isinstance(written, str) and _is_bits(written, self.n):
            return from_bits(written)
        raise BadInput(f"{quoted(written)} is not an example for {self.name} at n = {self.n}")

    def is_listable(self) -> bool:
        examples = self.domain_size()
        return examples <= MAX_TABLE_CELLS and examples * self.count() <= MAX_TABLE_CELLS

    def require_listable(self) -> None:
        if not self.is_listable():
            raise BadInput(
                f"the class {self.name} at n = {self.n} is too large to list: "
                f"the limit is {MAX_TABLE_CELLS:,} concepts times examples"
            )

    @cached_property
    def table(self) -> dict[str, int]:
        """The truth table of each different member: bit x is its label on the example x."""
        self.require_listable()
        rows: dict[str, str] = {}
        for name in self.names():
            labels = map(self.concept(name), range(self.domain_size()))
            rows.setdefault("".join(map(str, labels)), name)
        return {name: from_bits(row) for row, name in rows.items()}

    def _literals(self, written: list[str]) -> list[tuple[int, int]] | None:
        """["x3", "~x1"] as [(2, 1), (0, 0)]: each variable's index and the value it asks for."""
        found = [re.fullmatch(r"(~?)x([1-9][0-9]{0,8})", literal) for literal in written]
        literals = [(int(m[2]) - 1, int(not m[1])) for m in found if m and int(m[2]) <= self.n]
        return literals if len(literals) == len(written) else None


def _is_bits(text: str, n: int) -> bool:
    return len(text) == n and set(text) <= {"0", "1"}


def _literal(i: int, value: int) -> str:
    return f"x{i + 1}" if value else f"~x{i + 1}"


class Parities(ConceptClass):
    """PAR(k). A name is a string of bits, such as 0110."""

    kind, has_k, symmetric = "parity", True, True

    def names(self) -> Iterator[str]:
        return (to_bits(f, self.n) for f in par(self.n, self.weight))

    def count(self) -> int:
        return par_size(self.n, self.weight)

    def parse(self, name: str) -> Concept | None:
        if not _is_bits(name, self.n) or name.count("1") > self.weight:
            return None
        f = from_bits(name)
        return lambda x: dot(f, x)


class Disjunctions(ConceptClass):
    """Monotone disjunctions of at most k variables, such as "x1 | x3", and "false"."""

    kind, has_k, symmetric = "disjunction", True, True

    def names(self) -> Iterator[str]:
        for size in range(self.weight + 1):
            for variables in combinations(range(self.n), size):
                yield " | ".join(_literal(i, 1) for i in variables) or "false"

    def count(self) -> int:
        return par_size(self.n, self.weight)

    def parse(self, name: str) -> Concept | None:
        literals = self._literals([] if name == "false" else name.split(" | ", self.weight))
        if literals is None or len(literals) > self.weight or "~" in name:
            return None
        return lambda x: int(any(x >> i & 1 for i, _ in literals))


class Conjunctions(ConceptClass):
    """Conjunctions of any literals, such as "x1 & ~x3", with "true" and "false"."""

    kind, symmetric = "conjunction", True

    def names(self) -> Iterator[str]:
        yield "false"
        for values in product((None, 1, 0), repeat=self.n):
            literals = [_literal(i, value) for i, value in enumerate(values) if value is not None]
            yield " & ".join(literals) or "true"

    def count(self) -> int:
        return int(3**self.n) + 1

    def parse(self, name: str) -> Concept | None:
        written = name.split(" & ", 2 * self.n)  # a name that is any longer only repeats itself
        literals = self._literals({"true": [], "false": ["x1", "~x1"]}.get(name, written))
        if literals is None:
            return None
        return lambda x: int(all(x >> i & 1 == value for i, value in literals))


class DecisionLists(ConceptClass):
    """At most k rules and a default, such as "x1 -> 1, ~x2 -> 0, else 1"."""

    kind, has_k, symmetric = "decision-list", True, True

    def names(self) -> Iterator[str]:
        # A second rule on one variable never fires or acts as the default, so none is listed.
        for length in range(self.weight + 1):
            for variables in permutations(range(self.n), length):
                for *bits, default in product((1, 0), repeat=2 * length + 1):
                    rules = zip(variables, bits[:length], bits[length:], strict=True)
                    written = [f"{_literal(i, value)} -> {y}" for i, value, y in rules]
                    yield ", ".join([*written, f"else {default}"])

    def count(self) -> int:
        return sum(perm(self.n, length) << (2 * length + 1) for length in range(self.weight + 1))

    def size(self) -> int:
        return len(self.table)

    def parse(self, name: str) -> Concept | None:
        if not re.fullmatch(rf"(~?x[0-9]+ -> [01], ){{0,{self.weight}}}else [01]", name):
            return None
        literals = self._literals(re.findall(r"~?x[0-9]+", name))
        if literals is None:
            return None
        rules = list(zip(literals, map(int, re.findall(r"-> ([01])", name)), strict=True))
        return lambda x: next((y for (i, value), y in rules if x >> i & 1 == value), int(name[-1]))


class Experts(ConceptClass):
    """One of the n coordinates, such as "x3"."""

    kind, symmetric = "expert", True

    def names(self) -> Iterator[str]:
        return (_literal(i, 1) for i in range(self.n))

    def count(self) -> int:
        return self.n

    def parse(self, name: str) -> Concept | None:
        literals = self._literals([name])
        if literals is None or "~" in name:
            return None
        [(i, _)] = literals
        return lambda x: x >> i & 1


class Thresholds(ConceptClass):
    """From "x >= 0", which holds every point, to "x >= n", which holds none."""

    kind, over_points, homogeneous = "threshold", True, True

    def names(self) -> Iterator[str]:
        return (f"x >= {a}" for a in range(self.n + 1))

    def count(self) -> int:
        return self.n + 1

    def parse(self, name: str) -> Concept | None:
        found = re.fullmatch(r"x >= ([0-9]{1,9})", name)
        if not found or (a := int(found[1])) > self.n:
            return None
        return lambda x: int(x >= a)


class Intervals(ConceptClass):
    """Runs of points, such as "[2, 4]", and "empty"."""

    kind, over_points, homogeneous = "interval", True, True

    def names(self) -> Iterator[str]:
        yield "empty"
        yield from (f"[{a}, {b}]" for a in range(self.n) for b in range(a, self.n))

    def count(self) -> int:
        return 1 + self.n * (self.n + 1) // 2

    def parse(self, name: str) -> Concept | None:
        if name == "empty":
            return lambda x: 0
        found = re.fullmatch(r"\[([0-9]{1,9}), ([0-9]{1,9})\]", name)
        if not found or not (a := int(found[1])) <= (b := int(found[2])) < self.n:
            return None
        return lambda x: int(a <= x <= b)


class Singletons(ConceptClass):
    """One point, such as "{3}"."""

    kind, over_points, homogeneous = "singleton", True, True

    def names(self) -> Iterator[str]:
        return (f"{{{a}}}" for a in range(self.n))

    def count(self) -> int:
        return self.n

    def parse(self, name: str) -> Concept | None:
        found = re.fullmatch(r"\{([0-9]{1,9})\}", name)
        if not found or (a := int(found[1])) >= self.n:
            return None
        return lambda x: int(x == a)


BUILT_IN_CLASSES: dict[str, type[ConceptClass]] = {
    concept_class.kind: concept_class
    for concept_class in (
        *(Parities, Disjunctions, Conjunctions, DecisionLists, Experts),
        *(Thresholds, Intervals, Singletons),
    )
}


@dataclass(frozen=True)
class CubeTable(ConceptClass):
    """A user's class on {0,1}^n: pairs of a name and its labels, one character for each example."""

    kind = "cube-table"
    title: str = "table"
    rows: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.rows or len(self._row_of) != len(self.rows):
            raise BadInput(f"the class {self.title} needs concepts with different names")
        if not all(_is_bits(row, self.domain_size()) for _, row in self.rows):
            raise BadInput(f"the class {self.title} needs a label, 0 or 1, for every example")

    @cached_property
    def _row_of(self) -> dict[str, str]:
        return dict(self.rows)

    @property
    def name(self) -> str:
        return self.title

    def names(self) -> Iterator[str]:
        return iter(self._row_of)

    def count(self) -> int:
        return len(self.rows)

    def size(self) -> int:
        return len(set(self._row_of.values()))

    def parse(self, name: str) -> Concept | None:
        if (row := self._row_of.get(name)) is None:
            return None
        return lambda x: int(row[x])


class PointTable(CubeTable):
    """A user's class on n points."""

    kind, over_points = "point-table", True
