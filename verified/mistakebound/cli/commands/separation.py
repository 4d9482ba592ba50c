from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, conclude, progress

_LEARNER = "One more online learner to play: built in, file.py:Name or module:Name."


def command(
    learner: Annotated[str | None, typer.Argument(metavar="[LEARNER]", help=_LEARNER)] = None,
    k: Annotated[int, typer.Option("-k", help="The bits of a seed. n is k*k + k.")] = 128,
    generator: Annotated[
        str, typer.Option(metavar="NAME", help="shake, leaky or file.py:name.")
    ] = "shake",
    param: options.Params = None,
    rounds: Annotated[int, typer.Option(help="The length of the reverse sequence.")] = 400,
    epsilon: Annotated[float, typer.Option(help="The error for the PAC learner.")] = 0.05,
    delta: Annotated[float, typer.Option(help="Its chance of missing that.")] = 0.01,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> Exit:
    """Run Blum's separation of PAC learning from mistake-bound learning."""
    from mistakebound.runtime.streams import output_to_stderr
    from mistakebound.separation.run import run_separation

    with progress() as show, output_to_stderr():
        result = run_separation(
            learner,
            k=k,
            generator=generator,
            params=options.parse_params(param),
            rounds=rounds,
            epsilon=epsilon,
            delta=delta,
            seed=seed,
            progress=show,
        )
    return conclude(result, as_json=as_json)
