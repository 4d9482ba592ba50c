"""The `auto` engine: the cheapest engine first, and a complete one where the size allows it."""

from mistakebound.limits import Deadline
from mistakebound.search import exhaustive, guided
from mistakebound.search.interval import Interval

_QUICK_ATTEMPTS = 8


def run(interval: Interval, deadline: Deadline) -> None:
    if "guided" in interval.problem.engines():
        is_small = interval.problem.n <= exhaustive.MAX_PARITY_N
        guided.run(interval, deadline, attempts=_QUICK_ATTEMPTS if is_small else None)
    if not interval.decided:
        exhaustive.run(interval, deadline)
