"""A run as its folder holds it: the log, replayed into a driver and a scoreboard."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from showdown._base.errors import InputError
from showdown._play import Driver, RequestId
from showdown._runs.budget import Spending
from showdown._runs.folder import Header, read_header
from showdown._runs.log import damaged_line, read_log, read_set_aside
from showdown._runs.questions import with_stored_questions
from showdown._runs.watch import set_up_fault
from showdown._scoring import RunFacts, Scoreboard, Summary, Verdict, summarize
from showdown.games import Bot, Game, Outcome, Record

Listener = Callable[[Outcome, Sequence[Verdict]], None]
"""Is shown each finished sample."""


class Run:
    """The first `episodes` of a run, with what its log holds already played."""

    def __init__(
        self,
        game: Game[Any],
        folder: Path,
        header: Header,
        episodes: int,
        bots: dict[str | None, Bot] | None = None,
        listener: Listener | None = None,
    ) -> None:
        config = header.config
        seats = config.by_seat(game.traits.other_players)
        facts = RunFacts(
            model=config.model,
            seed=config.seed,
            episodes=episodes,
            folder=str(folder).rstrip("/"),
            system_prompt=header.system_prompt,
            settings=config.experiment(),
            prices={seat: own.cost for seat, own in seats.items()},
            offline=header.offline,
            server=config.base_url or header.server,
        )
        self.game = game
        self.folder = folder
        self.header = header
        self.scoreboard = Scoreboard(game, facts)
        self.spending = Spending(seats, header.system_prompt)
        self.closing_faults: dict[RequestId, str] = {}
        """Those at the end of the log that a broken set-up would give, with the kind of each."""
        self.first_record: Record | None = None
        self.is_outdated = False
        """Whether it was graded by a key with which the game no longer deals."""

        def add_sample(outcome: Outcome, records: Sequence[Record]) -> None:
            verdicts = self.scoreboard.add_sample(outcome, records)
            if listener:
                listener(outcome, verdicts)

        self.driver = Driver(
            game,
            config.seed,
            range(episodes),
            bots=bots,
            strict=config.strict,
            on_record=self._add_record,
            on_sample=add_sample,
        )
        left_out = range(episodes, config.episodes)
        for line, record in read_log(folder, header.has_checksums):
            self.first_record = self.first_record or record
            self.is_outdated |= record.key_version < game.traits.oldest_key_to_extend
            try:
                if record.episode in left_out:
                    self._count_cost(record)
                else:
                    self.driver.replay(record)
            except InputError as error:
                raise damaged_line(folder, line, str(error)) from None
        for each in read_set_aside(folder):
            self.spending.add(each.player, each.usage, timed_out=each.fallback == "timeout")

    @property
    def closing_timeouts(self) -> set[RequestId]:
        """Those at the end of the log, after which the server was never heard from."""
        faults = self.closing_faults
        return set(takewhile(lambda request: faults[request] == "timeout", reversed(faults)))

    def summary(self) -> Summary:
        return summarize(self.scoreboard)

    def _add_record(self, record: Record) -> None:
        self.scoreboard.add_record(record)
        self._count_cost(record)
        if kind := set_up_fault(record):
            self.closing_faults[record.episode, record.id] = kind
        else:
            self.closing_faults.clear()

    def _count_cost(self, record: Record) -> None:
        self.spending.add(record.player, record.usage, timed_out=record.fallback == "timeout")


def load_run(folder: Path, listener: Listener | None = None) -> Run:
    """Read a folder without changing it. The run may be unfinished, or still going."""
    try:
        header = read_header(folder)
        game = with_stored_questions(header.game(), folder, header)
        return Run(game, folder, header, header.config.episodes, listener=listener)
    except OSError as error:
        raise InputError(f"cannot read the run in {folder}: {error.strerror}") from None
