from typing import Annotated

import typer

from mistakebound.cli import options


def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    learner: options.CheckedLearner = None,
) -> int:
    """Validate certificates with the specifications alone."""
    from mistakebound.search.recheck import supply_of
    from mistakebound_specs.__main__ import recheck_files

    return recheck_files(files, supply_of(learner))
