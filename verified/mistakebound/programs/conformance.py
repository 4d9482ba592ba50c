"""Lives for a learner that is never copied, each with what a graph of states expects of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, cycle, islice
from random import Random
from typing import NamedTuple

from mistakebound_specs.game import Loss, Move, Witness
from mistakebound_specs.problem import Problem

LONG_LIFE = 10_000  # rounds
_ROUNDS_FOR_EDGES = 2**14  # enough for every edge of a few hundred states


class Step(NamedTuple):
    x: int
    y: int
    loss: Loss
    state: int | None = None  # the one that it ends in


Life = list[Step]
Edges = Callable[[int], Mapping[Move, tuple[int, Loss]]]  # those known, to a state and a loss


def life_of(witness: Witness) -> Life:
    """A loop goes round for a long life."""
    steps = [Step(r.example, r.label, r.loss) for r in witness.rounds]
    if witness.loop_start is None:
        return steps
    lap = steps[witness.loop_start :]
    return [*steps, *islice(cycle(lap), max(LONG_LIFE, 2 * len(lap)))]


def lives_in(
    edges: Edges, paths: Callable[[int], Sequence[Move]], size: int, problem: Problem
) -> list[Life]:
    """Every edge of a small graph, a sample of a large one, and at least one long life."""
    chance = Random(size)
    return [*_over_the_edges(edges, paths, size, chance), *_long(edges, problem, chance)]


def _over_the_edges(
    edges: Edges, paths: Callable[[int], Sequence[Move]], size: int, chance: Random
) -> Iterator[Life]:
    """Each life goes to a state, and then on for as long as it finds an edge not yet taken."""
    known: dict[int, Mapping[Move, tuple[int, Loss]]] = {}
    untaken: dict[int, list[Move]] = {}

    def left_at(state: int) -> list[Move]:
        if state not in untaken:
            here = known[state] = edges(state)
            # Loops go last, and so are taken first: a life then takes more before it moves on.
            untaken[state] = sorted(here, key=lambda move: here[move][0] == state)
        return untaken[state]

    rounds = _ROUNDS_FOR_EDGES + size // 8  # a large graph can afford a larger sample
    for goal in chain([0], chance.sample(range(size), size)):
        while rounds > 0 and left_at(goal):
            life, state, path = Life(), 0, list(paths(goal))[::-1]
            while left_at(state) or path:
                move = path.pop() if path else untaken[state].pop()
                state, loss = known[state][move]
                life.append(Step(*move, loss, state))
            rounds -= len(life)
            yield life
        if rounds <= 0:
            return


def _long(edges: Edges, problem: Problem, chance: Random) -> Iterator[Life]:
    """Under a horizon no life is long, so there are many."""
    rounds = LONG_LIFE
    while rounds > 0:
        target = problem.concept_class.concept(problem.concept_class.sample(chance))
        life, state, options = Life(), 0, dict[int, list[Step]]()
        while len(life) < min(LONG_LIFE, problem.game.rounds or LONG_LIFE):
            if state not in options:
                legal = [(m, edge) for m, edge in edges(state).items() if m[1] == target(m[0])]
                options[state] = [Step(*move, loss, after) for move, (after, loss) in legal]
            if not options[state]:
                break
            life.append(step := chance.choice(options[state]))
            state = step.state or 0
        rounds -= len(life) or LONG_LIFE
        yield life
