"""An endgame as it is told to a person."""

from __future__ import annotations

from showdown._engine.cards import evaluate, hand_category
from showdown._engine.spot_names import with_symbols
from showdown.endgame import _prompt
from showdown.endgame._bots import equilibrium_mix
from showdown.endgame._river import River
from showdown.endgame._spots import SpotOutcome
from showdown.games import Decision, Episode, Narrator, Record


class EndgameNarrator(Narrator):
    def situation(self, decision: Decision) -> str:
        """The prompt, with cards as people read them and ranges that can wrap."""
        seen, text = decision.observation, decision.prompt
        for label, cards in (("Board", seen["board"]), ("Your cards", seen["hole_cards"])):
            text = text.replace(f"{label}: {' '.join(cards)}", f"{label}: {with_symbols(cards)}")
        for hands in (seen["first_range"], seen["second_range"]):
            text = text.replace(f": {hands}\n", f": {hands.replace(',', ', ')}\n")
        return text

    def result(self, episode: Episode, record: Record) -> str:
        seen, outcome = record.observation, episode.outcomes.get(record.sample)
        mix = equilibrium_mix(seen)
        shares = ", ".join(f"{action} {mix[action]:.0%}" for action in mix if mix[action] >= 0.005)
        lines = [f"Solver  {shares}"]
        if isinstance(outcome, SpotOutcome):
            river, start, cards = River.seen_in(seen), len(seen["history"]), outcome.opponent_cards
            held = hand_category(evaluate([*cards, *river.board])).replace("_", " ")
            lines += [
                f"Then    {_prompt.betting(river, outcome.history, start % 2, start=start)}",
                f"Opponent had {with_symbols(cards)}, {held}",
                f"Result  {outcome.realized[None]:+.0f}% of the pot, from this decision on",
            ]
        return "\n".join(lines)
