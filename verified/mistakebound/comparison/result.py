"""What `compare` found."""

from dataclasses import dataclass

from mistakebound.comparison.pairs import Difference, Pair
from mistakebound.results.evidence import Grade
from mistakebound.results.report import describe_problem
from mistakebound.results.result import Outcome
from mistakebound.results.text import Report, table
from mistakebound_specs.errors import printable
from mistakebound_specs.fields import Json
from mistakebound_specs.problem import Problem
from mistakebound_specs.wording import game_text, number_text, plural

_ROUNDS_AT_EACH_END = 20
_WIDEST_EXAMPLE = 48
_MOST_VARIABLES_NAMED = 8


@dataclass(frozen=True, repr=False)
class Comparison(Report):
    pair: Pair
    seed: int
    witness: Difference | None = None
    closed: bool = False  # whether every legal sequence was covered, and none tells them apart
    agreed: int = 0  # no sequence of up to this many rounds tells them apart
    games: int = 0  # played by the adversary
    notes: tuple[str, ...] = ()

    @property
    def same(self) -> bool | None:
        """True only if that is shown for every legal sequence at this size. None is undecided."""
        if self.witness is not None:
            return False
        return True if self.closed else None

    @property
    def shortest(self) -> bool:
        return self.witness is not None and len(self.witness) == self.agreed + 1

    @property
    def grade(self) -> Grade:
        if self.same is None:
            return "tested"
        is_assumed = self.same and any(problem.learner.conditions for problem in self.pair.problems)
        return "conditional" if is_assumed else "exact"

    @property
    def assumptions(self) -> tuple[str, ...]:
        """Those of the claims about all sequences. A replayed witness needs none."""
        learners = [problem.learner for problem in self.pair.problems if self.closed or self.agreed]
        named = (f"{each.name}: {assumed}" for each in learners for assumed in each.assumptions)
        return tuple(dict.fromkeys(named))

    @property
    def outcome(self) -> Outcome:
        if self.same is None:
            return "undecided"
        return "passed" if self.same else "failed"

    def to_json(self) -> Json:
        first, second = self.pair.problems
        witness = None
        if self.witness is not None:
            witness = first.witness_to_json(self.witness.first)
            other = second.witness_to_json(self.witness.second)
            witness["other_predictions"] = other["predictions"]
            del witness["loop_start"]
        return {
            "problems": [first.to_json(), second.to_json()],
            "same": self.same,
            "grade": self.grade,
            "witness": witness,
            "shortest": self.shortest,
            "agreed_rounds": None if self.same else self.agreed,
            "tolerance": float(self.pair.tolerance),
            "assumptions": list(self.assumptions),
            "seed": self.seed,
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        first, second = self.pair.problems
        parts = [
            "\n".join(
                printable(f"{letter}: {describe_problem(problem)}")
                for letter, problem in (("A", first), ("B", second))
            )
        ]
        if self.witness is not None:
            parts += [
                printable(f"Target: {self.witness.first.target}"),
                _trace(self.witness, first),
            ]
        lines = [self._verdict()]
        if self.pair.tolerance:
            lines.append("Chances that differ by at most 1e-9 count as equal.")
        lines += [f"Assumes: {assumed}" for assumed in self.assumptions]
        lines += [f"Note: {note}" for note in self.notes]
        return "\n\n".join([*parts, "\n".join(map(printable, lines))])

    def _verdict(self) -> str:
        sequences = game_text(self.pair.first.game)
        if self.same:
            scope = f"over all targets and all sequences{sequences} at this size"
            return f"Same: they always predict alike ({self.grade}: {scope})"
        agreed = f"alike on all sequences of up to {plural(self.agreed, 'round')}"
        if self.witness is not None:
            if self.shortest:
                shorter = "none is shorter"
            elif self.agreed:
                shorter = f"they predict {agreed}"
            else:
                shorter = "a shorter sequence may exist"
            how = f"{self.grade}: replayed on fresh learners; {shorter}"
            return f"Different: in round {len(self.witness):,} ({how})"
        played = f"{plural(self.games, 'game')} with seed {self.seed}"
        played += f"; {agreed}" * (self.agreed > 0)
        return f"Undecided: no difference was shown (tested: {played})"


def _trace(difference: Difference, problem: Problem) -> str:
    """The rounds as a table. A long or wide one is cut, and says so."""
    concept_class = problem.concept_class
    target, rows = concept_class.concept(difference.first.target), list[list[object]]()
    is_cut = False
    both = zip(difference.first.rounds, difference.second.rounds, strict=True)
    for number, (one, other) in enumerate(both, 1):
        example = str(concept_class.show(one.example))
        if len(example) > _WIDEST_EXAMPLE:  # a shrunk example has few ones, so name those
            on = [f"x{i}" for i, bit in enumerate(example, 1) if bit == "1"]
            example = " ".join(on[:_MOST_VARIABLES_NAMED]) or "none on"
            if len(on) > _MOST_VARIABLES_NAMED:
                example += f" and {len(on) - _MOST_VARIABLES_NAMED:,} more"
                is_cut = True
        label = f"{one.label} (wrong)" if one.label != target(one.example) else one.label
        rows.append([number, example, *(number_text(r.prediction) for r in (one, other)), label])
    if len(rows) > 3 * _ROUNDS_AT_EACH_END:
        rows[_ROUNDS_AT_EACH_END:-_ROUNDS_AT_EACH_END] = [["..."] * len(rows[0])]
        is_cut = True
    shown = table(["round", "example", "A predicts", "B predicts", "label"], rows)
    return shown + "\nThe trace is shortened. --json holds all of it." * is_cut
