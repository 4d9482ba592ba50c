from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, answer, progress
from mistakebound.runtime.limits import DEFAULT_TIMEOUT


def command(
    concept_class: Annotated[
        str,
        typer.Argument(metavar="CLASS", help="A built-in class, file.py:Name or a .csv table."),
    ],
    n: options.N = None,
    k: options.K = None,
    m: options.M = None,
    randomised: Annotated[
        bool, typer.Option("--randomised", help="Also the best expected mistakes.")
    ] = False,
    param: options.Params = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    out: options.Certificate = None,
    as_json: options.AsJson = False,
) -> Exit:
    """Find a class's VC and Littlestone dimensions, and the best that any learner can do."""
    from mistakebound.classes.dimension import dimension

    with progress() as show:
        result = dimension(
            concept_class,
            n=n,
            k=k,
            m=m,
            randomised=randomised,
            params=options.parse_params(param),
            timeout=timeout,
            out=out,
            progress=show,
        )
    answer(str(result), result.to_json(), as_json=as_json)
    return Exit.OK if result.grade == "exact" else Exit.UNDECIDED
