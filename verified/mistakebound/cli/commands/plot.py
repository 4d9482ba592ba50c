from pathlib import Path
from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, answer, progress
from mistakebound_specs.errors import printable


def command(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Sweeps or certificates.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .pdf, .svg or .png file.")],
    kind: Annotated[
        str | None,
        typer.Option(metavar="worst-case|trade-off|weight", help="Default: what suits PATH."),
    ] = None,
    x: Annotated[
        str | None,
        typer.Option("--x", metavar="NAME", help="The x axis. Default: the first that varies."),
    ] = None,
    log_x: Annotated[bool, typer.Option("--log-x", help="A logarithmic x axis.")] = False,
    log_y: Annotated[bool, typer.Option("--log-y", help="A logarithmic y axis.")] = False,
    name: options.Names = None,
    n: options.NRange = None,
    k: options.KRange = None,
    t: options.TRange = None,
    m: options.MRange = None,
    rounds: options.RoundsRange = None,
    param: options.ParamRanges = None,
    learner: options.Learners = None,
) -> Exit:
    """Draw worst cases, mistakes against cost, or a witness's surviving weight.

    The sizes and --param pick the cells to draw.
    """
    from mistakebound.publishing.plot import plot

    with progress() as show:
        plot(
            *paths,
            out=out,
            kind=kind,
            x=x,
            log_x=log_x,
            log_y=log_y,
            names=name or (),
            n=n,
            k=k,
            t=t,
            m=m,
            rounds=rounds,
            params=options.split_params(param),
            learner=learner,
            progress=show,
        )
    answer(printable(f"Wrote {out}"))
    return Exit.OK
