"""The arguments that several commands share."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from showdown import games
from showdown._base.errors import InputError
from showdown._base.validation import read_text, with_ruleset

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help=f"One of {', '.join(games.names())}.")
]
GameOptions = Annotated[
    str | None, typer.Option("-a", "--options", metavar="JSON", help="The game's options.")
]
RulesetFile = Annotated[
    Path | None, typer.Option("--ruleset", metavar="FILE", help="A ruleset, as JSON.")
]
SystemPromptFile = Annotated[
    Path | None,
    typer.Option("--system-prompt", metavar="FILE", help="Send this file as the system message."),
]
Seed = Annotated[int | None, typer.Option("--seed", help="Fixes the cards. 0 by default.")]
HtmlFile = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE", help="Also write a page that works offline."),
]
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        "-m",
        metavar="NAME",
        help="bot:NAME, a name after openai:, anthropic:, gemini:, openrouter: or ollama:, or any "
        "name with --base-url. Bots by default. Repeat it to rank several.",
    ),
]
Folders = Annotated[
    list[Path], typer.Argument(metavar="DIR...", help="Run folders, folders of them, or packs.")
]
TableFile = Annotated[
    Path | None,
    typer.Option(
        "--table", metavar="FILE", help="Also write each decision: .csv, .parquet, .jsonl."
    ),
]
PackFile = Annotated[
    Path | None,
    typer.Option("--pack", metavar="FILE", help="Also pack the runs into one zip file, to share."),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Count the requests and their tokens, and ask nothing.")
]
_OFFLINE = "Offline, with no server"
Export = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Write the open requests: a file a model.", rich_help_panel=_OFFLINE
    ),
]
Replies = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="Take in a batch's results. Repeatable.", rich_help_panel=_OFFLINE
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DeadCards = Annotated[
    str, typer.Option(metavar="CARDS", help="Cards that are known to be out of the deck.")
]

SPOTS_PANEL = "A table of spots"
_spots_option = partial(typer.Option, rich_help_panel=SPOTS_PANEL)
SpotFile = Annotated[
    Path | None,
    _spots_option(
        "--file",
        metavar="FILE",
        help="CSV, Excel, JSON or Parquet, with hole and board columns; - for stdin.",
    ),
]
SpotsOut = Annotated[
    Path | None,
    _spots_option(
        metavar="FILE", help="Write here, as .csv, .tsv, .jsonl, .parquet or .json, not to stdout."
    ),
]
IgnoredColumns = Annotated[
    list[str] | None, _spots_option(metavar="COLUMN", help="Do not read this column as cards.")
]
Sheet = Annotated[str | None, _spots_option(metavar="NAME", help="The workbook's sheet to read.")]
Encoding = Annotated[str | None, _spots_option(help="The encoding, if it is guessed wrongly.")]


def json_object(text: str | None, flag: str) -> dict[str, Any] | None:
    """The JSON object given after `flag`."""
    if text is None:
        return None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{flag} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise InputError(f"""{flag} must be a JSON object, such as '{{"name": 1}}'""")
    return value


def game_options(options: str | None, ruleset: Path | None) -> dict[str, Any]:
    """The options that `-a` and `--ruleset` give together."""
    return dict(with_ruleset(json_object(options, "-a"), ruleset) or {})


def system_prompt_text(path: Path | None) -> str | None:
    """A user's prompt, byte for byte: even a byte-order mark is kept."""
    text = None if path is None else read_text(path, "utf-8")
    if text is not None and not text.removeprefix("\ufeff").strip():
        raise InputError(f"{path} is empty, so the model would be told nothing of the game")
    return text
