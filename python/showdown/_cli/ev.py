"""`showdown ev`. One spot is a short job, so its path imports as little as it can."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from showdown import _core
from showdown._cli import arguments, terminal
from showdown._errors import InputError
from showdown.holdem._queries import spot_chips
from showdown.holdem._ruleset import STREETS, Ruleset, as_ruleset
from showdown.holdem._solver import preflop_table

_FILE = "A table of spots"


def ev(
    hole: Annotated[str | None, typer.Argument(help="Two cards, such as AhKd, or AKs.")] = None,
    board: Annotated[str, typer.Argument(help="None, three or five cards.")] = "",
    dealer: Annotated[
        str, typer.Option(metavar="CARDS", help="The dealer's cards that are seen, up to two.")
    ] = "",
    dead: Annotated[
        str, typer.Option(metavar="CARDS", help="Cards that are known to be out of the deck.")
    ] = "",
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            metavar="FILE",
            help="CSV, JSON Lines or Parquet, with hole and board columns; - for stdin.",
            rich_help_panel=_FILE,
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Write here, as .csv, .tsv, .jsonl, .parquet or .json, not to stdout.",
            rich_help_panel=_FILE,
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Do not read this column as cards.", rich_help_panel=_FILE
        ),
    ] = None,
    encoding: Annotated[
        str, typer.Option(help="The file's encoding.", rich_help_panel=_FILE)
    ] = "utf-8-sig",
    ruleset: arguments.RulesetFile = None,
    as_json: arguments.AsJson = False,
) -> None:
    """The exact value of each action in a Hold'em spot, or in each row of a file."""
    rules = as_ruleset(ruleset)
    if hole is not None and file is None:
        if out or ignore:
            raise InputError("--out and --ignore go with --file")
        spot = _value_spot(hole, board, dealer, dead, rules)
        terminal.print_json(spot) if as_json else _print_spot(spot)
    elif file is not None and hole is None:
        if dealer or dead:
            raise InputError("with --file, give those cards in columns named dealer and dead")
        from showdown._cli.spot_file import value_file

        value_file(file, out, rules, encoding=encoding, ignored=ignore or (), as_json=as_json)
    else:
        raise InputError("give hole cards, as in `showdown ev AhKd`, or --file, but not both")


def _value_spot(hole: str, board: str, dealer: str, dead: str, rules: Ruleset) -> dict[str, Any]:
    spot = _core.Spot(hole, board, dealer, dead)
    if spot.opening is not None and spot.shown == rules.dealer_cards_face_up:
        with terminal.progress_bar("solving") as progress:
            preflop_table(rules, progress=progress)
    chips = spot_chips(spot, rules)
    seen = {"dealer": _core.card_names(dealer), "dead": _core.card_names(dead)}
    return {
        "hole": spot.hole,
        "board": _core.card_names(board),
        **{name: cards for name, cards in seen.items() if cards},
        "street": STREETS[spot.street],
        "values": {action: total / (spot.deals * rules.ante) for action, total in chips.items()},
        "best_actions": [action for action, total in chips.items() if total == max(chips.values())],
    }


def _print_spot(spot: dict[str, Any]) -> None:
    """Not through Rich, which is slow to import. No text here is a user's own."""
    seen = (f"{name} {' '.join(spot[name])}" for name in ("dealer", "dead") if name in spot)
    title = [" ".join(spot["hole"]), " ".join([spot["street"], *spot["board"]]), *seen]
    figures = {action: f"{value:z,.6f}" for action, value in spot["values"].items()}
    left, right = max(map(len, figures)), max(map(len, figures.values()))
    lines = [", ".join(title), f"{'action':{left}}   {'antes':>{right}}"]
    for action, figure in figures.items():
        best = "   best" if action in spot["best_actions"] else ""
        lines.append(f"{action:{left}}   {figure:>{right}}{best}")
    sys.stdout.write("\n".join(lines) + "\n")
