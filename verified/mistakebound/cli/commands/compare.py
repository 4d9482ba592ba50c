from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, conclude, progress
from mistakebound.runtime.limits import DEFAULT_TIMEOUT


def command(
    learner: options.Learner,
    other: Annotated[str, typer.Argument(metavar="LEARNER", help="The one to compare it with.")],
    concept_class: options.ConceptClass = None,
    n: options.N = None,
    k: options.K = None,
    t: options.T = None,
    m: options.M = None,
    rounds: options.Rounds = None,
    tie: options.Tie = None,
    param: options.Params = None,
    ignore: options.Ignore = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> Exit:
    """Find a sequence on which two learners predict differently, or show that there is none."""
    from mistakebound.comparison.run import compare

    with progress() as show:
        result = compare(
            learner,
            other,
            concept_class,
            n=n,
            k=k,
            t=t,
            m=m,
            rounds=rounds,
            tie=tie,
            params=options.parse_params(param),
            ignore=ignore or (),
            timeout=timeout,
            seed=seed,
            progress=show,
        )
    return conclude(result, as_json=as_json)
