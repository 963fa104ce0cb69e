"""Asks players for a run's open decisions, several at a time, and logs each answer."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping

from showdown._errors import ProviderError, ShowdownError
from showdown._players.player import Player
from showdown._runs.folder import LogWriter
from showdown._runs.ledger import Ledger
from showdown.games import Record, Turn


class SpendingCapReached(ShowdownError):
    """The run has spent what the user allowed."""


class LogFailed(ShowdownError):
    """The log cannot take more."""


class Runner:
    """Workers share one event loop, so the ledger and the log need no lock."""

    def __init__(
        self,
        ledger: Ledger,
        players: Mapping[str | None, Player],
        log: LogWriter,
        on_record: Callable[[Record], None],
    ) -> None:
        self._ledger = ledger
        self._config = ledger.config
        self._players = players
        self._log = log
        self._on_record = on_record
        self._asked: set[tuple[int, str]] = set()
        self._changed = asyncio.Event()
        self._stop_cause: Exception | None = None

    async def play(self) -> None:
        """Play to the end, or raise the first thing that stopped the run.

        After a failure, requests in flight are awaited and logged: they are already paid for.
        """
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(self._config.concurrency):
                    workers.create_task(self._work())
        finally:
            for player in self._players.values():
                await player.close()
        if not self._ledger.complete:
            raise self._stop_cause or ShowdownError(
                f"{self._config.game} has a bug: an episode ended without settling its samples"
            )

    async def _work(self) -> None:
        while not self._stop_cause:
            try:
                turn = self._next_turn()
                if turn:
                    await self._play_turn(turn)
                    await asyncio.sleep(0)  # a bot never waits, and Ctrl-C needs a gap
                elif self._asked:
                    await self._changed.wait()
                else:
                    return
            except Exception as error:
                self._stop(error)

    def _next_turn(self) -> Turn | None:
        """The earliest open decision, so that few finished samples wait for an earlier one."""
        if not self._may_spend():
            return None
        for episode in self._ledger.unfinished_episodes():
            for decision in episode.open_decisions():
                if (episode.index, decision.id) not in self._asked:
                    return Turn(self._config.seed, episode, decision)
        return None

    async def _play_turn(self, turn: Turn) -> None:
        decision, player = turn.decision, self._players[turn.decision.player]
        self._asked.add(place := (turn.episode.index, decision.id))
        try:
            reply = await player.ask(turn)
        finally:
            self._asked.remove(place)
            self._changed.set()
            self._changed.clear()
        record = turn.episode.submit(decision.id, reply, strict=self._config.strict)
        try:
            self._log.write(record)
        except OSError as error:
            # The episode has moved on, but without the record it must never be scored.
            turn.episode.outcomes.pop(decision.sample, None)
            raise LogFailed(f"cannot write the log: {error.strerror}") from error
        self._ledger.add(record)
        self._on_record(record)
        if self._log.disk_is_full:
            raise LogFailed("the disk is full; free some space")
        if self._config.max_cost and player.billed and not (reply.usage or reply.timed_out):
            raise ProviderError("a reply came without token counts, so --max-cost cannot be kept")

    def _may_spend(self) -> bool:
        """Whether the cap leaves room for one more request, if those in flight cost the mean."""
        cap = self._config.max_cost
        if cap is None:
            return True
        tallies = self._ledger.tallies.values()
        priced = sum(tally.replies_with_usage for tally in tallies)
        spent = self._config.cost(
            sum(tally.input_tokens for tally in tallies),
            sum(tally.output_tokens for tally in tallies),
        )
        assert spent is not None  # a cap is refused without prices
        if spent >= cap:
            raise SpendingCapReached(f"spent {spent:.4f} of --max-cost {cap:g}; raise it to go on")
        return not self._asked or (priced > 0 and spent * (1 + len(self._asked) / priced) < cap)

    def _stop(self, cause: Exception) -> None:
        self._stop_cause = self._stop_cause or cause
        for player in self._players.values():
            player.stop_retrying()
