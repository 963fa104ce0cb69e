"""The state of a run, built up one record at a time, whether just played or read from the log."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from showdown._errors import InputError
from showdown._runs.config import RunConfig
from showdown._runs.folder import damage, read_log
from showdown._scoring.tally import Tally
from showdown.games import AnswerKey, Episode, Game, Outcome, Record

SampleListener = Callable[[Outcome, Sequence[Record]], None]


class Ledger:
    """Holds the episodes in play, and hands finished samples to the scorer in dealing order.

    A sample is scored only once all before it are. Short hands finish first, and they are not
    typical, so a run that stops early would otherwise flatter or wrong its player. The fixed order
    also makes every total the same to the last bit, however the run was interrupted.
    """

    def __init__(
        self, game: Game[Any], config: RunConfig, listener: SampleListener | None = None
    ) -> None:
        self.game = game
        self.config = config
        self.scorer = game.scorer()
        self.tallies = {player: Tally() for player in (None, *game.other_players)}
        self.samples = 0
        """How many samples have been scored."""
        self._listener = listener
        self._episodes: dict[int, Episode] = {}
        self._unscored: defaultdict[tuple[int, int], list[Record]] = defaultdict(list)

    @property
    def planned_samples(self) -> int:
        return self.config.episodes * self.game.samples_per_episode

    @property
    def complete(self) -> bool:
        return self.samples == self.planned_samples

    def unfinished_episodes(self) -> Iterator[Episode]:
        """The episodes with a decision open, earliest first, each dealt when it is reached."""
        self._score_finished_samples()
        for index in range(self._first_unscored_episode, self.config.episodes):
            episode = self._episode(index)
            if not episode.done:
                yield episode

    def add(self, record: Record) -> None:
        """Book a record whose action its episode has taken."""
        self.tallies[record.player].add_reply(record)
        self._unscored[record.episode, record.sample].append(record)
        self._score_finished_samples()

    def replay_log(self, folder: Path, stored_episodes: int) -> None:
        """Play the folder's log through the game, checking each line against it."""
        for line, record in read_log(folder):
            try:
                if record.episode >= stored_episodes:
                    raise InputError(f"the run has no episode {record.episode}")
                if record.episode < self.config.episodes:
                    self._replay(record)
            except InputError as error:
                raise damage(folder, line, str(error)) from None

    def _replay(self, record: Record) -> None:
        if record.episode < self._first_unscored_episode:
            raise InputError(f"episode {record.episode} had already ended")
        episode = self._episode(record.episode)
        decision = episode.decision(record.id)
        # A later release may show more, so only what was logged has to match.
        if not (
            record.observation.items() <= decision.observation.items()
            and (record.sample, record.player) == (decision.sample, decision.player)
        ):
            raise InputError(f"decision {record.id!r} is not the one that this run's seed deals")
        episode.act(record.id, record.action, record.fields)
        if record.values is not None and not (
            record.values.keys() == set(decision.legal_actions)
            and record.loss is not None
            and math.isclose(record.loss, AnswerKey(record.values, ()).loss(record.action))
        ):
            raise InputError(f"the loss of decision {record.id!r} does not follow from its values")
        self.add(record)

    @property
    def _first_unscored_episode(self) -> int:
        return self.samples // self.game.samples_per_episode

    def _episode(self, index: int) -> Episode:
        if index not in self._episodes:
            self._episodes[index] = self.game.episode(self.config.seed, index)
        return self._episodes[index]

    def _score_finished_samples(self) -> None:
        per_episode = self.game.samples_per_episode
        while not self.complete:
            index, sample = divmod(self.samples, per_episode)
            outcome = self._episode(index).outcomes.get(sample)
            if outcome is None:
                return
            records = self._unscored.pop((index, sample), [])
            self.scorer.add(outcome, records)
            for record in records:
                self.tallies[record.player].add_scored(record)
            if self._listener:
                self._listener(outcome, records)
            self.samples += 1
            if sample == per_episode - 1:
                del self._episodes[index]
