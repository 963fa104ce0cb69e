"""Best play before the flop, as the usual charts of starting hands."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from showdown._engine.spot_names import starting_hand_rows
from showdown.games import Table
from showdown.holdem._ruleset import Ruleset
from showdown.holdem._solver import openings, solve


class BestPlay(NamedTuple):
    """How to play a starting hand before the flop."""

    value: float
    raised: float
    """The share of its deals on which a raise is best. It is 0 or 1 unless a card is face up."""
    mark: str
    """The raise, such as "4x", or a dot for a check. With a card face up, `raised` in percent."""
    advice: str
    details: str


def best_plays(ruleset: Ruleset) -> dict[str, BestPlay]:
    """By starting hand. In the face-up game, each is a mean over the dealer's card."""
    solution, by_hand, plays = solve(ruleset).hands, defaultdict(list), {}
    for opening in openings(ruleset.dealer_cards_face_up):
        if opening.name in solution:
            by_hand[opening.starting_hand].append((opening.combinations, solution[opening.name]))
    for hand, rows in by_hand.items():
        if ruleset.dealer_cards_face_up:
            deals = sum(count for count, _ in rows)
            value = sum(count * max(values.values()) for count, values in rows) / deals
            raised = sum(count for count, values in rows if _best_action(values) != "check") / deals
            advice = f"A raise is best against {raised:.0%} of the dealer's cards."
            details = f"{value:+.4f} antes. {advice}"
            plays[hand] = BestPlay(value, raised, f"{100 * raised:.0f}", advice, details)
        else:
            values, best = solution[hand], _best_action(solution[hand])
            details = ", ".join(f"{action} {value:+.4f}" for action, value in values.items())
            mark, advice = action_mark(best), f"Best is {best}."
            plays[hand] = BestPlay(values[best], best != "check", mark, advice, f"{details} antes.")
    return plays


def best_preflop_actions(ruleset: Ruleset) -> dict[str, str]:
    return {hand: _best_action(values) for hand, values in solve(ruleset).hands.items()}


def solution_charts(ruleset: Ruleset) -> list[Table]:
    plays, chart_rows = best_plays(ruleset), starting_hand_rows()

    def chart(title: str, cell: Callable[[BestPlay], str | float]) -> Table:
        cells = {hand: cell(play) for hand, play in plays.items()}
        rows = [[rank, *(cells.get(hand, "") for hand in row)] for rank, row in chart_rows.items()]
        caption = "Suited hands are above the diagonal."
        return Table(title, ["", *chart_rows], rows, digits=1, coloured=True, caption=caption)

    actions = "Best preflop action (a dot is a check)"
    if ruleset.dealer_cards_face_up:
        actions = "Percentage of the dealer's cards against which a preflop raise is best"
    return [
        chart(actions, lambda play: play.mark.replace("·", ".")),
        chart("Value of each starting hand, in antes", lambda play: play.value),
    ]


def action_mark(action: str) -> str:
    return "·" if action == "check" else action.removeprefix("raise_")


def _best_action(values: Mapping[str, float]) -> str:
    return max(values, key=values.__getitem__)
