"""`showdown ev`."""

from __future__ import annotations

import csv
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from showdown._cards import card_names
from showdown._cli import arguments, terminal
from showdown._cli.spot_file import Row, SpotFile, as_text, distinct
from showdown._errors import InputError
from showdown.games import Table
from showdown.holdem import Ruleset, solve
from showdown.holdem._queries import STREET_BY_BOARD
from showdown.holdem._ruleset import STREETS, as_ruleset
from showdown.holdem._session import answer_key


def ev(
    hole: Annotated[str | None, typer.Argument(help="Two cards, such as AhKd.")] = None,
    board: Annotated[str, typer.Argument(help="None, three or five cards.")] = "",
    file: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="A table with hole and board columns; - for stdin."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="The file's encoding.")] = "utf-8-sig",
    ruleset: arguments.RulesetFile = None,
    as_json: arguments.AsJson = False,
) -> None:
    """The exact value of each action in a Hold'em spot, or in each row of a file."""
    rules = as_ruleset(ruleset)
    if hole is not None and file is None:
        _print_spot(_value_spot(hole, board, rules), as_json)
    elif file is not None and hole is None:
        _value_file(file, encoding, rules, as_json)
    else:
        raise InputError("give hole cards, as in `showdown ev AhKd`, or --file, but not both")


def _value_spot(hole: str, board: str, rules: Ruleset, *, quiet: bool = False) -> dict[str, Any]:
    hole_cards, board_cards = card_names(hole), card_names(board)
    if len(hole_cards) == 2 and not board_cards and not quiet:
        with terminal.progress_bar("solving") as progress:
            solve(rules, progress=progress)
    key = answer_key(hole_cards, board_cards, rules)
    return {
        "hole": hole_cards,
        "board": board_cards,
        "street": STREETS[STREET_BY_BOARD[len(board_cards)]],
        "values": key.values,
        "best_actions": key.best_actions,
    }


def _print_spot(spot: dict[str, Any], as_json: bool) -> None:
    if as_json:
        terminal.print_json(spot)
        return
    rows = [
        [action, value, "best" if action in spot["best_actions"] else ""]
        for action, value in spot["values"].items()
    ]
    title = f"{' '.join(spot['hole'])}, {spot['street']} {' '.join(spot['board'])}"
    terminal.print_tables([Table(title, ["action", "antes", ""], rows, digits=6, coloured=True)])


def _value_file(path: Path, encoding: str, rules: Ruleset, as_json: bool) -> None:
    with _open(path, encoding) as lines:
        try:
            table = SpotFile(lines)
            if not table.has_board:
                terminal.tell(f"warning: {path} has no board column, so every row is preflop")
            if as_json:
                _write_json(table, rules)
            else:
                _write_csv(table, rules)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except UnicodeError:
            raise InputError(
                f"{path} is not {encoding.removesuffix('-sig')} text: save it as CSV UTF-8, or "
                "give --encoding, such as cp1252 or utf-16"
            ) from None


def _open(path: Path, encoding: str) -> TextIO:
    try:
        if str(path) == "-":
            return io.TextIOWrapper(sys.stdin.buffer, encoding, newline="")
        return path.open(encoding=encoding, newline="")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except LookupError:
        raise InputError(f"unknown --encoding {encoding!r}") from None


def _valued_rows(table: SpotFile, rules: Ruleset) -> Iterator[tuple[Row, dict[str, Any]]]:
    solved = False
    for row in table:
        try:
            spot = _value_spot(row.hole, row.board, rules, quiet=solved)
        except InputError as error:
            raise InputError(f"line {row.line}: {error}") from None
        solved = solved or not spot["board"]
        yield row, spot


def _write_csv(table: SpotFile, rules: Ruleset) -> None:
    actions = list({action: None for street in STREETS for action in rules.actions(street)})
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    shown = terminal.printable if sys.stdout.isatty() else as_text
    writer = csv.writer(sys.stdout)
    writer.writerow(map(shown, distinct([*table.columns, "street", *actions, "best_actions"])))
    for row, spot in _valued_rows(table, rules):
        values = (spot["values"].get(action) for action in actions)
        best = " ".join(spot["best_actions"])
        writer.writerow([*map(shown, row.cells), spot["street"], *values, best])


def _write_json(table: SpotFile, rules: Ruleset) -> None:
    """One array, written a row at a time."""
    names, lead = distinct(table.columns), ""
    print("[", end="")
    for row, spot in _valued_rows(table, rules):
        columns = dict(zip(names, row.cells, strict=True))
        print(f"{lead}\n{json.dumps({'line': row.line, **spot, 'columns': columns})}", end="")
        lead = ","
    print("\n]")
