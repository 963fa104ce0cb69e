"""A cap on what one run, or several together, may spend."""

from __future__ import annotations

from showdown._errors import ShowdownError
from showdown._scoring import Scoreboard


class SpendingCapReached(ShowdownError):
    """As much is spent as the user allowed."""


class Budget:
    """Counts what is already in each run's log too, so the cap holds across resumes."""

    def __init__(self, cap: float) -> None:
        self._cap = cap
        self._runs: dict[str, tuple[Scoreboard, int]] = {}
        """By folder: the run, and how many of its requests are in flight."""

    def count(self, run: Scoreboard, in_flight: int = 0) -> None:
        self._runs[run.facts.folder] = run, in_flight

    def allows_another(self, run: Scoreboard, in_flight: int) -> bool:
        """Whether there is room for one more request, if those in flight cost their run's mean."""
        self.count(run, in_flight)
        spent = expected = 0.0
        for each, waiting in list(self._runs.values()):  # runs on other threads change it
            cost = sum(each.cost(player) or 0.0 for player in each.tallies)
            spent += cost
            expected += cost * (1 + waiting / max(1, _priced_replies(each)))
        if spent >= self._cap or (expected >= self._cap and not in_flight):
            others = "" if spent >= self._cap else ", and other runs have asked for the rest"
            raise SpendingCapReached(
                f"spent {spent:.4f} of --max-cost {self._cap:g}{others}; raise it to go on"
            )
        # Until a run's first reply has shown what one costs, it sends one at a time.
        return not in_flight or (_priced_replies(run) > 0 and expected < self._cap)


def _priced_replies(run: Scoreboard) -> int:
    return sum(tally.replies_with_usage for tally in run.tallies.values())
