"""The argument "symmetric-graph": a rule's states, up to renaming the variables.

Each state is listed with the most that the learner has lost on reaching it. Every first state
and every move must lead to a listed state that allows for the loss so far, or to one where that
loss and a confirmed potential together stay within the bound. By induction over the rounds, no
sequence then loses more than the bound.

A state is [scalars, wrong labels told, rounds played, run, count, run, count, ...].
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any

from mistakebound_specs.checker.arguments import Argued, require_applies
from mistakebound_specs.checker.arguments._rule_bounds import Room, read_rows
from mistakebound_specs.checker.arguments._rule_moves import (
    STEPS_IN_A_MOVE,
    Join,
    Moves,
    Numbered,
    Run,
    total,
    totals,
)
from mistakebound_specs.checker.arguments.rule_potential import confirmed
from mistakebound_specs.checker.limits import affordable
from mistakebound_specs.checker.progress import counted
from mistakebound_specs.checker.reading import require
from mistakebound_specs.checker.theorems import RULE_POTENTIAL, SYMMETRIC_STATE_GRAPH
from mistakebound_specs.classes import Counting
from mistakebound_specs.errors import BadInput
from mistakebound_specs.expressions import Rational
from mistakebound_specs.fields import Json, field, listed, numbers, only, optional
from mistakebound_specs.game import Game, Learner, Loss
from mistakebound_specs.learners.rule_rounds import Rounds
from mistakebound_specs.problem import Problem
from mistakebound_specs.wording import plural

MAX_MOVES_OF_A_STATE = 2**22
_FEW = 40  # an outcome of fewer than one move in so many is worked out move by move
_SHORT_KEY, _BYTES_IN_A_STEP = 1000, 5  # a key costs extra only for its bytes past a short one's

Runs = tuple[Run, ...]
Position = tuple[int, int, int]  # the first three numbers of a state


def check(argument: Json, upper: Loss, problem: Problem, start: Learner) -> Argued:
    only(argument, "kind", "rows", "scalars", "states", "lost", "potential")
    applies = problem.rule is not None and isinstance(problem.concept_class, Counting)
    require_applies(applies, argument, problem)
    _Graph(argument, upper, problem).check()
    reason = f"a closed graph of {plural(len(argument['states']), 'state')} up to symmetry"
    if argument["potential"] is None:
        return Argued(reason, (SYMMETRIC_STATE_GRAPH,))
    reason += ", with a potential for the rest"
    return Argued(reason, (SYMMETRIC_STATE_GRAPH, RULE_POTENTIAL))


def require_affordable(argument: Json, problem: Problem) -> None:
    moves = [prod(count + 1 for count in state[4::2]) for state in argument["states"]]
    if max(moves, default=0) > MAX_MOVES_OF_A_STATE:
        raise BadInput(f"a state is too large to recheck: over {MAX_MOVES_OF_A_STATE:,} moves")
    affordable(sum(moves) * STEPS_IN_A_MOVE, "the graph")
    # Rounds come across more rows than are listed, and a move has a key for each of a few outcomes.
    key_bytes = _key_bytes(2 * len(argument["rows"]), problem.n)
    affordable(4 * sum(moves) * _steps_for(key_bytes), "the graph")
    affordable(max(len(moves), 4 * max(moves, default=0)) * key_bytes, "the graph")  # as memory


def _key_bytes(rows: int, n: int) -> int:
    """A key has two digits for each row, and a digit holds up to n."""
    return rows * n.bit_length() // 4


def _steps_for(key_bytes: int) -> int:
    """What a long key adds to the cost of a move."""
    return max(key_bytes - _SHORT_KEY, 0) // _BYTES_IN_A_STEP


class _Graph:
    """The runs of a state are looked up by their *key*, a number whose digits are their counts."""

    def __init__(self, argument: Json, upper: Loss, problem: Problem) -> None:
        assert problem.rule is not None
        assert isinstance(problem.concept_class, Counting)
        self._class, self._game, self._upper = problem.concept_class, problem.game, upper
        self._rounds = rounds = Rounds(problem.rule, problem.values)
        self._sizes, self._bits = set(self._class.sizes()), problem.n.bit_length()
        self._rows = Numbered(read_rows(field(argument, "rows", list), len(rounds.weights)))
        self._scalars = Numbered(read_rows(field(argument, "scalars", list), len(rounds.scalars)))
        states, lost = listed(argument, "states", list), numbers(argument, "lost")
        require(len(states) == len(lost), "each state of the graph needs its loss")
        require(all(0 <= each <= upper for each in lost), "a state's loss is outside the bound")
        for state in states:
            self._require_state(state)
        require_affordable(argument, problem)
        potential = optional(argument, "potential", dict)
        self._potentials = None if potential is None else confirmed(potential, problem)
        self._moves = Moves(rounds, self._class, self._rows, self._scalars)
        # In this order, states with the same weights follow each other and share much of the work.
        self._states = sorted(zip(states, lost, strict=True), key=lambda pair: pair[0][3:])
        self._lost: dict[Position, dict[int, Loss]] = defaultdict(dict)
        for state, its_loss in self._states:
            self._lost[state[0], state[1], state[2]][self._key(_runs(state))] = its_loss
        require(sum(map(len, self._lost.values())) == len(states), "a state is listed twice")
        self._after, self._steps = lru_cache(8)(self._work_out_after), 0
        self._shares = lru_cache(None)(self._shares_of)

    def _require_state(self, state: list[Any]) -> None:
        is_whole = set(map(type, state)) == {int} and min(state) >= 0
        require(is_whole and len(state) % 2 == 1 and len(state) > 3, "a state is malformed")
        (scalars, wrong, played), runs, counts = state[:3], state[3::2], state[4::2]
        is_known = scalars < len(self._scalars.rows) and runs[-1] // 2 < len(self._rows.rows)
        require(is_known and runs == sorted(set(runs)) and all(counts), "a state is malformed")
        is_legal = wrong <= self._game.m and played < (self._game.rounds or 1)
        fits = sum(counts) == self._class.n and _size(_runs(state)) in self._sizes
        require(is_legal and fits, "a state of the graph is not one of this game")

    def check(self) -> None:
        row = self._rows.number(self._rounds.first_weights)
        first = self._scalars.number(self._rounds.first_scalars), 0, 0
        require(self._upper >= 0, "the bound is negative")
        for size in self._class.sizes():
            runs = ((2 * row, self._class.n - size), (2 * row + 1, size))
            if self._key(runs) not in self._lost[first]:
                shares = [[c * share for share in self._shares(size, run)] for run, c in runs]
                sums = [[other + target] for other, target in zip(*shares, strict=True)]
                self._require_covered(size, first, 0, sums)
        for state, lost in counted(self._states, "state"):
            self._leave(state, lost)

    def _leave(self, state: list[int], lost: Loss) -> None:
        """Check every move from a listed state."""
        (scalars, wrong, played), runs = state[:3], _runs(state)
        played += self._game.rounds is not None
        count = prod([count + 1 for count in state[4::2]])
        outcomes = self._moves.by_outcome(scalars, runs, may_lie=wrong < self._game.m)
        for outcome, moves in outcomes.items():
            joins = self._moves.joins(outcome.effect, runs, moves)
            is_free = outcome.loss == 0 and outcome.scalars == scalars
            if is_free and joins == tuple([(run, run) for run, _ in runs]):
                continue  # a round that costs nothing and changes nothing can be left out
            so_far = lost + outcome.loss
            if played == self._game.rounds:
                require(so_far <= self._upper, "the last round loses more than the bound")
                continue
            # Listing all the moves at once is quicker, unless few have this outcome.
            few = tuple(moves) if len(moves) * _FEW < count else None
            self._spend(count if few is None else len(few))
            position = outcome.scalars, wrong + outcome.is_wrong, played
            [keys], allowed = self._after(runs, joins, few, True), self._lost[position].get
            own = self._key(runs) if is_free else None  # as above, but up to renaming
            if unlisted := [i for i in moves if allowed(keys[i], -1) < so_far and keys[i] != own]:
                sums = [
                    [each[i] for i in unlisted] for each in self._after(runs, joins, few, False)
                ]
                self._require_covered(_size(runs), position, so_far, sums)

    def _spend(self, keys: int) -> None:
        """Rounds number new rows, so keys can grow beyond what the certificate lets one foresee."""
        key_bytes = _key_bytes(len(self._rows.rows), self._class.n)
        self._steps += keys * _steps_for(key_bytes)
        affordable(max(self._steps, keys * key_bytes), "the graph")

    def _require_covered(
        self, size: int, position: Position, lost: Loss, sums: Sequence[Sequence[Rational]]
    ) -> None:
        """States that are not listed with so large a loss need the potential."""
        (scalars, wrong, played), horizon = position, self._game.rounds
        left = Game(self._game.m - wrong, horizon and horizon - played)
        room, row = Room(self._upper, lost), self._scalars.rows[scalars]
        is_covered = self._potentials is not None and self._potentials[size].fits(
            sums, row, left, room
        )
        require(is_covered, "the graph is not closed, or gives a state too small a loss")

    def _key(self, runs: Runs) -> int:
        return sum([count << self._bits * run for run, count in runs])

    def _work_out_after(
        self, runs: Runs, joins: Sequence[Join], moves: Sequence[int] | None, as_keys: bool
    ) -> list[Any]:
        """The key, or else each of the potential's sums, by move: for these, or for all."""
        size = _size(runs)

        def shares(run: int) -> Sequence[Rational]:
            return [1 << self._bits * run] if as_keys else self._shares(size, run)

        columns = zip(
            *(zip(shares(off), shares(on), strict=True) for off, on in joins), strict=True
        )
        if moves is None:
            return [totals(runs, column) for column in columns]
        return [{move: total(runs, column, move) for move in moves} for column in columns]

    def _shares_of(self, size: int, run: int) -> Sequence[Rational]:
        if self._potentials is None:
            return []
        return self._potentials[size].shares(run % 2, self._rows.rows[run // 2])


def _runs(state: Sequence[int]) -> Runs:
    return tuple(zip(state[3::2], state[4::2], strict=True))


def _size(runs: Runs) -> int:
    return sum([count for run, count in runs if run % 2])
