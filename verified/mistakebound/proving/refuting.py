"""Looking for a size at which the bound itself is false."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from mistakebound.engines.walk import Walk
from mistakebound.proving.instances import Instance, Sampler
from mistakebound.results.interval import Interval
from mistakebound.results.result import Bound, Result
from mistakebound.runtime.limits import Deadline, Progress, silent
from mistakebound_specs.checker import check
from mistakebound_specs.errors import BadInput
from mistakebound_specs.game import Witness

# Each n, how many choices of the other values it gets, and the adversary's work on each.
_PLAN = (
    *((1, 4, 2), (2, 6, 3), (3, 5, 4), (4, 5, 6), (6, 3, 8), (8, 4, 12), (16, 4, 16)),
    *((32, 2, 24), (64, 2, 40), (256, 1, 60), (1024, 1, 100)),
)
_LARGEST, _MOST_WORK = 4096, 100  # for assumptions that allow none of those n


class Refuter:
    """Its work is counted, not timed, so what it finds does not depend on the machine."""

    def __init__(self, sampler: Sampler, example: Instance) -> None:
        self._sampler, self._example = sampler, example
        self.sizes: list[int] = []  # the values of n that it has tried

    def _cases(self) -> Iterator[tuple[Instance, int]]:
        for n, count, work in _PLAN:
            for instance in islice(self._sampler.instances(tries=4 * count, n=n), count):
                yield instance, work
        least = self._example.free["n"]
        if least not in self.sizes and isinstance(least, int) and least <= _LARGEST:
            yield self._example, _MOST_WORK

    def search(self, deadline: Deadline, progress: Progress) -> Result | None:
        for instance, work in self._cases():
            progress(f"looking for a counterexample at {instance}")
            with suppress(BadInput):  # the specification cannot run here
                problem = instance.problem()
                bound = Bound.of(instance.claim.bound, problem)
                empty = Witness(next(problem.concept_class.names()))
                interval = Interval(problem, bound, 0, silent, empty)
                Walk(interval, deadline).advance(work)
                if interval.is_refuted:
                    result = interval.result("walk")
                    check(result.certificate())
                    return result
                if problem.n not in self.sizes:
                    self.sizes.append(problem.n)
        return None
