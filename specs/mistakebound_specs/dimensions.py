"""The VC and Littlestone dimensions of a set of truth tables, straight from their definitions."""

from functools import cache
from itertools import combinations

VersionSpace = frozenset[int]  # truth tables: bit x of one is its label on the example x


def restrict(V: VersionSpace, x: int, y: int) -> VersionSpace:
    return frozenset(h for h in V if h >> x & 1 == y)


def vc(V: VersionSpace, domain_size: int) -> int:
    """The size of a largest set of examples that V labels in every possible way."""
    d = 0
    while len(V) >= 2 ** (d + 1) and any(
        len({tuple(h >> x & 1 for x in points) for h in V}) == 2 ** (d + 1)
        for points in combinations(range(domain_size), d + 1)
    ):
        d += 1
    return d


def littlestone(V: VersionSpace, domain_size: int) -> int:
    """The depth of a deepest complete mistake tree for V, and -1 if V is empty."""

    @cache
    def has_tree(V: VersionSpace, depth: int) -> bool:
        if len(V) < 2**depth:  # its leaves are different members of V
            return False
        splits = ((restrict(V, x, 0), restrict(V, x, 1)) for x in range(domain_size))
        return depth == 0 or any(
            has_tree(min(sides, key=len), depth - 1) and has_tree(max(sides, key=len), depth - 1)
            for sides in splits
        )

    d = -1
    while has_tree(V, d + 1):
        d += 1
    return d
