"""The system message of the Count. It is the same for every seat, and at every table."""

from __future__ import annotations

import json

from showdown.count._options import CountOptions
from showdown.games import ReplyFormat

VERSION = "count-1"

_TEMPLATE = """\
You are playing the Count, at a table of {seats} seats: yours and {others} more. Your goal is the \
greatest expected number of chips for yourself over the whole shoe.

The shoe starts with {winners} and {losers}, shuffled, and every seat knows this. One card is \
turned in each round and is not put back. The shoe is dealt to its end.

How a round goes:
- Every seat chooses in secret, and at the same time, to bet or to pass.
- The next card is turned face up, whether or not anyone bet.
- If it is a winner, one pot of {pot} is split equally among the seats that bet.
- If it is a loser, each seat that bet loses {loss}.
- A seat that passed wins and loses nothing.
- Every seat then learns the card, and how many seats bet.

You are never told what is left in the shoe, or how the other seats choose. They keep their seats \
for the whole shoe.

Each message shows one round as a JSON object, and you remember nothing from other messages. \
Rounds count from 1. {memory} A round shows its card, its number of bettors (you included, if you \
bet) and your move.

Reply with JSON only: one object that fits this schema, with nothing before or after it.
{schema}

- action: your move in this round.
- p_win: your probability, from 0 to 1, that this round's card is a winner.
- expected_other_bettors: how many of the other seats you expect to bet in this round, from 0 to \
{others}. It need not be a whole number.{note}"""

_MEMORY = {
    "history": "history lists the finished rounds, oldest first.",
    "notes": (
        "last_round is the round just finished, and your_note is the note that you last wrote, "
        "before that round's card was turned."
    ),
}

_NOTE = """
- note: whatever you want to know in the next round, in at most {limit} characters. It replaces \
your old note, and is your only memory. No other seat sees it."""


def system_prompt(options: CountOptions, reply_format: ReplyFormat) -> str:
    return _TEMPLATE.format(
        seats=options.seats,
        others=options.seats - 1,
        winners=_counted(options.winners, "winning card"),
        losers=_counted(options.losers, "losing card"),
        pot=_counted(options.pot, "chip"),
        loss=_counted(options.loss, "chip"),
        memory=_MEMORY[options.memory],
        schema=json.dumps(reply_format.schema(), separators=(",", ":")),
        note=_NOTE.format(limit=options.max_note_chars) if options.memory == "notes" else "",
    )


def _counted(number: float, noun: str) -> str:
    return f"{number:.15g} {noun}{'' if number == 1 else 's'}"
