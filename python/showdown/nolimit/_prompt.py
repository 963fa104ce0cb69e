"""The messages of single-decision poker.

The rules are in the user message, because users replace the system message with their own.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from showdown.nolimit._options import PokerOptions

VERSION = "poker-1"

SYSTEM_PROMPT = (
    'Reply with one JSON object and nothing else: {"action": "fold | call | raise"}, '
    "naming one of the three."
)

_TEMPLATE = """\
You are playing one hand of no-limit Texas hold'em at a table of {seats}. Your goal is the \
greatest expected number of chips. Every seat began with {stack} chips, and the blinds are \
{small_blind} and {big_blind}.{heads_up} Every bet or raise is {raise_size} chips on top of a \
call, or all-in if that is less. There is no limit on the number of raises.

{future}

Street: {street}
Your position: {position}
Your cards: {hole}
Board: {board}
Pot: {pot}
To call: {to_call}

Seats, clockwise from the left of the button:
{seat_lines}

Betting so far, with the chips that each move added:
{betting_lines}

Your actions:
{action_lines}

Reply with a JSON object whose only field, "action", is "fold", "call" or "raise"."""

_ONE_DECISION = (
    "You make one decision. After it, your seat checks or calls at every turn until the hand ends."
)
_RULE_OPPONENTS = (
    "Your opponents ignore their cards. At each turn, each one folds with probability {:g}, calls "
    "with probability {:g} and raises with probability {:g}. It checks instead of folding or "
    "calling when it owes nothing, and calls instead of raising when no raise is possible."
)
_MODEL_OPPONENTS = (
    "Your opponents' moves so far were drawn at random, whatever their cards. From now on each "
    "opponent is a language model that sees its own cards and is asked at each of its turns."
)
_EVERY_TURN = "You are asked again at each of your turns. You cannot see the other seats' cards."


def render(
    seen: Mapping[str, Any], options: PokerOptions, raise_size: int, *, is_hero: bool
) -> str:
    """An observation in words, with every rule that the answer key depends on."""
    opponents = (
        _MODEL_OPPONENTS if options.seated_models else _RULE_OPPONENTS.format(*options.opp_probs)
    )
    heads_up = " The button posts the small blind." if options.num_opponents == 1 else ""
    return _TEMPLATE.format(
        seats=len(seen["seats"]),
        stack=options.starting_stack,
        small_blind=options.small_blind,
        big_blind=options.big_blind,
        heads_up=heads_up,
        raise_size=raise_size,
        future=f"{_ONE_DECISION} {opponents}" if is_hero else _EVERY_TURN,
        street=seen["street"],
        position=seen["position"],
        hole=" ".join(seen["hole_cards"]),
        board=" ".join(seen["community_cards"]) or "none yet",
        pot=seen["pot"],
        to_call=seen["to_call"],
        seat_lines="\n".join(_seat_lines(seen)),
        betting_lines="\n".join(betting_lines(seen["betting"])) or "- only the blinds",
        action_lines="\n".join(_action_lines(seen)),
    )


def _seat_lines(seen: Mapping[str, Any]) -> Iterator[str]:
    for seat in seen["seats"]:
        you = " (you)" if seat["position"] == seen["position"] else ""
        status = ", folded" if seat["folded"] else "" if seat["stack"] else ", all-in"
        chips = f"stack {seat['stack']}, {seat['in_pot']} in the pot"
        yield f"- {seat['position']}{you}: {chips}{status}"


def betting_lines(betting: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    for street, moves in groupby(betting, itemgetter("street")):
        told = (f"{m['position']} {m['move']}s {m['chips'] or ''}".rstrip() for m in moves)
        yield f"- {street}: {', '.join(told)}"


def _action_lines(seen: Mapping[str, Any]) -> Iterator[str]:
    if seen["to_call"]:
        yield "- fold: give up the hand"
        yield f"- call: put in {seen['to_call']}"
    else:
        yield "- fold: check, because you owe nothing"
        yield "- call: check"
    if seen["to_raise"]:
        yield f"- raise: put in {seen['to_raise']}"
    else:
        yield "- raise: call, because no raise is possible"
