"""Notices when a run is measuring its set-up, and not its model."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from showdown._base.errors import ProviderError
from showdown._models import ModelSettings
from showdown._play import RequestId
from showdown._runs.config import RunConfig
from showdown._scoring import SET_UP_FAULTS
from showdown.games import Record, Reply

# Any model has such a fault now and then. Ten in twelve requests in a row point to the set-up.
_MOST_FAULTS, _IN_A_ROW = 10, 12
# A run's last requests have no later ones to clear them, so there a shorter streak is enough. A
# run of very few requests gives too little to go by.
CLOSING_STREAK, _FEWEST_REQUESTS = 3, 5


class BrokenSetUp(ProviderError):
    """The replies say more about the server or the settings than about the model."""


def set_up_fault(record: Record) -> str | None:
    return next((kind for kind in (*record.faults, record.fallback) if kind in SET_UP_FAULTS), None)


class _Fault(NamedTuple):
    kind: str
    folder: Path
    request: RequestId


class SetUpWatch:
    """Sees the replies since a run began or resumed. They are numbered in the order of asking,
    because late replies always arrive together, and would look like a streak.
    """

    def __init__(self, config: RunConfig, seats: Mapping[str | None, ModelSettings]) -> None:
        self._config = config
        self._seats = seats
        self.served: dict[str | None, str] = {}
        """The model that each seat's server has named so far."""
        self._asked: Counter[str | None] = Counter()
        self._last_heard: Counter[str | None] = Counter()
        self._faults: defaultdict[str | None, dict[int, _Fault]] = defaultdict(dict)
        self._broken_from: dict[str | None, int] = {}

    def number(self, seat: str | None) -> int:
        """Give the next number to a request that is about to be sent."""
        self._asked[seat] += 1
        return self._asked[seat]

    def check_model(self, seat: str | None, reply: Reply) -> None:
        """Raises `BrokenSetUp` for a reply that another model wrote."""
        if not reply.model or self._config.allow_model_change:
            return
        if (first := self.served.setdefault(seat, reply.model)) != reply.model:
            raise BrokenSetUp(
                f"{self._seats[seat].model} was answered by {first[:200]!r}, and now by "
                f"{reply.model[:200]!r}. For another model, give another --out. If both are "
                "the one that you mean, give --allow-model-change"
            )

    def add(self, number: int, folder: Path, record: Record) -> None:
        """Raises `BrokenSetUp` if this reply completes a streak of faults."""
        if record.fallback != "timeout":
            self._last_heard[record.player] = max(number, self._last_heard[record.player])
        if kind := set_up_fault(record):
            self._faults[record.player][number] = _Fault(kind, folder, (record.episode, record.id))
            for first in range(number - _IN_A_ROW + 1, number + 1):
                self._check(record.player, range(first, first + _IN_A_ROW), _MOST_FAULTS)

    def finish(self) -> None:
        """Raises `BrokenSetUp` if the run has ended in a streak."""
        for seat, asked in self._asked.items():
            if asked >= _FEWEST_REQUESTS:
                self._check(seat, range(1, asked + 1), asked * _MOST_FAULTS / _IN_A_ROW)
                self._check(seat, range(asked - CLOSING_STREAK + 1, asked + 1), CLOSING_STREAK)

    def spoilt(self, folder: Path) -> set[RequestId]:
        """A run's faults from the start of a streak on, which must not be scored."""
        spoilt = set()
        for seat, first in self._broken_from.items():
            faults = self._faults[seat]
            while first - 1 in faults:
                first -= 1
            streak = (fault for number, fault in faults.items() if number >= first)
            spoilt |= {fault.request for fault in streak if fault.folder == folder}
        return spoilt

    def unanswered(self, folder: Path) -> set[RequestId]:
        """A run's timeouts after which the server was never heard from."""
        return {
            fault.request
            for seat, faults in self._faults.items()
            for number, fault in faults.items()
            if number > self._last_heard[seat] and fault.folder == folder
        }

    def _check(self, seat: str | None, numbers: range, too_many: float) -> None:
        faults = self._faults[seat]
        kinds = Counter(faults[number].kind for number in numbers if number in faults)
        if kinds.total() < too_many or self._config.keep_going:
            return
        self._broken_from[seat] = min(numbers.start, self._broken_from.get(seat, numbers.start))
        what, fix = SET_UP_FAULTS[kinds.most_common(1)[0][0]]
        raise BrokenSetUp(
            f"{self._seats[seat].model}: its last replies {what}, so they are not scored. {fix}. "
            "Resuming asks them again, and --keep-going scores such replies as fallbacks"
        )
