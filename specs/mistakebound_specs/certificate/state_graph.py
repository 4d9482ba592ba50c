"""The argument "state-graph": for each target, a closed set of states with a count on each.

If every round from a listed state ends in a listed state, and lowers the count by at least its
mistake, then no sequence makes more mistakes than the count of the first state.

A state is listed by how it is reached, so the certificate never has to say what a state is.
State 0 is the fresh learner, and state i + 1 follows state parents[i] on examples[i].
"""

from mistakebound_specs.certificate.reading import (
    Json,
    affordable,
    field,
    listed,
    only,
    require,
    typed,
)
from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.errors import BadInput, quoted
from mistakebound_specs.game import Learner
from mistakebound_specs.weighted_halving import Explicit, WeightedHalving

STEPS_IN_A_ROUND = 20  # elementary steps, for the limit on work
MAX_LISTED_N = 10


def comparable(start: Learner, n: int) -> Learner:
    """Weighted halving with its survivors listed: the stand-ins also remember their history."""
    if not isinstance(start, WeightedHalving):
        return start
    if n > MAX_LISTED_N:
        raise BadInput(
            f"the state graph of a built-in learner on parities needs n <= {MAX_LISTED_N}"
        )
    weighted = ((g, start.survivors.weight(g)) for g in range(1 << n))
    return WeightedHalving(Explicit(tuple((g, w) for g, w in weighted if w)), start.tie)


class _States:
    """The states met so far, numbered. All targets share them, so no round is played twice."""

    def __init__(self, start: Learner) -> None:
        self.learners = [start]
        self.numbers = {start: 0}
        self.rounds: list[dict[int, int]] = [{}]

    def step(self, state: int, x: int, y: int) -> tuple[int, int]:
        """The next state, and 1 if the round is a mistake."""
        known = self.rounds[state]
        if 2 * x + y not in known:
            prediction, learner = self.learners[state].step(x, y)
            number = self.numbers.setdefault(learner, len(self.learners))
            if number == len(self.learners):
                self.learners.append(learner)
                self.rounds.append({})
            known[2 * x + y] = 2 * number + (prediction != y)
        return divmod(known[2 * x + y], 2)


def check_state_graph(
    argument: Json, upper: int, start: Learner, concept_class: ConceptClass
) -> tuple[str, list[str]]:
    """Check that the argument gives `upper`. Return its description and the theorems it uses."""
    only(argument, "kind", "targets")
    targets = field(argument, "targets", dict)
    graphs = {name: typed(graph, dict, "a state graph") for name, graph in targets.items()}
    size = sum(len(field(graph, "remaining", list)) for graph in graphs.values())
    affordable(size * concept_class.domain_size() * STEPS_IN_A_ROUND, "the state graph")
    require(graphs.keys() == concept_class.table.keys(), "each target needs one state graph")
    states = _States(comparable(start, concept_class.n))
    most = max(_check_target(name, graph, states, concept_class) for name, graph in graphs.items())
    require(upper == most, f"the state graphs give the upper bound {most}")
    return f"a closed state graph for each target ({size:,} states in all)", []


def _check_target(name: str, graph: Json, states: _States, concept_class: ConceptClass) -> int:
    """The count of the first state, once the graph is known to be closed and its counts right."""
    only(graph, "parents", "examples", "remaining")
    parents, examples = listed(graph, "parents", int), listed(graph, "examples", int)
    counts = listed(graph, "remaining", int)
    labels = list(map(concept_class.concept(name), range(concept_class.domain_size())))
    this = f"the state graph of {quoted(name)}"
    require(len(parents) == len(examples) == len(counts) - 1, f"{this} has lists that do not fit")
    require(min(counts) >= 0, f"{this} has a negative count")

    reached = [0]
    for parent, x in zip(parents, examples, strict=True):
        require(0 <= parent < len(reached), f"{this} lists a state before its parent")
        require(0 <= x < len(labels), f"{this} has an example outside the domain")
        reached.append(states.step(reached[parent], x, labels[x])[0])
    remaining: dict[int, int] = {}
    for state, count in zip(reached, counts, strict=True):
        remaining[state] = min(count, remaining.get(state, count))

    not_closed, too_low = f"{this} is not closed", f"{this} has a count that is too low"
    for state, count in remaining.items():
        for x, y in enumerate(labels):
            after, mistake = states.step(state, x, y)
            require(after in remaining, not_closed)
            require(mistake + remaining[after] <= count, too_low)
    return counts[0]
