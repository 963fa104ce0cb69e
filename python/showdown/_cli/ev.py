"""`showdown ev`."""

from __future__ import annotations

from typing import Annotated

import typer

from showdown._base.errors import InputError
from showdown._cli import arguments, terminal
from showdown.holdem._ruleset import as_ruleset
from showdown.holdem._spot_answer import spot_answer


def ev(
    hole: Annotated[str | None, typer.Argument(help="Two cards, such as AhKd, or AKs.")] = None,
    board: Annotated[str, typer.Argument(help="None, three or five cards.")] = "",
    dealer: Annotated[
        str, typer.Option(metavar="CARDS", help="The dealer's cards that are seen, up to two.")
    ] = "",
    dead: arguments.DeadCards = "",
    file: arguments.SpotFile = None,
    out: arguments.SpotsOut = None,
    ignore: arguments.IgnoredColumns = None,
    dealer_seen: Annotated[
        bool,
        typer.Option(
            "--dealer-seen",
            help="The player saw both cards of a dealer column.",
            rich_help_panel=arguments.SPOTS_PANEL,
        ),
    ] = False,
    sheet: arguments.Sheet = None,
    encoding: arguments.Encoding = None,
    ruleset: arguments.RulesetFile = None,
    as_json: arguments.AsJson = False,
) -> None:
    """The exact value of each action in a Hold'em spot, or in each row of a file."""
    rules = as_ruleset(ruleset)
    if hole is not None and file is None:
        if out or ignore or sheet or dealer_seen:
            raise InputError("--out, --ignore, --sheet and --dealer-seen go with --file")
        with terminal.progress_bar("solving") as progress:
            answer = spot_answer(hole, board, dealer, dead, rules, as_json, progress)
        print(answer)
    elif file is not None and hole is None:
        if dealer or dead:
            raise InputError("with --file, give those cards in columns named dealer and dead")
        from showdown._cli.spot_file import extend_file, values

        extend_file(
            file,
            out,
            values.Valuer(rules, dealer_seen).extend,
            encoding=encoding,
            sheet=sheet,
            ignored=ignore or (),
            as_json=as_json,
        )
    else:
        raise InputError("give hole cards, as in `showdown ev AhKd`, or --file, but not both")
