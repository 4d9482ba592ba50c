from pathlib import Path
from typing import Annotated

import typer

from mistakebound.cli import options
from mistakebound.cli.output import Exit, conclude, progress
from mistakebound.runtime.limits import DEFAULT_TIMEOUT


def command(
    rule: Annotated[
        str, typer.Argument(metavar="RULE", help="A built-in rule, file.py:Name or module:Name.")
    ],
    bound: Annotated[str, typer.Option(metavar="EXPR", help="The bound, in n, k, m and params.")],
    concept_class: Annotated[
        str | None, typer.Option("--class", help="disjunction, expert, r-of-k or parity.")
    ] = None,
    potential: Annotated[
        str | None,
        typer.Option(metavar="EXPR", help="It may use u and left. Default: try the usual ones."),
    ] = None,
    invariant: Annotated[
        list[str] | None, typer.Option(metavar="EXPR", help="True in every state. Repeatable.")
    ] = None,
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="EXPR", help="A condition, which frees the params in it. Repeatable."),
    ] = None,
    param: options.Params = None,
    m: Annotated[
        int | None,
        typer.Option("-m", help="Wrong labels. Default: any if a formula has m or left, else 0."),
    ] = None,
    tie: options.Tie = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Store the statement and its obligations.")
    ] = None,
    as_json: options.AsJson = False,
) -> Exit:
    """Prove a rule's mistake bound for all sizes, by a potential function."""
    from mistakebound.proving.run import prove

    with progress() as show:
        proof = prove(
            rule,
            concept_class,
            bound=bound,
            potential=potential,
            invariants=invariant or (),
            assume=assume or (),
            params=options.split_params(param),
            m=m,
            tie=tie,
            timeout=timeout,
            out=out,
            progress=show,
        )
    return conclude(proof, as_json=as_json)
