"""`dimension` beside the plain definitions, and the time that its certificates take to recheck."""

from fractions import Fraction
from functools import cache

from _measuring import figure, label, say, show, timed

from mistakebound.classes.dimension import dimension
from mistakebound_specs.checker import check
from mistakebound_specs.classes import BUILT_IN_CLASSES, ConceptClass, dimensions

# The plain definitions finish within seconds only on the small classes.
SMALL = [("parity", 5, 2), ("interval", 16, None), ("conjunction", 4, None)]
LARGE = [("parity", 16, 2), ("parity", 13, 3), ("disjunction", 32, 2), ("interval", 100, None)]
# For each class, about the largest size at which the plain recursion ends within ten seconds.
GAMES = [
    ("expert", 7, None, 2),
    ("threshold", 22, None, 1),
    ("singleton", 10, None, 1),
    ("interval", 10, None, 1),
    ("interval", 14, None, 0),
    ("disjunction", 4, 2, 1),
    ("parity", 6, 2, 0),
]


def by_definition(concept_class: ConceptClass) -> tuple[int, int]:
    members, size = frozenset(concept_class.table.values()), concept_class.domain_size()
    return dimensions.vc(members, size), dimensions.littlestone(members, size)


def by_recursion(concept_class: ConceptClass, m: int, *, randomised: bool) -> Fraction | int:
    """The game's value, memoised on each concept's lives, with no symmetry and no cut-off."""
    table = list(concept_class.table.values())
    columns = {tuple(row >> x & 1 for row in table) for x in range(concept_class.domain_size())}

    @cache
    def value(lives: tuple[int, ...]) -> Fraction | int:
        best: Fraction | int = 0
        for column in columns:
            pairs = list(zip(lives, column, strict=True))
            after = [tuple([life and life - (z != y) for life, z in pairs]) for y in (0, 1)]
            onward = [value(a) for a in after if any(a) and a != lives]
            if len(onward) == 2 and randomised:
                best = max(best, Fraction(1 + sum(onward), 2))
            elif onward:
                best = max(best, 1 + min(onward))
        return best

    return value((m + 1,) * len(table))


def gain(name: str, n: int, k: int | None) -> float:
    result, ours = timed(dimension, name, n=n, k=k)
    expected, plain = timed(by_definition, BUILT_IN_CLASSES[name](n, k))
    assert expected == (result.vc, result.littlestone)
    return plain / ours


def large_row(name: str, n: int, k: int | None) -> list[object]:
    result, seconds = timed(dimension, name, n=n, k=k)
    _, recheck = timed(check, result.certificate())
    return [label(name, n, k), result.vc, result.littlestone, seconds, recheck]


def game_row(name: str, n: int, k: int | None, m: int) -> list[object]:
    concept_class = BUILT_IN_CLASSES[name](n, k)

    def compared(*, randomised: bool):
        expected, plain = timed(by_recursion, concept_class, m, randomised=randomised)
        result, ours = timed(dimension, concept_class, m=m, randomised=randomised)
        assert expected == (result.randomised if randomised else result.littlestone)
        return result, plain / ours

    deterministic = compared(randomised=False)[1] if m else ""  # m = 0 is the plain dimension
    result, randomised = compared(randomised=True)
    return [label(name, n, k), m, deterministic, randomised, timed(check, result.certificate())[1]]


def run() -> None:
    check(dimension("interval", n=4, m=1, randomised=True).certificate())  # import everything
    gains = [gain(*case) for case in SMALL]
    say(
        f"On {len(SMALL)} small classes it is {figure(min(gains))} to {figure(max(gains))} "
        "times as fast as the plain definitions."
    )
    show(
        ("Class", "VC", "Littlestone", "`dimension`, s", "`recheck`, s"),
        (large_row(*case) for case in LARGE),
    )
    kinds = "Deterministic: times as fast", "Randomised: times as fast"
    show(("Class", "m", *kinds, "`recheck` of that, s"), (game_row(*case) for case in GAMES))
