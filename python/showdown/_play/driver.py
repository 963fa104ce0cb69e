"""Open requests out, replies in, and records and finished samples out."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias

from showdown._base.errors import InputError
from showdown._play.replay import checked_record
from showdown._play.seating import bot_reply
from showdown.games import Bot, Decision, Episode, Game, Outcome, Record, Reply, Turn

RequestId: TypeAlias = tuple[int, str]
"""An episode's index, and the id of a decision in it."""

SampleListener: TypeAlias = Callable[[Outcome, Sequence[Record]], object]


class Request(Turn):
    """An open decision that waits for a reply."""

    __slots__ = ()

    @property
    def id(self) -> RequestId:
        return self.episode.index, self.decision.id


class Driver:
    """Plays some episodes of a game with replies that come from anywhere, in any order.

    >>> from showdown import games
    >>> driver = Driver(games.make("holdem"), seed=0, episodes=range(2))
    >>> while requests := driver.pending():
    ...     for request in requests:
    ...         record = driver.submit(request.id, '{"action_type": "raise_4x"}')
    >>> driver.finished_samples
    60

    `on_record` is given each record as it is made or replayed. `on_sample` is given each finished
    sample, but only once all before it have finished. Short hands finish first and are not
    typical, so a run that stops early would otherwise be biased. The fixed order also makes every
    total the same to the last bit, however the run was interrupted.
    """

    def __init__(
        self,
        game: Game[Any],
        seed: int,
        episodes: range,
        *,
        samples: range | None = None,
        bots: Mapping[str | None, Bot] | None = None,
        strict: bool = False,
        on_record: Callable[[Record], None] | None = None,
        on_sample: SampleListener | None = None,
    ) -> None:
        """`samples` narrows each episode to these of its samples. `bots` are by seat."""
        self._game = game
        self._seed = seed
        self._indexes = episodes
        self._samples = samples or range(game.traits.samples_per_episode)
        self._bots = bots or {}
        self._strict = strict
        self._on_record = on_record
        self._on_sample = on_sample

        self.planned_samples = len(episodes) * len(self._samples)
        self.finished_samples = 0
        self._dealing_order = ((index, sample) for index in episodes for sample in self._samples)
        self._past_the_end = (episodes.stop, 0)
        self._awaited = next(self._dealing_order, self._past_the_end)
        """The episode and number of the first sample that has not been handed to `on_sample`."""
        self._episodes: dict[int, Episode] = {}
        self._unfinished: defaultdict[tuple[int, int], list[Record]] = defaultdict(list)

        # The episodes before this one have their open decisions in the queue, which is a heap.
        self._next_to_queue = episodes.start
        self._queue: list[tuple[int, int, int, int, RequestId]] = []
        self._unanswered: dict[RequestId, Request] = {}
        self._arrivals = count()

    @property
    def complete(self) -> bool:
        return self.finished_samples == self.planned_samples

    def next_request(self) -> Request | None:
        """The earliest open request that has not been handed out, even if it is a bot's.

        Episodes are dealt as they are reached, so a run of any length takes little memory.
        """
        while self._queue or self._queue_next_episode():
            if self._queue and (request := self._unanswered.get(heapq.heappop(self._queue)[-1])):
                return request
        return None

    def is_open(self, record: Record) -> bool:
        """Whether this record's decision, in an unfinished episode, waits for a reply."""
        episode = self._episode(record.episode, record)
        return any(each.id == record.id for each in episode.open_decisions())

    def play_if_bot(self, request: Request) -> Record | None:
        """Have the seat's bot answer, if it has one."""
        bot = self._bots.get(request.decision.player)
        return self.submit(request.id, bot_reply(bot, request)) if bot else None

    def pending(self) -> list[Request]:
        """Every request that waits for a reply once the bots have moved, earliest first."""
        while request := self.next_request():
            self.play_if_bot(request)
        return sorted(self._unanswered.values(), key=_place_in_order)

    def submit(self, request_id: RequestId, reply: str | Reply | None) -> Record:
        """Read a reply, play its action or the fallback, and grade the move."""
        episode = self._episode(request_id[0])
        record = episode.submit(request_id[1], reply, strict=self._strict)
        self._moved(episode, request_id[1], record)
        return record

    def replay(self, record: Record) -> None:
        """Play a record that `submit` once returned. Raises `InputError` if it does not fit."""
        episode = self._episode(record.episode, record)
        decision = episode.decision(record.id)
        record = checked_record(record, episode, decision, self._game.reply_format)
        if record.worked_out:
            episode.worked_out[decision.id] = dict(record.worked_out)
        episode.act(decision.id, record.action, record.fields)
        self._moved(episode, decision.id, record)

    def act(
        self, request: Request, action: str, fields: Mapping[str, str | float] | None = None
    ) -> None:
        """Play an action without reading, grading or recording it."""
        request.episode.act(request.decision.id, action, fields)
        self._moved(request.episode, request.decision.id, None)

    def act_as(self, bot: Bot, request: Request) -> None:
        """`act`, with the move that `bot` would make."""
        fields = dict(bot(request))
        self.act(request, fields.pop(self._game.reply_format.action_field), fields)

    def _episode(self, index: int, logged: Record | None = None) -> Episode:
        """An episode that is in play, or is yet to be dealt."""
        if episode := self._episodes.get(index):
            return episode
        if index not in self._indexes:
            raise InputError(f"the run has no episode {index}")
        if index < self._awaited[0]:
            raise InputError(f"episode {index} had already ended")
        if logged and (restore := self._game.traits.restore):
            self._episodes[index] = restore(self._seed, logged)
        else:
            self._episodes[index] = self._game.episode(self._seed, index, self._samples)
        return self._episodes[index]

    def _queue_next_episode(self) -> bool:
        index = max(self._next_to_queue, self._awaited[0])
        if index not in self._indexes:
            return False
        self._next_to_queue = index + 1
        episode = self._episode(index)
        episode.newly_opened()  # some of these may have been answered since
        self._enqueue(episode, episode.open_decisions())
        self._finish_samples()  # a sample can end with no decision at all
        return True

    def _enqueue(self, episode: Episode, decisions: Sequence[Decision]) -> None:
        index = episode.index
        for decision in decisions:
            if decision.sample in self._samples:
                request_id = index, decision.id
                self._unanswered[request_id] = Request(self._seed, episode, decision)
                entry = (index, decision.sample, decision.seat, next(self._arrivals), request_id)
                heapq.heappush(self._queue, entry)

    def _moved(self, episode: Episode, decision_id: str, record: Record | None) -> None:
        index = episode.index
        if index < self._next_to_queue:
            self._unanswered.pop((index, decision_id), None)
            self._enqueue(episode, episode.newly_opened())
        if record is not None:
            self._unfinished[index, record.sample].append(record)
            if self._on_record:
                self._on_record(record)
        if index != self._awaited[0] or self._awaited[1] in episode.outcomes:
            self._finish_samples()

    def _finish_samples(self) -> None:
        while self._awaited is not self._past_the_end:
            index = self._awaited[0]
            if self._game.traits.restore and index not in self._episodes:
                return  # dealing is slow, and the log may yet hold this episode
            outcomes = self._episode(index).outcomes
            while self._awaited[0] == index:
                if (outcome := outcomes.get(self._awaited[1])) is None:
                    return
                records = self._unfinished.pop(self._awaited, [])
                if self._on_sample:
                    self._on_sample(outcome, records)
                self.finished_samples += 1
                self._awaited = next(self._dealing_order, self._past_the_end)
            del self._episodes[index]


def _place_in_order(request: Request) -> tuple[int, int, int]:
    return request.episode.index, request.decision.sample, request.decision.seat
