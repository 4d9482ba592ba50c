"""Options that several commands take, so that each has one name and one meaning."""

from pathlib import Path
from typing import Annotated

import typer

from mistakebound_specs.errors import BadInput, quoted

Learner = Annotated[
    str, typer.Argument(metavar="LEARNER", help="A built-in name, file.py:Name or module:Name.")
]
ConceptClass = Annotated[
    str | None,
    typer.Option("--class", help="A built-in class, file.py:Name or a .csv truth table."),
]
N = Annotated[int | None, typer.Option("-n", help="The number of variables, or of points.")]
K = Annotated[int | None, typer.Option("-k", help="The class's k, such as a parity's weight.")]
T = Annotated[int | None, typer.Option("-t", help="Blocks, for cover. Default: Corollary 2.2's.")]
M = Annotated[int | None, typer.Option("-m", help="Allow this many wrong labels. Default: 0.")]
Rounds = Annotated[
    int | None, typer.Option("--rounds", metavar="T", help="Only sequences of at most T rounds.")
]
Tie = Annotated[
    str | None, typer.Option("--tie", metavar="0|1|any", help="What a tie predicts. Default: 0.")
]
Bound = Annotated[
    str | None,
    typer.Option("--bound", metavar="EXPR", help="A bound to check, in n, k, m and any param."),
]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUE", help="A named value. Repeatable."),
]
Engine = Annotated[str, typer.Option("--engine", metavar="E", help="An engine, such as walk.")]
Ignore = Annotated[
    list[str] | None,
    typer.Option("--ignore", metavar="FIELD", help="Assume a field has no effect. Repeatable."),
]
Timeout = Annotated[
    float, typer.Option("--timeout", metavar="SECONDS", help="Give up as undecided after this.")
]
Seed = Annotated[int, typer.Option("--seed", help="The seed of every random choice.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Certificate = Annotated[
    Path | None, typer.Option("--out", metavar="FILE", help="Write a certificate.")
]

# Several values of each: the cells of a sweep, or those to draw.
NRange = Annotated[
    str | None, typer.Option("-n", metavar="RANGE", help="Values of n, such as 4..8,16.")
]
KRange = Annotated[str | None, typer.Option("-k", metavar="RANGE", help="Values of k.")]
TRange = Annotated[str | None, typer.Option("-t", metavar="RANGE", help="Blocks, for cover.")]
MRange = Annotated[str | None, typer.Option("-m", metavar="RANGE", help="Wrong labels.")]
RoundsRange = Annotated[str | None, typer.Option("--rounds", metavar="RANGE", help="Horizons.")]
ParamRanges = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUES", help="Such as alpha=1.5,2,3. Repeatable."),
]

# For stored results.
Names = Annotated[
    list[str] | None, typer.Option("--name", metavar="TEXT", help="A display name for each PATH.")
]
Learners = Annotated[
    list[str] | None,
    typer.Option("--learner", metavar="LEARNER", help="Yours, for its certificates. Repeatable."),
]


def split_params(pairs: list[str] | None) -> dict[str, str]:
    """NAME=VALUE pairs, with each value as it was typed."""
    params: dict[str, str] = {}
    for pair in pairs or []:
        name, equals, text = pair.partition("=")
        if not equals or not name.isidentifier():
            raise BadInput(f"--param must be NAME=VALUE, got {quoted(pair)}")
        if name in params:
            raise BadInput(f"--param {name} is given twice")
        params[name] = text
    return params


def parse_params(pairs: list[str] | None) -> dict[str, object]:
    """NAME=VALUE pairs, with each value read as JSON if it is that."""
    from mistakebound.runtime.params import typed_value

    return {name: typed_value(text) for name, text in split_params(pairs).items()}
