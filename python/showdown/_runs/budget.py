"""What a run has spent, and a cap on what one run, or several together, may spend."""

from collections import Counter
from collections.abc import Mapping

from showdown._base.errors import ShowdownError
from showdown._models import ModelSettings
from showdown.games import Usage

# These guess the cost of a request that timed out, until a reply shows what one costs.
_CHARS_IN_A_TOKEN, _LONG_REPLY_TOKENS = 4, 2000


class SpendingCapReached(ShowdownError):
    """As much is spent as the user allowed."""


class Spending:
    """Counts every request that was sent, whether or not its reply is scored."""

    def __init__(self, seats: Mapping[str | None, ModelSettings], system_prompt: str) -> None:
        self._seats = seats
        self._prompt_tokens = len(system_prompt) // _CHARS_IN_A_TOKEN
        self._billed = self._costliest = 0.0
        self._replies = 0
        self._timeouts: Counter[str | None] = Counter()

    def add(self, seat: str | None, usage: Usage | None, *, timed_out: bool = False) -> None:
        if seat not in self._seats:  # set aside by an earlier run in this folder
            return
        if usage:
            cost = self._seats[seat].cost(usage) or 0.0
            self._billed, self._costliest = self._billed + cost, max(self._costliest, cost)
            self._replies += 1
        elif timed_out:
            self._timeouts[seat] += 1

    @property
    def total(self) -> float:
        return self._billed + sum(n * self._estimate(seat) for seat, n in self._timeouts.items())

    @property
    def requests(self) -> int:
        return self._replies + self._timeouts.total()

    def _estimate(self, seat: str | None) -> float:
        """A request that timed out reports no tokens, but is billed, and was a long one."""
        settings = self._seats[seat]
        longest = settings.token_limit or _LONG_REPLY_TOKENS
        guess = Usage(input_tokens=self._prompt_tokens, output_tokens=longest)
        return self._costliest or settings.cost(guess) or 0.0


class Budget:
    """Counts what each run's folder already holds too, so the cap holds across resumes."""

    def __init__(self, cap: float) -> None:
        self._cap = cap
        self._runs: dict[str, tuple[Spending, int]] = {}
        """By folder: what the run has spent, and how many of its requests are in flight."""

    def count(self, folder: str, run: Spending, in_flight: int = 0) -> None:
        self._runs[folder] = run, in_flight

    def allows_another(self, folder: str, run: Spending, in_flight: int) -> bool:
        """Whether there is room for one more request, if those in flight cost their run's mean."""
        self.count(folder, run, in_flight)
        spent = expected = 0.0
        for each, waiting in list(self._runs.values()):  # runs on other threads change it
            spent += each.total
            expected += each.total * (1 + waiting / max(1, each.requests))
        if spent >= self._cap or (expected >= self._cap and not in_flight):
            others = "" if spent >= self._cap else ", and other runs have asked for the rest"
            raise SpendingCapReached(
                f"spent {spent:.4f} of --max-cost {self._cap:g}{others}; raise it to go on"
            )
        # Until a run's first request has shown what one costs, it sends one at a time.
        return not in_flight or (run.requests > 0 and expected < self._cap)
