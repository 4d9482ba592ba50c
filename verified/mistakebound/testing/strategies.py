"""Hypothesis strategies for targets and examples, which never list a large class."""

import random
from collections.abc import Callable

from hypothesis import strategies as st

from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.parities import to_bits

_WIDEST_DRAWN = 256  # wider examples come from a seed, or Hypothesis's buffer would overflow

seeds = st.integers(0, 1023)  # few, since every step of shrinking one replays a whole game


def targets(concept_class: ConceptClass) -> st.SearchStrategy[str]:
    """The names of members. Those with no variable and with k of them are drawn often."""
    n, k = concept_class.n, concept_class.weight
    index = st.integers(0, n - 1)
    variables = (st.sampled_from([0, k]) | st.integers(0, k)).flatmap(
        lambda size: st.lists(index, min_size=size, max_size=size, unique=True)
    )
    literal = st.builds("{}x{}".format, st.sampled_from(["", "~"]), st.integers(1, n))
    rules = st.lists(st.builds("{} -> {}, ".format, literal, st.integers(0, 1)), max_size=k)
    by_kind: dict[str, Callable[[], st.SearchStrategy[str]]] = {
        "parity": lambda: variables.map(lambda chosen: to_bits(sum(1 << i for i in chosen), n)),
        "disjunction": lambda: variables.map(
            lambda chosen: " | ".join(f"x{i + 1}" for i in sorted(chosen)) or "false"
        ),
        "conjunction": lambda: st.lists(literal, max_size=n, unique=True).map(
            lambda literals: " & ".join(literals) or "true"
        ),
        "decision-list": lambda: st.builds(
            lambda written, default: f"{''.join(written)}else {default}", rules, st.integers(0, 1)
        ),
        "interval": lambda: (
            st.just("empty") | st.tuples(index, index).map(lambda ends: str(sorted(ends)))
        ),
    }
    return by_kind.get(concept_class.kind, lambda: st.sampled_from(list(concept_class.names())))()


def examples(concept_class: ConceptClass) -> st.SearchStrategy[int]:
    n = concept_class.n
    if concept_class.over_points:
        return st.integers(0, n - 1)
    if n > _WIDEST_DRAWN:
        return seeds.map(lambda seed: random.Random(seed).getrandbits(n))
    # Drawn integers are mostly small, and would seldom reach the high words.
    size = (n + 7) // 8
    return st.binary(min_size=size, max_size=size).map(lambda b: int.from_bytes(b) % (1 << n))


def sparse_examples(concept_class: ConceptClass) -> st.SearchStrategy[int]:
    if concept_class.over_points:
        return examples(concept_class)
    ones = st.sets(st.integers(0, concept_class.n - 1), max_size=3)
    return ones.map(lambda chosen: sum(1 << i for i in chosen))
