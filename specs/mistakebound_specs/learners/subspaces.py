"""Theorem 2.1's learner on a family of sets that the certificate lists, or that a seed draws."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, count, groupby, pairwise
from math import comb
from typing import ClassVar

from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.classes.base import MAX_N
from mistakebound_specs.errors import BadInput, quoted
from mistakebound_specs.fields import Json, field, listed, typed
from mistakebound_specs.learners import needs
from mistakebound_specs.learners.definition import Definition
from mistakebound_specs.learners.families import Blocks, Family
from mistakebound_specs.learners.parity_priors import OnFamily
from mistakebound_specs.learners.weighted_halving import WeightedHalving
from mistakebound_specs.parities import blocks
from mistakebound_specs.values import Values
from mistakebound_specs.wording import plural

MAX_TO_COVER = 3 * 10**6  # blocks, over all the k-sets that a random family has to cover


@dataclass(frozen=True)
class Subspaces(Definition):
    """A family at one size. When no vector survives, the votes are 0 to 0, which is a tie."""

    family: Family
    name: str = "python:subspaces"
    own_class: ClassVar[str] = "parity"

    @property
    def defaults(self) -> Values:
        return {"tie": 0}

    @property
    def remarks(self) -> list[str]:
        least, most = min(self.family.dimensions), max(self.family.dimensions)
        sizes = f"{least:,} to " * (least < most) + plural(most, "variable")
        return [f"Family: {plural(len(self.family.sets), 'set')} of {sizes}"]

    def require_defined(self, concept_class: ConceptClass, values: Values) -> None:
        needs.parities(self.name, concept_class)
        needs.true_labels(self.name, values)
        needs.tie_rule(self.name, values)
        if self.family.n != concept_class.n:
            raise BadInput(f"{self.name} has {self.family.n} variables, but n = {concept_class.n}")

    def prior(self, concept_class: ConceptClass, values: Values) -> OnFamily:
        return OnFamily(concept_class.n, concept_class.weight, self.family)

    def start(self, concept_class: ConceptClass, values: Values) -> WeightedHalving:
        return WeightedHalving(self.prior(concept_class, values).survivors(), values["tie"])

    def to_json(self) -> Json:
        family = {
            "blocks": [_runs_text(block) for block in self.family.blocks],
            "sets": [list(s) for s in self.family.sets],
        }
        return {**super().to_json(), "definition": {"kind": "subspaces", **family}}

    @staticmethod
    def from_json(name: str, problem: Json) -> "Subspaces":
        n, definition = field(problem, "n", int), problem["definition"]
        runs = [_runs(text) for text in listed(definition, "blocks", str)]
        if not sum(len(run) for block in runs for run in block) == n <= MAX_N:
            raise BadInput("the blocks of a family must hold n variables in all")
        parts = tuple(tuple(i for run in block for i in run) for block in runs)
        if sorted(i for block in parts for i in block) != list(range(n)) or not all(parts):
            raise BadInput("the blocks of a family must partition the variables 0 to n - 1")
        sets = tuple(_read_set(s, len(parts)) for s in listed(definition, "sets", list))
        if not sets:
            raise BadInput("a family needs at least one set")
        return Subspaces(Family(parts, sets), name)


def _runs_text(block: Sequence[int]) -> str:
    """The variables 0, 1, 2 and 7 are "0-2 7"."""
    runs = ([i for _, i in run] for _, run in groupby(enumerate(block), lambda at: at[1] - at[0]))
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _runs(text: str) -> list[range]:
    runs = []
    for run in text.split(" "):
        if not (ends := re.fullmatch("([0-9]{1,7})(?:-([0-9]{1,7}))?", run)):
            raise BadInput(f'a block must list variables, such as "0-29 45", got {quoted(text)}')
        runs.append(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return runs


def _read_set(written: list[object], t: int) -> Blocks:
    s = tuple([typed(b, int, "the number of a block") for b in written])
    if any(a >= b for a, b in pairwise((-1, *s, t))):
        raise BadInput(f"a set must list blocks from 0 to {t - 1} in increasing order")
    return s


def require_drawable(name: str, values: Values) -> None:
    k, t, width, seed = (values[key] for key in ("k", "t", "width", "seed"))
    if type(width) is not int or not k <= width <= t:
        raise BadInput(f"{name} needs k <= width <= t, got {k}, {quoted(width)} and {t}")
    if type(seed) is not int or not 0 <= seed < 2**64:
        raise BadInput(f"{name} needs a whole seed from 0 to 2^64 - 1, got {quoted(seed)}")
    if k * comb(t, k) > MAX_TO_COVER:
        raise BadInput(f"{name} needs k*C(t, k) <= {MAX_TO_COVER:,}, but t = {t} and k = {k}")


@lru_cache(maxsize=1)
def random_cover(n: int, k: int, t: int, width: int, seed: int) -> Family:
    """Sets of `width` of the t blocks, drawn until every k blocks lie in one of them. A draw that
    covers nothing new is left out. After Bhattacharyya, Gadekar and Rajgopal (2015)."""
    uncovered, sets, draws = set(combinations(range(t), k)), [], count()
    while uncovered:
        s, before = _drawn(t, width, f"{seed} {next(draws)}"), len(uncovered)
        uncovered.difference_update(combinations(s, k))
        if len(uncovered) < before:
            sets.append(s)
    return Family(tuple(blocks(n, t)), tuple(sets))


def _drawn(t: int, width: int, key: str) -> Blocks:
    """A uniform choice, by Floyd's method. Unlike `random`, a hash is the same in every Python."""
    stream = hashlib.shake_128(key.encode()).digest(8 * width)
    chosen: set[int] = set()
    for i, top in enumerate(range(t - width, t)):
        b = int.from_bytes(stream[8 * i : 8 * i + 8], "big") % (top + 1)
        chosen.add(top if b in chosen else b)
    return tuple(sorted(chosen))
