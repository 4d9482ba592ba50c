from pathlib import Path
from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, answer, progress, say


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Certificates, sweeps, or folders from verify or prove."
        ),
    ],
    format: Annotated[
        str, typer.Option(metavar="latex|bibtex|markdown|csv", help="What to print.")
    ] = "latex",
    x: Annotated[
        str | None,
        typer.Option("--x", metavar="NAME", help="One table for all, with rows for this value."),
    ] = None,
    name: options.Names = None,
    learner: options.Learners = None,
    solver: Annotated[
        str, typer.Option(metavar="z3|cvc5", help="What discharges the obligations of a proof.")
    ] = "z3",
) -> Exit:
    """Recheck results, and print a table and a sentence to cite."""
    from mistakebound.publishing.certificates import Undecided
    from mistakebound.publishing.cite import cite

    try:
        with progress() as show:
            text = cite(
                *paths,
                format=format,
                x=x,
                names=name or (),
                learner=learner,
                solver=solver,
                progress=show,
            )
    except Undecided as error:
        say(f"error: {error}")
        return Exit.UNDECIDED
    answer(text.removesuffix("\n"))
    return Exit.OK
