from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, conclude, progress

_LEARNER = "klivans-servedio, spielman, or an online learner to convert: built in or file.py:Name."


def command(
    learner: Annotated[str | None, typer.Argument(metavar="[LEARNER]", help=_LEARNER)] = None,
    concept_class: options.ConceptClass = None,
    n: options.N = None,
    k: options.K = None,
    t: options.T = None,
    bound: Annotated[
        str | None, typer.Option(metavar="EXPR", help="The mistake bound. Default: the published.")
    ] = None,
    param: options.Params = None,
    conversion: Annotated[
        str | None, typer.Option(metavar="NAME", help="angluin or littlestone. Default: both.")
    ] = None,
    distribution: Annotated[
        str | None, typer.Option(metavar="NAME", help="uniform, sparse or skewed. Default: all.")
    ] = None,
    epsilon: Annotated[float, typer.Option(help="The error to reach.")] = 0.2,
    delta: Annotated[float, typer.Option(help="The failure rate to stay within.")] = 0.1,
    trials: Annotated[
        int | None, typer.Option(help="Trials a row. Default: 4.4/delta, or 5 times that.")
    ] = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> Exit:
    """Measure how often PAC learners miss their error, over seeded trials.

    With no LEARNER it runs klivans-servedio, spielman, cover and mitm on parities. A built-in
    class defaults to n = 32 and k = 3.
    """
    from mistakebound.pac.run import run_pac
    from mistakebound.runtime.streams import output_to_stderr

    with progress() as show, output_to_stderr():
        result = run_pac(
            learner,
            concept_class,
            n=n,
            k=k,
            t=t,
            bound=bound,
            params=options.parse_params(param),
            conversion=conversion,
            distribution=distribution,
            epsilon=epsilon,
            delta=delta,
            trials=trials,
            seed=seed,
            progress=show,
        )
    return conclude(result, as_json=as_json)
