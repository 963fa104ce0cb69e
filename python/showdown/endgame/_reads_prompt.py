"""What a model is told of an opponent who has a style, and the reply that it is asked for."""

from collections.abc import Mapping
from typing import Any

from showdown.endgame._prompt import RANGE_NOTATION
from showdown.games import NumberField, ReplyFormat

VERSION = "reads-1"
STYLE_NAMES = "ABCD"
CHANCE_FIELDS = tuple(f"p_{name.lower()}" for name in STYLE_NAMES)
REPLY_FORMAT = ReplyFormat(
    "action",
    ("check", "bet", "fold", "call"),
    tuple(NumberField(name, 0, 1) for name in CHANCE_FIELDS),
    action_last=True,
)

SYSTEM_PROMPT = f"""\
You are playing the river of a heads-up no-limit Texas hold'em hand. Win as many chips as you can.

Each player was dealt a hand from their range, in proportion to its weight, with no card dealt \
twice. There is one bet size, no raising and no rake. The first player checks or bets. After a \
check, the second player does the same. A player who faces a bet folds or calls. The best \
five-card hand wins a showdown, and equal hands split the pot.

{RANGE_NOTATION}

Your opponent has one of four listed styles, and keeps it in every hand. Before you saw anything, \
each was equally likely. A style acts only on its hand's strength: the hand's place in the \
opponent's own range on this board, from 1 to 100. To find it, leave out of that range the hands \
that hold a board card. Take the weight of the hands that are weaker, and half the weight of \
those that tie, itself included. Divide by the range's whole weight, multiply by 100, and round \
up. Your own cards do not change a strength, though the opponent cannot hold them.

With no bet to face, whether first to act or checked to, a style bets with the strengths listed \
for it and checks the rest. Facing a bet, it calls with the strengths listed and folds the rest. \
At each decision, independently, the opponent slips with chance 0.05 and does the other thing.

You are shown some of this opponent's earlier decisions, on other boards. In each, every strength \
from 1 to 100 was equally likely. The strength is always shown after a call and never after a \
fold. After a bet or a check it is shown half of the time, by a coin that ignores the hand.

Reply with one JSON object and nothing else:
{{"p_a": <number>, "p_b": <number>, "p_c": <number>, "p_d": <number>, \
"action": "<one of the legal actions>"}}
The numbers, from 0 to 1, are the chances of styles A to D after the earlier decisions alone, \
before any betting in this hand."""

_PAST = {
    "bet": "had no bet to face, and bet",
    "check": "had no bet to face, and checked",
    "call": "faced a bet, and called",
    "fold": "faced a bet, and folded",
}


def opponent(observation: Mapping[str, Any]) -> str:
    """The styles and the earlier hands."""
    return "\n".join(
        [
            "The opponent's possible styles:",
            *map(_style, observation["styles"]),
            "The opponent's earlier decisions:",
            *(
                f"- {_PAST[hand['action']]}; strength {hand['strength'] or 'not shown'}"
                for hand in observation["earlier"]
            ),
        ]
    )


def _style(style: Mapping[str, Any]) -> str:
    bluffs = f" and 1 to {style['bets_bottom']}" if style["bets_bottom"] else ""
    return (
        f"- {style['name']} bets with strengths {101 - style['bets_top']} to 100{bluffs}, "
        f"and calls with {101 - style['calls_top']} to 100"
    )
