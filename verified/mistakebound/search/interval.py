"""The interval that engines narrow. An engine is a function `run(interval, deadline)`."""

from dataclasses import dataclass, field

from mistakebound.learners.problem import Problem
from mistakebound.learners.replay import Witness
from mistakebound.limits import Progress
from mistakebound.search.result import Bound, UpperBound


@dataclass
class Interval:
    """The best witness and upper bound so far. They stay valid if an engine runs out of time."""

    problem: Problem
    bound: Bound | None
    seed: int
    jobs: int  # how many cores an engine may use
    progress: Progress
    witness: Witness
    upper: UpperBound | None = None
    assumptions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    counterexample: Witness | None = None
    shortest: bool = False

    @property
    def lower(self) -> int:
        return self.witness.mistakes

    @property
    def decided(self) -> bool:
        looped = self.witness.loop_start is not None
        return looped or (self.upper is not None and self.lower == self.upper.value)

    def offer(self, witness: Witness) -> None:
        """Keep a witness if it is better. It must have been replayed on a fresh learner."""
        if witness.loop_start is not None or witness.mistakes > self.lower:
            self.witness = witness
            self._check_order()

    def cap(self, upper: UpperBound) -> None:
        if self.upper is None or upper.value <= self.upper.value:
            self.upper = upper
            self._check_order()

    def report(self, activity: str) -> None:
        upper = "?" if self.upper is None else self.upper.value
        self.progress(f"worst case in [{self.lower}, {upper}]; {activity}")

    def _check_order(self) -> None:
        looped = self.witness.loop_start is not None
        if self.upper is not None and (looped or self.lower > self.upper.value):
            raise AssertionError(f"a fault in mistakebound: a witness exceeds {self.upper.reason}")
