"""Options that several commands take, so that each has one name and one meaning."""

import json
from typing import Annotated

import typer

from mistakebound_specs.errors import BadInput, quoted

Learner = Annotated[
    str, typer.Argument(metavar="LEARNER", help="A built-in name, file.py:Name or module:Name.")
]
CheckedLearner = Annotated[
    str | None,
    typer.Option("--learner", help="Your learner, for the certificates that were made from it."),
]
ConceptClass = Annotated[
    str | None,
    typer.Option("--class", help="A built-in class, file.py:Name or a .csv truth table."),
]
N = Annotated[int | None, typer.Option("-n", help="The number of variables, or of points.")]
K = Annotated[int | None, typer.Option("-k", help="The class's k, such as a parity's weight.")]
T = Annotated[int | None, typer.Option("-t", help="Blocks, for cover. Default: Corollary 2.2's.")]
Tie = Annotated[
    str | None, typer.Option("--tie", metavar="0|1|any", help="What a tie predicts. Default: 0.")
]
Bound = Annotated[
    str | None, typer.Option("--bound", metavar="EXPR", help="A bound in n, k and t to check.")
]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUE", help="An argument for the learner. Repeatable."),
]
Engine = Annotated[
    str, typer.Option("--engine", metavar="E", help="auto, z3, guided, exhaustive or blackbox.")
]
Ignore = Annotated[
    list[str] | None,
    typer.Option("--ignore", metavar="FIELD", help="Assume a field has no effect. Repeatable."),
]
Timeout = Annotated[
    float, typer.Option("--timeout", metavar="SECONDS", help="Give up as undecided after this.")
]
Seed = Annotated[int, typer.Option("--seed", help="The seed of every random choice.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}


def parse_params(pairs: list[str] | None) -> dict[str, object]:
    """NAME=VALUE pairs. A value is a number, a Boolean, None or a JSON value, and else text."""
    params: dict[str, object] = {}
    for pair in pairs or []:
        name, equals, text = pair.partition("=")
        if not equals or not name.isidentifier():
            raise BadInput(f"--param must be NAME=VALUE, got {quoted(pair)}")
        if name in params:
            raise BadInput(f"--param {name} is given twice")
        try:
            params[name] = json.loads(_PYTHON_WORDS.get(text, text))
        except (ValueError, RecursionError):
            params[name] = text
    return params
