"""The Count as it is told to a person."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence

from showdown.count._options import CountOptions
from showdown.count._rules import RULES
from showdown.count._shoe import Shoe
from showdown.games import Decision, Episode, Narrator, Record

_ROUNDS_IN_A_LINE = 20


class CountNarrator(Narrator):
    def __init__(self, options: CountOptions) -> None:
        self._options = options

    def choices(self) -> Mapping[str, Sequence[str]]:
        return {"table": RULES}

    def situation(self, decision: Decision) -> str:
        options, seen = self._options, decision.observation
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

    def result(self, episode: Episode, record: Record) -> str:
        assert isinstance(episode, Shoe)
        number = record.observation["round"]
        if len(episode.rounds) < number:
            return "The card turns when the other seats have chosen."
        played = episode.rounds[number - 1]
        bettors = [
            "you" if seat == record.seat else f"seat {seat}"
            for seat, bet in enumerate(played.bets)
            if bet
        ]
        return (
            f"The card is a {'winner' if played.winner else 'loser'}. "
            f"Bets: {', '.join(bettors) or 'none'}.\n"
            f"You get {played.payoffs[record.seat]:+z.2f}, "
            f"and stand at {episode.winnings()[record.seat]:+z.2f} for this shoe."
        )
