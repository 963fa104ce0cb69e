"""An endgame as it is told to a person."""

from showdown.endgame._bots import equilibrium_mix
from showdown.games import Decision, Episode, Record


class NarratedEpisode(Episode):
    def narrate(self, decision: Decision) -> str:
        """The prompt, with ranges that can wrap, and without the cards that are drawn above it."""
        seen, text = decision.observation, decision.prompt
        for hands in (seen["first_range"], seen["second_range"]):
            text = text.replace(f": {hands}\n", f": {hands.replace(',', ', ')}\n")
        lines = text.splitlines()
        return "\n".join(line for line in lines if not line.startswith(("Board:", "Your cards:")))

    def narrate_result(self, record: Record) -> str:
        mix = equilibrium_mix(record.observation)
        return "Solver  " + ", ".join(f"{a} {mix[a]:.0%}" for a in mix if mix[a] >= 0.005)
