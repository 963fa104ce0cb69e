"""The Count's system message, which is the same at every table, and what a posed round adds.

That is added to the user message, because users replace the system message with their own.
"""

import json

from showdown.count._options import CountOptions
from showdown.games import ReplyFormat

VERSION = "count-1"
POSED_VERSION = "posed-1"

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

_ONE_TABLE = """\
For this question only, you are told how the other seats choose: see tables. Take it that you play \
the later rounds perfectly."""

_SEVERAL_TABLES = """\
For this question only, you are told the ways in which the other seats may choose: one of these \
tables was drawn for the whole shoe, each as likely. Your earlier moves were made without knowing \
which. Take it that you are told which after this round, and play the later rounds perfectly."""

_TERMS = """\
 You are seat 0 of n seats. p is the share of winners among the cards left. k is the last round's \
number of bettors, or 0 in round 1. V(q) is what a bet gains on average in this round alone, if \
each other seat bets with chance q."""

_RULES = {
    "counter": "bets if V(0) > 0",
    "equilibrium": (
        "passes if V(0) <= 0, else bets if V(1) >= 0, else bets independently with the chance q "
        "at which V(q) = 0"
    ),
    "contrarian": "bets if k < n/2 and p is above half of the p at which V(0) = 0",
    "watcher": "bets if V(k/n) > 0",
    "follower": "bets if k > n/2, or if k = 0, its seat's number is even and V(0) > 0",
    "always": "always bets",
    "random": "bets independently with chance 1/2",
}


def given(tables: int) -> str:
    """What a posed round says of its tables."""
    return (_ONE_TABLE if tables == 1 else _SEVERAL_TABLES) + _TERMS


def table_in_words(rules: tuple[str, ...]) -> str:
    """`rules` are those of seats 1 and up."""
    if len(set(rules)) == 1:
        return f"Each other seat {_RULES[rules[0]]}."
    return " ".join(f"Seat {seat} {_RULES[rule]}." for seat, rule in enumerate(rules, start=1))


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
