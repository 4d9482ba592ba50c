"""Finding an example that a learner gets wrong, by probing it.

Random examples seldom reach a worst case, so a bound that is one too small would survive them.
"""

import copy
import random
from collections.abc import Iterator
from typing import Literal, get_args

from mistakebound.learners.interface import OnlineLearner, VotingLearner, example_vector
from mistakebound.learners.problem import Problem
from mistakebound.learners.registry import BuiltIn
from mistakebound_specs.game import Concept, majority

# Which mistake to choose: the one that teaches least, or the one with fewest or most ones.
Taste = Literal["stingy", "sparse", "dense"]
TASTES: tuple[Taste, ...] = get_args(Taste)

_PROBES, _ENOUGH_MISTAKES = 256, 24
_MOST_RIVALS = 200


class Adversary:
    def __init__(self, problem: Problem, target: Concept) -> None:
        self._problem, self._target = problem, target
        concept_class = problem.concept_class
        is_small = problem.n <= _MOST_RIVALS and concept_class.count() <= _MOST_RIVALS
        self._rivals = list(map(concept_class.concept, concept_class.names())) if is_small else []

    def observe(self, x: int) -> None:
        """Forget the concepts that this round has ruled out."""
        self._rivals = self._agreeing(x)

    def mistake(self, learner: OnlineLearner, taste: Taste, rng: random.Random) -> int | None:
        """An example that the learner would get wrong, if probing finds one."""
        wrong = []
        for x in self._candidates(rng):
            if (kept := self._probe(learner, x)) is not None:
                wrong.append((kept, x))
            # No mistake of a vote keeps more than half.
            if len(wrong) == _ENOUGH_MISTAKES or (taste == "stingy" and kept == 0.5):
                break
        if not wrong:
            return None
        if taste == "stingy":
            return max(wrong, key=lambda pair: (pair[0], -pair[1].bit_count()))[1]
        return (min if taste == "sparse" else max)((x for _, x in wrong), key=int.bit_count)

    def _probe(self, learner: OnlineLearner, x: int) -> float | None:
        """None if the learner is right on x. Otherwise, how much it has left to learn after x."""
        vector, y = example_vector(x, self._problem.concept_class), self._target(x)
        if isinstance(learner, VotingLearner):
            votes = learner.votes(vector)
            is_wrong = majority(*votes, self._problem.setting.tie, y) != y
            return votes[y] / max(sum(votes), 1) if is_wrong else None
        if not isinstance(self._problem.learner, BuiltIn):
            learner = copy.deepcopy(learner)  # a user's predict may change its state
        return len(self._agreeing(x)) if learner.predict(vector) != y else None

    def _agreeing(self, x: int) -> list[Concept]:
        y = self._target(x)
        return [rival for rival in self._rivals if rival(x) == y]

    def _candidates(self, rng: random.Random) -> Iterator[int]:
        """Every example of a small domain. Otherwise a mix of densities, unit vectors included."""
        n, concept_class = self._problem.n, self._problem.concept_class
        if (size := concept_class.domain_size()) <= _PROBES or concept_class.over_points:
            yield from rng.sample(range(size), min(size, _PROBES))
            return
        for _ in range(_PROBES // 4):
            thin = rng.getrandbits(n)
            for _ in range(rng.randrange(n.bit_length())):
                thin &= rng.getrandbits(n)
            yield from (rng.getrandbits(n), 1 << rng.randrange(n), thin, thin ^ (size - 1))
        yield from (1 << i for i in range(n))
