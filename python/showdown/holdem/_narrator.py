"""Showdown Hold'em as it is told to a person."""

from __future__ import annotations

from collections.abc import Sequence

from showdown._engine.cards import evaluate, hand_category
from showdown._engine.spot_names import with_symbols
from showdown.games import Decision, Episode, Narrator, Record
from showdown.holdem._session import Session


class HoldemNarrator(Narrator):
    def situation(self, decision: Decision) -> str:
        seen = decision.observation
        lines = [f"You     {with_symbols(seen['hole_cards'])}"]
        if dealer := seen.get("dealer_cards"):
            lines.append(f"Dealer  {with_symbols(dealer)}")
        if board := seen["community_cards"]:
            lines.append(f"Board   {with_symbols(board)}")
        return "\n".join(lines)

    def result(self, episode: Episode, record: Record) -> str:
        outcome = episode.outcomes.get(record.sample)
        if outcome is None or not isinstance(episode, Session):
            return ""
        deal = episode.deals[record.sample]

        def shown(hole: Sequence[str]) -> str:
            category = hand_category(evaluate([*hole, *deal.board]))
            return f"{with_symbols(hole)}, {category.replace('_', ' ')}"

        return (
            f"Board   {with_symbols(deal.board)}\n"
            f"You     {shown(deal.hole)}\n"
            f"Dealer  {shown(deal.dealer)}\n"
            f"Result  {outcome.realized[None]:+g} antes, bankroll {episode.bankroll:,} chips"
        )
