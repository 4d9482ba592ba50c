"""The command line."""

import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from mistakebound.cli import commands
from mistakebound.cli.output import Exit, prompt_interrupts, say
from mistakebound.version import __version__
from mistakebound_specs.errors import FalseCertificate, MistakeboundError


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"mistakebound {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Check the mistake bounds of online learners.

    Exit status: 0 decided and nothing failed; 1 a bound refuted, mistakes unbounded, or a
    certificate or check failed; 2 bad input; 3 undecided.
    """


def main(arguments: Sequence[str] | None = None) -> int:
    app = typer.Typer(
        callback=_overview,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    with prompt_interrupts():
        try:
            return int(app(arguments, prog_name="mistakebound", standalone_mode=False))
        except typer.TyperException as error:
            say(f"error: {error.format_message()}")
            return Exit.BAD_INPUT
        except MistakeboundError as error:
            say(f"error: {error}")
            return Exit.FAILED if isinstance(error, FalseCertificate) else Exit.BAD_INPUT
        except MemoryError:
            say("error: out of memory; try a smaller size")
            return Exit.BAD_INPUT
