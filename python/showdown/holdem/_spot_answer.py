"""What `showdown ev` prints for one spot. That is a short job, so this imports no library."""

from __future__ import annotations

import json

from showdown import _core
from showdown.holdem._queries import spot_chips
from showdown.holdem._ruleset import DEFAULT, STREETS, Ruleset
from showdown.holdem._solver import Progress, preflop_chips


def spot_answer(
    hole: str,
    board: str = "",
    dealer: str = "",
    dead: str = "",
    rules: Ruleset = DEFAULT,
    as_json: bool = False,
    progress: Progress | None = None,
) -> str:
    """A table or a JSON object. None of its text is the user's own, so it is safe to print."""
    spot = _core.Spot(hole, board, dealer, dead, rules._deck)
    if spot.opening is not None and spot.shown == rules.dealer_cards_face_up:
        preflop_chips(rules, progress=progress)
    chips, street = spot_chips(spot, rules), STREETS[spot.street]
    values = {action: total / (spot.deals * rules.ante) for action, total in chips.items()}
    best = [action for action, total in chips.items() if total == max(chips.values())]
    others = {"dealer": _core.card_names(dealer), "dead": _core.card_names(dead)}
    seen = {name: cards for name, cards in others.items() if cards}
    if as_json:
        cards = {"hole": spot.hole, "board": _core.card_names(board), **seen}
        answer = cards | {"street": street, "values": values, "best_actions": best}
        return json.dumps(answer, indent=2)

    title = [spot.hole, [street, *_core.card_names(board)], *([k, *v] for k, v in seen.items())]
    figures = {action: f"{value:z,.6f}" for action, value in values.items()}
    left, right = max(map(len, figures)), max(map(len, figures.values()))
    lines = [", ".join(map(" ".join, title)), f"{'action':{left}}   {'antes':>{right}}"]
    for action, figure in figures.items():
        lines.append(f"{action:{left}}   {figure:>{right}}{'   best' if action in best else ''}")
    return "\n".join(lines)
