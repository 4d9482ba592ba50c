"""The dimensions of a class as text: the evidence, then what it shows."""

from mistakebound.classes.result import DimensionResult, Shattered
from mistakebound.results.text import interval_text, table
from mistakebound_specs.classes import ConceptClass, CubeTable
from mistakebound_specs.errors import printable
from mistakebound_specs.game import Game, Loss
from mistakebound_specs.wording import game_text, plural

_DEEPEST_SHOWN = 3
_WIDEST_SHOWN = 24


def describe_dimension(result: DimensionResult) -> str:
    concept_class, tree = result.concept_class, result.mistake_tree
    is_narrow = concept_class.over_points or concept_class.n <= _WIDEST_SHOWN
    examples = ", ".join(str(concept_class.show(x)) for x in result.shattered_set.examples)
    if not is_narrow:
        examples = plural(result.shattered_set.depth, "example")
    evidence = [f"Shattered set: {examples or 'empty'}", f"Mistake tree: depth {tree.depth}"]
    if tree.depth > _DEEPEST_SHOWN or not is_narrow:
        evidence.append("--json and --out hold both in full, with a concept for every labelling.")
    elif tree.depth > 0:
        evidence += ["", _paths(tree, concept_class)]
    counting = {result.size.bit_length() - 1: "the counting bound"}
    by_tree = {result.tree_upper: "the Littlestone dimension"}
    conclusions = [
        _value("VC", result.vc_interval, by_tree | counting),
        _value("Littlestone", result.noiseless_interval, counting),
    ]
    for sort, game in (
        ("deterministic", result.with_wrong_labels),
        ("randomised", result.with_coins),
    ):
        if game is not None:
            conclusions.append(_guarantee(sort, game.interval, result.m))
    conclusions += (printable(f"Note: {note}") for note in result.notes)
    return "\n\n".join([_subject(result), "\n".join(evidence), "\n".join(conclusions)])


def _subject(result: DimensionResult) -> str:
    concept_class = result.concept_class
    sizes = ", ".join(f"{name} = {v}" for name, v in concept_class.values.items() if v is not None)
    domain = plural(concept_class.n, "point" if concept_class.over_points else "variable")
    concepts = plural(result.size, "concept")
    if isinstance(concept_class, CubeTable) and result.size < concept_class.count():
        concepts = f"{plural(result.size, 'distinct concept')} of {concept_class.count():,} given,"
    return printable(f"{concept_class.name} ({sizes}): {concepts} on {domain}")


def _paths(tree: Shattered, concept_class: ConceptClass) -> str:
    """A row for each path from the root."""
    rows = []
    for leaf, concept in enumerate(tree.concepts):
        node, steps = 0, []
        for label in map(int, format(leaf, f"0{tree.depth}b")):
            steps.append(f"{concept_class.show(tree.examples[node])} -> {label}")
            node = 2 * node + 1 + label
        rows.append([*steps, concept])
    return table([*(f"round {i}" for i in range(1, tree.depth + 1)), "concept"], rows)


def _guarantee(sort: str, interval: tuple[Loss, Loss], m: int) -> str:
    is_exact = interval[0] == interval[1]
    value = interval_text("closed" if is_exact else "open", *interval)
    unit = " expected mistakes" * (sort == "randomised")
    grade = "exact" if is_exact else "tested: open when the time or the memory ran out"
    return f"Best possible for a {sort} learner{game_text(Game(m))}: {value}{unit} ({grade})"


def _value(name: str, interval: tuple[int, int], reasons: dict[int, str]) -> str:
    """`reasons` has the upper bounds that need no search, by their values."""
    lower, upper = interval
    if lower < upper:
        return f"{name} dimension: in [{lower}, {upper}] (tested: open when the time ran out)"
    reason = reasons.get(upper, "exhaustive search")
    return f"{name} dimension: {lower} (exact; upper bound by {reason})"
