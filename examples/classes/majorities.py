"""Classes as Python callables. Each concept maps a NumPy vector of n bits to a label."""

from functools import partial
from itertools import combinations


def majorities(n, k):
    """Majority votes of exactly k of the n variables: a dict from each name to its concept."""
    return {
        "maj(" + ", ".join(f"x{i + 1}" for i in voters) + ")": partial(wins, list(voters))
        for voters in combinations(range(n), k)
    }


def wins(voters, x):
    return 2 * x[voters].sum() > len(voters)


def at_least(n):
    """At least r of the n variables are set: a list, whose concepts are named c1, c2, ..."""
    return [lambda x, r=r: x.sum() >= r for r in range(n + 2)]
