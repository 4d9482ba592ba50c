"""What the benchmarks share: one clock, and output that can be pasted into docs/performance.md."""

import time
from collections.abc import Iterable, Sequence
from resource import RUSAGE_CHILDREN, getrusage


def cpu_seconds() -> float:
    """Of this process, and of those that it started and that have ended."""
    children = getrusage(RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(function, *arguments, repeats=1, clock=cpu_seconds, **options):
    """The function's result, and the least seconds that it took over the repeats."""
    seconds = []
    for _ in range(repeats):
        started = clock()
        result = function(*arguments, **options)
        seconds.append(clock() - started)
    return result, min(seconds)


def figure(value: float) -> str:
    """To two significant digits, which is as far as timings repeat."""
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:#.2g}"


def label(name: str, *sizes: int | None) -> str:
    """A learner or a class with its sizes: n alone, (n, k) or (n, k, t)."""
    given = tuple(size for size in sizes if size is not None)
    return f"`{name}`, n = {given[0]}" if len(given) == 1 else f"`{name}` {given}"


def say(text: str) -> None:
    print(f"{text}\n", flush=True)


def show(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table. Each row is printed as it comes, so a failure loses no earlier one."""
    print(_line(header), "|---" * len(header) + "|", sep="\n")
    for row in rows:
        print(_line(row), flush=True)
    print()


def _line(cells: Sequence[object]) -> str:
    return f"| {' | '.join(figure(c) if isinstance(c, float) else str(c) for c in cells)} |"
