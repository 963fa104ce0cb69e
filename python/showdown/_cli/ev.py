"""`showdown ev`."""

from typing import Annotated

import typer

from showdown import _core
from showdown._base.errors import InputError
from showdown._cli import arguments, terminal
from showdown.holdem._queries import spot_chips
from showdown.holdem._ruleset import STREETS, Ruleset, as_ruleset
from showdown.holdem._solver import preflop_chips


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
        _print_spot(hole, board, dealer, dead, rules, as_json)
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


def _print_spot(
    hole: str, board: str, dealer: str, dead: str, rules: Ruleset, as_json: bool
) -> None:
    spot = _core.Spot(hole, board, dealer, dead, rules._deck)
    if spot.opening is not None and spot.shown == rules.dealer_cards_face_up:
        with terminal.progress_bar("solving") as progress:
            preflop_chips(rules, progress=progress)
    chips, street = spot_chips(spot, rules), STREETS[spot.street]
    values = {action: total / (spot.deals * rules.ante) for action, total in chips.items()}
    best = [action for action, total in chips.items() if total == max(chips.values())]
    others = {"dealer": _core.card_names(dealer), "dead": _core.card_names(dead)}
    seen = {name: cards for name, cards in others.items() if cards}
    if as_json:
        cards = {"hole": spot.hole, "board": _core.card_names(board), **seen}
        terminal.print_json(cards | {"street": street, "values": values, "best_actions": best})
        return
    title = [spot.hole, [street, *_core.card_names(board)], *([k, *v] for k, v in seen.items())]
    figures = {action: f"{value:z,.6f}" for action, value in values.items()}
    left, right = max(map(len, figures)), max(map(len, figures.values()))
    print(", ".join(map(" ".join, title)), f"{'action':{left}}   {'antes':>{right}}", sep="\n")
    for action, figure in figures.items():
        print(f"{action:{left}}   {figure:>{right}}{'   best' if action in best else ''}")
