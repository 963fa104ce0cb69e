"""A person at the terminal, as a player of any game."""

import asyncio
import json
import signal
import sys
import time
from collections.abc import Sequence
from typing import Any

from showdown._base.errors import ProviderError
from showdown._cli import terminal
from showdown._engine.spot_names import with_symbols
from showdown._models import Player
from showdown._play import bot_reply
from showdown._scoring import HANDED_OVER
from showdown.games import Game, NumberField, Record, Reply, Table, Turn

_SECONDS_TO_WATCH_A_MOVE = 0.4


class PersonLeft(ProviderError):
    """The person quit. As after a provider's failure, the open decision stays open."""


class Person(Player):
    billed = False

    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._beliefs = [f for f in game.reply_format.fields if isinstance(f, NumberField)]
        self._turn: Turn | None = None
        self._stand_in: tuple[int, str] | None = None
        """The episode that was handed to a bot, and the bot."""

    def print_help(self) -> None:
        lines = ["Type a move, its number, or enough of it to tell it from the others."]
        if self._beliefs:
            names = " and ".join(belief.name for belief in self._beliefs)
            lines.append(f"To have your beliefs scored too, put {names} after the move.")
        lines += [
            f"`auto BOT` lets a bot finish this episode for you: {', '.join(self._game.bots)}.",
            "`rules` shows what a model is told. `quit` or Ctrl-C stops, and keeps your moves.",
        ]
        terminal.say("\n".join(lines) + "\n", "dim")

    async def ask(self, turn: Turn) -> Reply:
        self._turn, decision = turn, turn.decision
        sample = turn.episode.index * self._game.traits.samples_per_episode + decision.sample
        terminal.say(f"{self._game.sample_name.title()} {sample + 1}, {decision.stage}", "bold")
        groups = self._game.situation(decision.observation).cards
        lines = [f"{name:7} {with_symbols(cards)}" for name, cards in groups.items() if cards]
        terminal.say_with_cards("\n".join([*lines, turn.episode.narrate(decision)]).strip())
        started = time.perf_counter()
        while not (self._stand_in and self._stand_in[0] == turn.episode.index):
            menu = "  ".join(f"[{n}] {name}" for n, name in enumerate(decision.legal_actions, 1))
            if reply := self._obey(read_line(f"{menu} > ").lower().split(), turn):
                return Reply(json.dumps(reply), latency=round(time.perf_counter() - started, 3))
        if sys.stdout.isatty():
            await asyncio.sleep(_SECONDS_TO_WATCH_A_MOVE)
        bot = self._game.bots[self._stand_in[1]]
        return Reply(bot_reply(bot, turn).text, finish_reason=HANDED_OVER)

    def print_grade(self, record: Record) -> None:
        """Show what every action was worth, and what happened next."""
        if record.player is not None or self._turn is None:
            return
        if record.values is None:
            terminal.say(f"{record.action}. These options have no answer key.")
        else:
            rows = [
                [
                    "played" if action == record.action else "",
                    action,
                    value,
                    "best" if action in (record.best_actions or ()) else "",
                ]
                for action, value in record.values.items()
            ]
            terminal.print_grid(Table("", [""] * 4, rows, coloured=True))
            cost = f"That gave up {record.loss:.4f} {self._game.unit}."
            terminal.say("A best move." if record.correct else cost, "bold")
        if result := self._turn.episode.narrate_result(record):
            terminal.say_with_cards(result)
        terminal.say()

    def _obey(self, words: list[str], turn: Turn) -> dict[str, str | float] | None:
        """The reply that a typed line stands for, or None if the person must be asked again."""
        try:
            match words:
                case [] | ["help" | "?"]:
                    self.print_help()
                case ["quit" | "exit" | "q"]:
                    raise PersonLeft
                case ["rules"]:
                    terminal.say(f"{self._game.system_prompt}\n")
                case ["auto", *name]:
                    bot = pick(" ".join(name).removeprefix("bot:"), list(self._game.bots))
                    self._stand_in = (turn.episode.index, bot)
                case [move, *beliefs]:
                    return self._reply(pick(move, turn.decision.legal_actions), beliefs)
        except ValueError as mistyped:
            terminal.say(str(mistyped), "yellow")
        return None

    def _reply(self, action: str, beliefs: Sequence[str]) -> dict[str, str | float]:
        reply_format = self._game.reply_format
        reply: dict[str, str | float] = {reply_format.action_field: action}
        reply |= {field.name: "" for field in reply_format.fields if field not in self._beliefs}
        if len(beliefs) > len(self._beliefs):
            raise ValueError(f"Too many words: {' '.join(beliefs[len(self._beliefs) :])!r}.")
        for field, text in zip(self._beliefs, beliefs, strict=False):
            is_number = text.replace(".", "", 1).removeprefix("-").isdecimal()
            if not (is_number and field.minimum <= float(text) <= field.maximum):
                span = f"from {field.minimum:g} to {field.maximum:g}"
                raise ValueError(f"{field.name} is a number {span}, not {text!r}.")
            reply[field.name] = float(text)
        return reply


def pick(typed: str, choices: Sequence[str]) -> str:
    """The choice that `typed` names: in full, by its number, or by how a word of it starts."""
    numbered = {str(number): choice for number, choice in enumerate(choices, start=1)}
    if exact := next((c for c in choices if c.lower() == typed), numbered.get(typed)):
        return exact
    begun = [choice for choice in choices if typed and f"_{typed}" in f"_{choice.lower()}"]
    # A bare number only ever counts down the menu, or 3 could mean raise_3x as well.
    if len(begun) != 1 or typed.isdecimal():
        raise ValueError(f"{typed!r} is not one of: {', '.join(choices)}.")
    return begun[0]


def read_line(prompt: str) -> str:
    """Raises `PersonLeft` at Ctrl-C or at the end of the input."""
    # asyncio's handler only cancels a task, which would leave `input` waiting for Enter.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        line = input(terminal.printable(prompt))
    except (KeyboardInterrupt, EOFError):
        terminal.say()
        raise PersonLeft from None
    finally:
        signal.signal(signal.SIGINT, handler)
    if not sys.stdin.isatty():  # only a terminal shows what was typed
        terminal.say(line)
    return line
