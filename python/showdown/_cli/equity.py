"""`showdown equity`."""

from collections import defaultdict
from dataclasses import asdict
from typing import Annotated, Any

import typer

import showdown
from showdown._base.errors import InputError
from showdown._cli import arguments, terminal
from showdown._engine.equity import DEFAULT_SAMPLES, Equity
from showdown._engine.spot_names import starting_hand, starting_hand_rows
from showdown.games import Table


def equity(
    players: Annotated[
        list[str] | None, typer.Argument(help="2 to 9 hands or ranges, such as AhKd 'QQ+,AKs'.")
    ] = None,
    board: Annotated[str, typer.Option(metavar="CARDS", help="None, or three to five.")] = "",
    dead: arguments.DeadCards = "",
    exact_limit: Annotated[
        float | None,
        typer.Option(help="Sample three or more players who have more deals than this."),
    ] = None,
    samples: Annotated[int, typer.Option(help="How many deals to sample.")] = DEFAULT_SAMPLES,
    seed: Annotated[int, typer.Option(help="Fixes the sample.")] = 0,
    file: arguments.SpotFile = None,
    out: arguments.SpotsOut = None,
    ignore: arguments.IgnoredColumns = None,
    sheet: arguments.Sheet = None,
    encoding: arguments.Encoding = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Each player's share of the pot at a showdown, in one spot or in each row of a file."""
    players = players or []
    method: dict[str, Any] = {"exact_limit": exact_limit, "samples": samples, "seed": seed}
    if file is not None:
        if board or dead:
            raise InputError("with --file, give those cards in columns named board and dead")
        from showdown._cli.spot_file import equities, extend_file

        others = list(map(showdown.Range, players))
        extend_file(
            file,
            out,
            lambda rows, roles, _: equities.extend(rows, roles, others, method),
            encoding=encoding,
            sheet=sheet,
            ignored=ignore or (),
            as_json=as_json,
            has_opponents=True,
        )
        return
    if out or ignore or sheet:
        raise InputError("--out, --ignore and --sheet go with --file")
    found = showdown.equity(players, board, dead, by_hand=True, **method)
    if as_json:
        terminal.print_json({"players": players, **asdict(found)})
    else:
        ranges = (seat for seat, hands in enumerate(found.hand_equities) if len(hands) > 1)
        terminal.print_tables([_totals(players, found), *(_chart(found, seat) for seat in ranges)])


def _totals(players: list[str], found: Equity) -> Table:
    columns = {"Equity": found.equities, "Wins": found.wins, "Ties": found.ties}
    caption = "Exact."
    if found.samples:
        columns["Standard error"] = found.standard_errors
        caption = f"Not exact: {found.samples:,} deals were sampled."
    rows = [
        [f"{seat + 1}: {player}", *(f"{shares[seat]:.2%}" for shares in columns.values())]
        for seat, player in enumerate(players)
    ]
    return Table("", ["Player", *columns], rows, caption=caption)


def _chart(found: Equity, seat: int) -> Table:
    """A cell is the mean over its hands, by how often each is held."""
    taken, held = defaultdict[str, float](float), defaultdict[str, float](float)
    for hand, frequency in found.hand_frequencies[seat].items():
        name = starting_hand([hand[:2], hand[2:]])
        taken[name] += frequency * found.hand_equities[seat][hand]
        held[name] += frequency
    chart = starting_hand_rows()
    rows = [
        [rank, *(100 * taken[name] / held[name] if name in held else None for name in names)]
        for rank, names in chart.items()
    ]
    caption = "Suited hands are above the diagonal."
    if found.samples:
        caption += " A cell has only its part of the sample, so its error is larger."
    title = f"Equity of player {seat + 1}'s hands, in percent"
    return Table(title, ["", *chart], rows, digits=0, caption=caption)
