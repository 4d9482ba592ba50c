"""`compare`: do two learners always predict alike?"""

from collections.abc import Iterable, Mapping

from mistakebound.comparison.exploring import Findings, explore
from mistakebound.comparison.pairs import Pair
from mistakebound.comparison.posing import make_pair
from mistakebound.comparison.result import Comparison
from mistakebound.programs.world import Doubt
from mistakebound.runtime import worker
from mistakebound.runtime.limits import (
    DEFAULT_TIMEOUT,
    Deadline,
    Progress,
    now_and_then,
    silent,
    whole_number,
)
from mistakebound.runtime.supervisor import Interpreter
from mistakebound.search.opinion import second_opinion
from mistakebound_specs.learners.program import Program

_LEAST_TIME_TO_CONFIRM = 30.0  # seconds
_LEAST_SHARE_TO_RETRY = 1 / 8  # of the time limit, since a doubt can come when that has run out


def compare(
    learner: object,
    other: object,
    concept_class: object = None,
    *,
    n: int | None = None,
    k: int | None = None,
    t: int | None = None,
    m: int | None = None,
    rounds: int | None = None,
    tie: int | str | None = None,
    params: Mapping[str, object] | None = None,
    ignore: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    progress: Progress = silent,
) -> Comparison:
    """A legal sequence on which two learners predict differently, or that there is none.

    Each learner gets those of the params, `t`, `tie` and `ignore` that it takes.

    >>> result = compare("winnow1", "winnow2", n=4, k=2)
    >>> result.same, len(result.witness), result.shortest
    (False, 3, True)
    """
    seed = whole_number("seed", seed, least=0)
    Deadline(timeout)  # refuses a bad one before any program is loaded
    fields = ignore if isinstance(ignore, str) else tuple(ignore)  # each learner reads them
    with Interpreter(seed) as host:
        pair = make_pair(
            learner,
            other,
            concept_class,
            n=n,
            k=k,
            t=t,
            m=m,
            rounds=rounds,
            tie=tie,
            params=params,
            ignore=fields,
            host=host,
        )
        if any(isinstance(problem.learner, Program) for problem in pair.problems):
            return _compare_apart(pair, host, timeout, now_and_then(progress))
    found = explore(pair, seed, timeout, trusting=True, progress=now_and_then(progress))
    return Comparison(pair, seed, found.witness, found.closed, found.agreed, found.games)


def _compare_apart(pair: Pair, host: Interpreter, timeout: float, progress: Progress) -> Comparison:
    """As in a search, a doubt about a program withdraws its graph, and chance its runs too."""
    seed, deadline = host.seed, Deadline(timeout)

    def explored(host: Interpreter, seconds: float, *, trusting: bool) -> Findings:
        job = explore, pair, seed, seconds, trusting, worker.report
        return host.call(*job, timeout=seconds, progress=progress)

    found = explored(host, timeout, trusting=True)
    host.close()
    doubts = _doubts(pair, found, seed, deadline)
    if not doubts:
        return Comparison(pair, seed, found.witness, found.closed, found.agreed, found.games)
    witness = None
    if not any(doubt.is_chance for doubt in doubts.values()):
        with Interpreter(seed) as anew:
            seconds = max(deadline.remaining(), _LEAST_SHARE_TO_RETRY * timeout)
            found = explored(anew, seconds, trusting=False)
        # There is no graph now. Only chance, or a run that does not replay, can void a witness.
        found.doubts = [doubt if doubt and doubt.is_chance else None for doubt in found.doubts]
        again = _doubts(pair, found, seed, deadline)
        fatal = {name: d for name, d in again.items() if d.is_chance or d.is_mismatch}
        witness = None if fatal else found.witness
        doubts |= fatal
    notes = (
        f"{name} {doubt.cause}. So "
        + ("no run shows anything." if doubt.is_chance else "they cannot be shown to be the same.")
        for name, doubt in doubts.items()
    )
    return Comparison(pair, seed, witness, games=found.games, notes=tuple(notes))


def _doubts(pair: Pair, found: Findings, seed: int, deadline: Deadline) -> dict[str, Doubt]:
    """By the learner's name: what was seen while it played, or else in a second interpreter."""
    problems, doubts = pair.problems, found.doubts
    if doubts[0] is not None and doubts[0] == doubts[1]:  # they share the coins and the clock
        return {"One of the programs": doubts[0]}
    if not any(doubts) and (found.witness is not None or any(found.models)):
        runs = [[found.witness.first], [found.witness.second]] if found.witness else [[], []]
        timeout = max(deadline.remaining(), _LEAST_TIME_TO_CONFIRM)
        doubts = [
            second_opinion(problem, seed, timeout, model=model, witnesses=witnesses)
            for problem, model, witnesses in zip(problems, found.models, runs, strict=True)
        ]
    return {p.learner.name: doubt for p, doubt in zip(problems, doubts, strict=True) if doubt}
