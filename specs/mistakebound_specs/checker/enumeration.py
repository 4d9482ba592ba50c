"""Bounded enumerations that show that a class has no larger shattered set or mistake tree."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, reduce
from math import prod
from operator import or_, xor

from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.classes.dimensions import (
    NODE_STEPS,
    Budget,
    History,
    Members,
    has_tree,
    set_steps,
)
from mistakebound_specs.parities import from_bits, par_size

CALL_STEPS = 10  # what it costs to call a concept on the cube

# The classes whose label on x is a join of the labels on the unit vectors in x.
JOINS: dict[str, Callable[[int, int], int]] = {"parity": xor, "disjunction": or_}


def alike(vectors: Sequence[int], width: int) -> list[list[int]]:
    """The bit positions, grouped so that swapping two of a group changes none of the vectors."""
    groups = defaultdict(list)
    for i in range(width):
        groups[tuple(v >> i & 1 for v in vectors)].append(i)
    return list(groups.values())


def shape(v: int, groups: list[list[int]]) -> tuple[int, ...]:
    """Two vectors have the same shape when swaps within the groups turn one into the other."""
    return tuple(sum(v >> i & 1 for i in group) for group in groups)


class Enumeration:
    """Each answer is exact. A method that runs out of steps raises TooLarge."""

    def __init__(self, concept_class: ConceptClass, budget: Budget) -> None:
        self.cls, self.budget = concept_class, budget
        budget.spend(NODE_STEPS * concept_class.count())
        self.call_steps = 3 if concept_class.over_points else CALL_STEPS
        budget.foresee(self.call_steps * concept_class.n * concept_class.count())
        names = list(concept_class.names())
        if concept_class.kind in ("decision-list", "cube-table", "point-table"):  # names repeat
            budget.spend(self.call_steps * len(names) * concept_class.domain_size())
            names = list(concept_class.table)
        self.concepts = [concept_class.concept(name) for name in names]
        self.ones = cache(self._ones)
        # What `ones` costs at the least, to foresee a hopeless enumeration.
        self.least_for_ones = self.call_steps * min(concept_class.n, len(self.concepts))

    def _ones(self, x: int) -> Members:
        """The members that label x with 1."""
        if self.cls.kind in JOINS and x.bit_count() > 1:
            self.budget.spend(CALL_STEPS * self.cls.n + len(self.concepts) // 8)
            units = (1 << i for i in range(self.cls.n) if x >> i & 1)
            return reduce(JOINS[self.cls.kind], map(self.ones, units))
        self.budget.spend(self.call_steps * len(self.concepts))
        return from_bits("".join([str(concept(x)) for concept in self.concepts]))

    def has_tree(self, depth: int) -> bool:
        return has_tree(len(self.concepts), depth, self.ones, self.examples_after, self.budget)

    def examples_after(self, history: History) -> Sequence[int]:
        """Every example or, where variables may be renamed, one of each shape."""
        if not self.cls.symmetric:
            return range(self.cls.domain_size())
        groups = alike(history, self.cls.n)
        shapes = prod(len(group) + 1 for group in groups)
        self.budget.spend(CALL_STEPS * self.cls.n + shapes)
        self.budget.foresee(shapes * self.least_for_ones)
        examples = [0]
        for group in groups:
            prefixes = [sum(1 << i for i in group[:count]) for count in range(len(group) + 1)]
            examples = [x | prefix for x in examples for prefix in prefixes]
        return examples

    def shatters(self, size: int) -> bool:
        self.budget.spend(CALL_STEPS * self.cls.domain_size())
        self.budget.foresee(self.cls.domain_size() * self.least_for_ones)
        domain = list(range(self.cls.domain_size()))

        def extends(chosen: History, parts: list[Members], candidates: list[int]) -> bool:
            """`parts` holds the members that give each labelling of the chosen examples."""
            if len(chosen) == size:
                return True
            least = 2 ** (size - len(chosen) - 1)  # one member for each labelling of the rest
            for V in sorted(parts, key=int.bit_count):
                self.budget.spend(CALL_STEPS + len(candidates) * set_steps(V))
                most = V.bit_count() - least
                candidates = [
                    x for x in candidates if least <= (V & self.ones(x)).bit_count() <= most
                ]
            while candidates:
                x, *candidates = candidates
                finer = [side for V in parts for side in (V & self.ones(x), V & ~self.ones(x))]
                if extends((*chosen, x), finer, candidates):
                    return True
                if self.cls.symmetric:  # what failed with x fails with any x of its shape
                    self.budget.spend(CALL_STEPS * self.cls.n * len(candidates))
                    groups = alike(chosen, self.cls.n)
                    failed = shape(x, groups)
                    candidates = [z for z in candidates if shape(z, groups) != failed]
            return False

        everyone = 2 ** len(self.concepts) - 1
        return extends((), [everyone], domain[:size] if self.cls.homogeneous else domain)


def has_cover(concept_class: ConceptClass, d: int, budget: Budget) -> bool:
    """Whether parities or disjunctions shatter some d examples.

    Write the examples as the rows of a matrix with n columns. They are shattered exactly when
    every d-bit vector is the join (XOR, or OR) of at most k columns.
    """
    n, k = concept_class.n, concept_class.weight
    join = JOINS[concept_class.kind]

    def extends(added: History, joins: list[set[int]], candidates: list[int]) -> bool:
        """The columns are the unit vectors and `added`. joins[j] has the joins of at most j."""
        used = d + len(added)
        if (uncovered := 2**d - len(joins[k])) == 0 or used == n:
            return not uncovered
        budget.spend(NODE_STEPS + len(candidates) * (CALL_STEPS + len(joins[k - 1]) // 2))
        gain = {c: len({join(c, v) for v in joins[k - 1]} - joins[k]) for c in candidates}
        candidates = sorted(candidates, key=lambda c: -gain[c])
        # Sets with one future column cover its gain. A set with more covers at most one vector.
        others = par_size(n, k) - par_size(used, k) - (n - used) * par_size(used, k - 1)
        groups = alike(added, d)
        shape_of = cache(lambda c: shape(c, groups))
        while candidates and sum(gain[c] for c in candidates[: n - used]) + others >= uncovered:
            c, *candidates = candidates
            budget.spend(CALL_STEPS * (k + len(candidates)) + len(joins[k]))
            more = [joins[j] | {join(c, v) for v in joins[j - 1]} for j in range(1, k + 1)]
            if extends((*added, c), [{0}, *more], candidates):
                return True
            # Swapping equal rows, what failed with c fails with any column of its shape.
            candidates = [z for z in candidates if shape_of(z) != shape_of(c)]
        return False

    if d > n:
        return False
    budget.spend(k * 2**d)
    joins = [{v for v in range(2**d) if v.bit_count() <= j} for j in range(k + 1)]
    return extends((), joins, [v for v in range(2**d) if v.bit_count() > 1])
