"""A round of the Count, as it is told to a person."""

import textwrap
from collections.abc import Mapping
from typing import Any

from showdown.count._options import CountOptions

_ROUNDS_IN_A_LINE = 20


def round_to_play(options: CountOptions, seen: Mapping[str, Any]) -> str:
    lines = [
        f"Card {seen['round']} of {options.cards}. The shoe began with {options.winners} "
        f"winners (W) and {options.losers} losers (L).",
        f"A winner splits {options.pot:g} among the bettors of {options.seats} seats. "
        f"A loser costs each bettor {options.loss:g}.",
    ]
    rounds = seen.get("history") or ([seen["last_round"]] if seen.get("last_round") else [])
    for start in range(0, len(rounds), _ROUNDS_IN_A_LINE):
        shown = rounds[start : start + _ROUNDS_IN_A_LINE]
        rows = {
            "Card": [past["card"][0].upper() for past in shown],
            "Bettors": [past["bettors"] for past in shown],
            "You bet": ["x" if past["your_move"] == "bet" else "." for past in shown],
        }
        lines += [f"{name:7}" + "".join(f"{c:>3}" for c in row) for name, row in rows.items()]
    if note := seen.get("your_note"):
        lines.append(textwrap.fill(f"Your note: {note}"))
    return "\n".join(lines)
