from functools import partial
from typing import Annotated

import typer

from mistakebound.cli.output import say


def command(
    files: Annotated[list[str], typer.Argument(metavar="PATH...")],
    learner: Annotated[
        str | None,
        typer.Option("--learner", metavar="LEARNER", help="Yours, for its certificates."),
    ] = None,
    solver: Annotated[
        str | None,
        typer.Option(metavar="z3|cvc5", help="For a folder from prove: check with this too."),
    ] = None,
) -> int:
    """Validate certificates, and folders from prove."""
    from mistakebound.proving.stored import recheck
    from mistakebound_specs.__main__ import recheck_files

    return recheck_files(files, partial(recheck, learner=learner, solver=solver, progress=say))
