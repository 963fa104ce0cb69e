"""How a game is told to a person who plays it in a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from showdown.games._decision import Decision
from showdown.games._episode import Episode
from showdown.games._record import Record


class Narrator:
    """Shows a person what a model would be sent. Subclass it to say that in fewer words."""

    def choices(self) -> Mapping[str, Sequence[str]]:
        """Options that the person picks from a menu unless `-a` gives them, and their values."""
        return {}

    def situation(self, decision: Decision) -> str:
        """What the person decides on. It must show nothing that the prompt does not."""
        return decision.prompt

    def result(self, episode: Episode, record: Record) -> str:
        """What followed a move. `episode` has already taken it."""
        outcome = episode.outcomes.get(record.sample)
        return f"Result  {outcome.realized[None]:+g}" if outcome else ""
