from pathlib import Path
from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, answer, progress
from mistakebound_specs.errors import printable


def command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A sweep, or one certificate.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .pdf, .svg or .png file.")],
    kind: Annotated[
        str | None,
        typer.Option(metavar="worst-case|trade-off|weight", help="Default: what suits PATH."),
    ] = None,
    n: Annotated[str | None, typer.Option("-n", metavar="RANGE", help="Only these n.")] = None,
    k: Annotated[str | None, typer.Option("-k", metavar="RANGE", help="Only these k.")] = None,
    t: Annotated[str | None, typer.Option("-t", metavar="RANGE", help="Only these t.")] = None,
    learner: options.CheckedLearner = None,
) -> Exit:
    """Draw a sweep's worst cases, its trade-off over t, or a witness's surviving weight."""
    from mistakebound.publishing.plot import plot

    with progress() as show:
        plot(path, out=out, kind=kind, n=n, k=k, t=t, learner=learner, progress=show)
    answer(printable(f"Wrote {out}"))
    return Exit.OK
