"""One sitting at a run: take the folder, replay what is there, and play what is missing."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from showdown._errors import InputError, ProviderError, RunStopped
from showdown._players.player import Player
from showdown._runs import folder as disk
from showdown._runs.ledger import Ledger
from showdown._runs.plan import Plan, resumed_header
from showdown._runs.runner import LogFailed, Runner, SpendingCapReached
from showdown._scoring.summarize import summarize
from showdown._scoring.summary import Summary
from showdown.games import Progress, Record

log = logging.getLogger("showdown")


@dataclass(frozen=True)
class Session:
    plan: Plan
    ledger: Ledger
    writer: disk.LogWriter

    def summary(self) -> Summary:
        return summarize(self.ledger, self.plan.folder)

    async def play(
        self,
        players: Mapping[str | None, Player],
        progress: Progress | None = None,
        on_record: Callable[[Record], None] | None = None,
    ) -> Summary:
        """Play what is missing, or raise `RunStopped`."""

        def tell(record: Record | None = None) -> None:
            if record and on_record:
                on_record(record)
            if progress:
                progress(self.ledger.samples, self.ledger.planned_samples)

        tell()
        try:
            await Runner(self.ledger, players, self.writer, tell).play()
        except (ProviderError, LogFailed, SpendingCapReached) as cause:
            raise RunStopped(str(cause), self.summary()) from cause
        return self.summary()


@contextmanager
def open_session(plan: Plan) -> Iterator[Session]:
    """Nothing in the folder changes until its log has been read and found to be this run's."""
    with ExitStack() as stack:
        try:
            stack.enter_context(disk.locked(plan.folder))
            header, ledger = _resume(plan)
            disk.write_header(plan.folder, header)
            writer = stack.enter_context(disk.log_writer(plan.folder))
        except OSError as error:
            raise InputError(f"cannot write a run to {plan.folder}: {error.strerror}") from None
        yield Session(plan, ledger, writer)


def _resume(plan: Plan) -> tuple[disk.Header, Ledger]:
    # A run that never got a reply, say for a mistyped model, does not claim its folder.
    log_path = plan.folder / disk.LOG_NAME
    if not (log_path.exists() and log_path.stat().st_size):
        if (plan.folder / disk.HEADER_NAME).exists():
            disk.read_header(plan.folder)  # but a run.json that is not ours is never replaced
        return plan.header, Ledger(plan.game, plan.header.config)

    stored = disk.read_header(plan.folder)
    header = resumed_header(plan, stored)
    ledger = Ledger(plan.game, header.config.model_copy(update={"episodes": plan.config.episodes}))
    ledger.replay_log(plan.folder, stored.config.episodes)
    if stored.config.base_url != header.config.base_url:
        log.warning("this run began at %s; it must be the same model", stored.config.base_url)
    if stored.config.episodes > plan.config.episodes:
        log.warning(
            "%s has %d episodes; this summary is of the first %d",
            plan.folder,
            stored.config.episodes,
            plan.config.episodes,
        )
    return header, ledger
