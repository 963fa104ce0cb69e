"""Joins a run's folder to its driver and its scoreboard, for reading or for playing on."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from showdown import games
from showdown._driver import Driver, SampleListener
from showdown._errors import InputError
from showdown._runs import folder as disk
from showdown._runs.plan import Plan, resumed_header
from showdown._runs.questions import with_stored_questions, write_questions
from showdown._scoring import RunFacts, Scoreboard, Summary, summarize
from showdown.games import Bot, Game, Outcome, Record

log = logging.getLogger("showdown")


class Run:
    """The first `episodes` of a run, with what its log holds already played."""

    def __init__(
        self,
        game: Game[Any],
        folder: Path,
        header: disk.Header,
        episodes: int,
        bots: dict[str | None, Bot] | None = None,
        listener: SampleListener | None = None,
    ) -> None:
        config = header.config
        facts = RunFacts(
            model=config.model,
            seed=config.seed,
            episodes=episodes,
            folder=str(folder),
            system_prompt=header.system_prompt,
            settings=config.experiment(),
            prices={seat: own.cost for seat, own in config.by_seat(game.other_players).items()},
            offline=header.offline,
        )
        self.game = game
        self.folder = folder
        self.header = header
        self.scoreboard = Scoreboard(game, facts)

        def add_sample(outcome: Outcome, records: Sequence[Record]) -> None:
            self.scoreboard.add_sample(outcome, records)
            if listener:
                listener(outcome, records)

        self.driver = Driver(
            game,
            config.seed,
            range(episodes),
            bots=bots,
            strict=config.strict,
            on_record=self.scoreboard.add_record,
            on_sample=add_sample,
        )
        left_out = range(episodes, config.episodes)
        for line, record in disk.read_log(folder):
            try:
                if record.episode not in left_out:
                    self.driver.replay(record)
            except InputError as error:
                raise disk.damaged_line(folder, line, str(error)) from None

    def summary(self) -> Summary:
        return summarize(self.scoreboard)


@dataclass(frozen=True)
class OpenRun:
    """A run whose folder is locked, and whose log takes more records."""

    plan: Plan
    run: Run
    log: disk.LogWriter


def load_run(
    path: str | PathLike[str], listen: Callable[[Game[Any]], SampleListener] | None = None
) -> Run:
    """Read a folder without changing it. The run may be unfinished, or still going.

    `listen` makes a listener that is shown each finished sample.
    """
    folder = Path(path)
    try:
        header = disk.read_header(folder)
        config = header.config
        custom_prompt = None if header.prompt_version else header.system_prompt
        game = games.make(config.game, config.options, system_prompt=custom_prompt)
        game = with_stored_questions(game, folder, config)
        return Run(game, folder, header, config.episodes, listener=listen(game) if listen else None)
    except OSError as error:
        raise InputError(f"cannot read the run in {folder}: {error.strerror}") from None


@contextmanager
def open_run(plan: Plan, *, offline: bool = False) -> Iterator[OpenRun]:
    """Start or resume. Nothing in the folder changes until its log is found to be this run's."""
    with ExitStack() as stack:
        try:
            stack.enter_context(disk.locked(plan.folder))
            header = _header_to_store(plan)
            header = header.model_copy(update={"offline": offline or header.offline})
            run = Run(plan.game, plan.folder, header, plan.config.episodes, plan.seating.bots)
            write_questions(plan.folder, plan.game)
            disk.write_header(plan.folder, header)
            writer = stack.enter_context(disk.log_writer(plan.folder))
        except OSError as error:
            raise InputError(f"cannot write a run to {plan.folder}: {error.strerror}") from None
        yield OpenRun(plan, run, writer)


def _header_to_store(plan: Plan) -> disk.Header:
    if not disk.has_replies(plan.folder):
        if (plan.folder / disk.HEADER_NAME).exists():
            disk.read_header(plan.folder)  # but a run.json that is not ours is never replaced
        return plan.header

    stored = disk.read_header(plan.folder)
    header = resumed_header(plan.header, stored, plan.folder)
    if stored.config.base_url not in (None, header.config.base_url):
        log.warning("this run began at %s; it must be the same model", stored.config.base_url)
    if stored.config.episodes > plan.config.episodes:
        log.warning(
            "%s has %d episodes; this summary is of the first %d",
            plan.folder,
            stored.config.episodes,
            plan.config.episodes,
        )
    return header
