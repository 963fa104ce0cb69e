"""What a model is told, and the reply that it is asked for."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from showdown.endgame._river import ACTIONS, River, number, stage_of
from showdown.games import Decision, ReplyFormat, TextField

VERSION = "endgame-1"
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

SYSTEM_PROMPT = f"""\
{_RULES}

Reply with one JSON object and nothing else: {{"action": "<one of the legal actions>"}}"""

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
    river, history = River.seen_in(observation), observation["history"]
    player, ranges = len(history) % 2, (river.first_range, river.second_range)
    paid = river.paid_after(history)
    costs = {name: _chips(chips, river) for name, chips in river.sizes.items()}
    costs["call"] = f"{number(max(paid) - paid[player])} more"
    costs["raise"] = f"all-in, to {number(river.stack)}"
    offered = (f"{a} ({costs[a]})" if a in costs else a for a in legal_actions)
    alike = observation.get("same_answer_for")
    return "\n".join(
        [
            f"Board: {' '.join(river.board)}",
            *([" ".join(observation["story"])] if observation["story"] else []),
            f"You act {('first', 'second')[player]}.",
            f"Your range: {ranges[player]}",
            f"Opponent's range: {ranges[1 - player]}",
            f"At the start of the river the pot was {number(river.pot)}, and each player had "
            f"{number(river.stack)} behind.",
            f"Bet sizes: {' or '.join(map(number, river.bets))}",
            f"River betting so far: {betting(river, history, player) or 'none'}",
            f"Pot now: {number(river.pot + sum(paid))}",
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
    river: River,
    history: Sequence[str],
    player: int,
    names: tuple[str, str] = ("you", "opponent"),
    start: int = 0,
) -> str:
    """The actions from `start` on in words, with `player` under the first of the `names`."""
    words = {name: f"bet {number(chips)}" for name, chips in river.sizes.items()}
    words |= {"check": "checked", "fold": "folded", "call": "called", "raise": "raised all-in"}
    told = [f"{names[place % 2 != player]} {words[move]}" for place, move in enumerate(history)]
    return ", ".join(told[start:])


def _chips(chips: float, river: River) -> str:
    return number(chips) + (", all-in" if number(chips) == number(river.stack) else "")
