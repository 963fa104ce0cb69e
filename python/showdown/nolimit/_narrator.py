"""Single-decision poker as it is told to a person."""

from __future__ import annotations

from collections.abc import Iterator

from showdown._engine.cards import evaluate, hand_category
from showdown._engine.spot_names import with_symbols
from showdown.games import Decision, Episode, Narrator, Record
from showdown.nolimit import _prompt
from showdown.nolimit._hand import Hand, positions
from showdown.nolimit._options import PokerOptions
from showdown.nolimit._spot import PokerOutcome, Spot


class PokerNarrator(Narrator):
    def __init__(self, options: PokerOptions) -> None:
        self._options = options

    def situation(self, decision: Decision) -> str:
        seen = decision.observation
        chances = "fold {:.0%}, call {:.0%} and raise {:.0%}".format(*self._options.opp_probs)
        opponents = "are models" if self._options.seated_models else f"{chances} at random"
        lines = [
            f"Opponents {opponents}.",
            "After this move you check and call to the end.",
            *_prompt.betting_lines(seen["betting"]),
            f"You     {with_symbols(seen['hole_cards'])} ({seen['position']})",
        ]
        if board := seen["community_cards"]:
            lines.append(f"Board   {with_symbols(board)}")
        to_raise = f", {seen['to_raise']:,} to raise" if seen["to_raise"] else ""
        lines.append(f"Pot     {seen['pot']:,}, {seen['to_call']:,} to call{to_raise}")
        return "\n".join(lines)

    def result(self, episode: Episode, record: Record) -> str:
        outcome = episode.outcomes.get(record.sample)
        if not (isinstance(outcome, PokerOutcome) and isinstance(episode, Spot)):
            return ""
        later = episode.hand.betting()[len(record.observation["betting"]) :]
        won = f"Result  {outcome.chips:+,} chips, {outcome.realized[None]:+g} big blinds"
        return "\n".join([*_prompt.betting_lines(later), *_showdown_lines(episode.hand), won])


def _showdown_lines(hand: Hand) -> Iterator[str]:
    live, board = hand.state["live"], hand.cards[-5:]
    if len(live) > 1:
        yield f"Board   {with_symbols(board)}"
        for seat in live:
            hole, name = hand.hole_cards(seat), positions(len(hand.state["paid"]))[seat]
            category = hand_category(evaluate([*hole, *board])).replace("_", " ")
            yield f"- {name} shows {with_symbols(hole)}, {category}"
