from pathlib import Path
from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, conclude, progress
from mistakebound.runtime.limits import DEFAULT_TIMEOUT


def command(
    learner: options.Learner,
    concept_class: options.ConceptClass = None,
    n: options.N = None,
    k: options.K = None,
    t: options.T = None,
    m: options.M = None,
    rounds: options.Rounds = None,
    tie: options.Tie = None,
    bound: options.Bound = None,
    param: options.Params = None,
    engine: options.Engine = "auto",
    ignore: options.Ignore = None,
    target: Annotated[
        str | None, typer.Option(metavar="NAME", help="The target of your own sequence.")
    ] = None,
    examples: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own sequence, to go on from.")
    ] = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    seed: options.Seed = 0,
    out: options.Certificate = None,
    as_json: options.AsJson = False,
) -> Exit:
    """Find a learner's worst case, or a counterexample to a bound."""
    from mistakebound.search.run import worst_case

    with progress() as show:
        result = worst_case(
            learner,
            concept_class,
            n=n,
            k=k,
            t=t,
            m=m,
            rounds=rounds,
            target=target,
            examples=examples,
            tie=tie,
            bound=bound,
            params=options.parse_params(param),
            ignore=ignore or (),
            engine=engine,
            timeout=timeout,
            seed=seed,
            out=out,
            progress=show,
        )
    return conclude(result, as_json=as_json)
