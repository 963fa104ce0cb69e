"""What a model is told, and the reply that it is asked for."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from showdown.endgame._setup import ACTIONS, Setup, number, stage_of
from showdown.games import Decision, ReplyFormat, TextField

VERSION, TURN_VERSION = "endgame-1", "endgame-turn-1"
REPLY_FORMAT = ReplyFormat("action", ACTIONS)
MIXED_REPLY_FORMAT = ReplyFormat("action", ACTIONS, (TextField("mix", 200),))

RANGE_NOTATION = """\
The ranges are those at the start of the river. In a range, AKs is suited, AKo is offsuit, AK is \
both, and AhKh is those two cards. TT+ is the pairs from TT up, and K9s+ is K9s, KTs, KJs and KQs. \
JJ-55 and AQs-A8s are all the hands between. A weight follows a colon, as in QQ+:0.5, and is \
otherwise 1."""

_RULES = f"""\
You are playing the river of a heads-up no-limit Texas hold'em hand. Win as many chips as you can.

Both players know both ranges. Each was dealt a hand from their range, in proportion to its \
weight, with no card dealt twice. Your opponent plays an equilibrium strategy. There is no rake.

The first player checks or bets one of the listed sizes. After a check, the second player does \
the same. A player who faces a bet folds, calls or, unless the bet was all-in, raises all-in. A \
player who faces a raise folds or calls. The best five-card hand wins a showdown, and equal hands \
split the pot.

{RANGE_NOTATION}"""

_REPLY = 'Reply with one JSON object and nothing else: {"action": "<one of the legal actions>"}'
SYSTEM_PROMPT = f"{_RULES}\n\n{_REPLY}"

TURN_PROMPT = f"""\
{_RULES.replace("the river of", "the turn or the river of").replace("the river.", "that street.")}

If the turn's betting ends with two checks or a call, the river is dealt evenly from the unseen \
cards. Unless the players are all-in, they then bet again in the same way and the same order, \
with the river's sizes. A size above the stack is all-in.

{_REPLY}"""

WHOLE_RANGE_PROMPT = f"""\
{_RULES}

You are asked about every hand of your range, one at a time, and your answers together are your \
strategy. It is also scored by what an opponent who knew it could win from it.

Reply with one JSON object and nothing else: {{"action": "<one of the legal actions>", "mix": ""}}
Leave "mix" empty to take that action every time. To play this hand more than one way, give \
percentages there, as in "call 70, fold 30", and name the most frequent as "action"."""

_SHARE = re.compile(r"([a-z_]+)\W*?(\d*\.?\d+)")
_NOT_PUNCTUATION = re.compile(r"\w")


def read_mix(text: str, legal_actions: Sequence[str]) -> list[float] | None:
    """The chance of each legal action, or None unless the text gives just that.

    >>> read_mix("Call: 75%, fold 25%", ["fold", "call", "raise"])
    [0.25, 0.75, 0.0]
    """
    text = text.lower()
    pairs = _SHARE.findall(text)
    shares = {action: float(number) for action, number in pairs}
    total = sum(shares.values())
    clear = "-" not in text and not _NOT_PUNCTUATION.search(_SHARE.sub("", text))
    # Percentages or chances, but no part of either: "call 70" leaves the rest unsaid.
    whole = 98 <= total <= 102 or 0.98 <= total <= 1.02
    if clear and whole and len(shares) == len(pairs) and shares.keys() <= set(legal_actions):
        return [shares.get(action, 0.0) / total for action in legal_actions]
    return None


def render(observation: Mapping[str, Any], legal_actions: Sequence[str]) -> str:
    """What stays the same through an endgame comes first, where a server can cache it."""
    setup, history = Setup.seen_in(observation), observation["history"]
    player, ranges = len(history) % 2, (setup.first_range, setup.second_range)
    paid = setup.paid_after(history)
    costs = {name: _chips(chips, setup) for name, chips in setup.sizes.items()}
    costs["call"] = f"{number(max(paid) - paid[player])} more"
    costs["raise"] = f"all-in, to {number(setup.stack)}"
    offered = (f"{a} ({costs[a]})" if a in costs else a for a in legal_actions)
    alike, street = observation.get("same_answer_for"), "turn" if setup.is_turn else "river"
    later = (
        f"{size} of the pot at the start of the river"
        if isinstance(size, str)
        else f"{number(size)} chips"
        for size in setup.river_bets
    )
    return "\n".join(
        [
            f"Board: {' '.join(setup.board)}",
            *([" ".join(observation["story"])] if observation["story"] else []),
            f"You act {('first', 'second')[player]}.",
            f"Your range: {ranges[player]}",
            f"Opponent's range: {ranges[1 - player]}",
            f"At the start of the {street} the pot was {number(setup.pot)}, and each player had "
            f"{number(setup.stack)} behind.",
            f"Bet sizes: {' or '.join(map(number, setup.bets))}",
            *([f"River bet sizes: {' or '.join(later)}"] if setup.is_turn else []),
            f"{street.capitalize()} betting so far: {betting(setup, history, player) or 'none'}",
            f"Pot now: {number(setup.pot + sum(paid))}",
            f"Your cards: {' '.join(observation['hole_cards'])}",
            *([f"Your answer also holds for: {', '.join(alike)}"] if alike else []),
            f"Legal actions: {', '.join(offered)}",
        ]
    )


def decision(
    name: str,
    observation: dict[str, Any],
    actions: tuple[str, ...],
    system_prompt: str,
    sample: int = 0,
) -> Decision:
    return Decision(
        id=name,
        stage=stage_of(observation["history"]),
        observation=observation,
        system_prompt=system_prompt,
        prompt=render(observation, actions),
        legal_actions=actions,
        fallback=actions[0],  # a check or a fold, as when a player's time runs out
        sample=sample,
    )


def betting(
    setup: Setup,
    history: Sequence[str],
    player: int,
    names: tuple[str, str] = ("you", "opponent"),
    start: int = 0,
) -> str:
    """The actions from `start` on in words, with `player` under the first of the `names`."""
    moves = [f"bet_{setup.sizes[move]}" if move in setup.sizes else move for move in history]
    told = [f"{names[at % 2 != player]} {move_in_words(move)}" for at, move in enumerate(moves)]
    return ", ".join(told[start:])


def move_in_words(move: str) -> str:
    """For one of the solver's actions."""
    words = {"check": "checked", "fold": "folded", "call": "called", "raise": "raised all-in"}
    return words.get(move) or f"bet {number(float(move.removeprefix('bet_')))}"


def _chips(chips: float, setup: Setup) -> str:
    return number(chips) + (", all-in" if number(chips) == number(setup.stack) else "")
