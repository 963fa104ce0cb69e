"""Cuts a game into rollouts: the pieces that a framework asks about and scores one by one."""

import asyncio
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from pydantic import BaseModel, ConfigDict

from showdown._models import ModelSettings, Player, make_players
from showdown._play import BEST_BOT, Driver, Request, Seating, find_bot
from showdown._play.questions import QuestionSet
from showdown._runs.benchmark import PARTS, QUESTIONS_A_PART, VERSION, part_game
from showdown._runs.questions import benchmark_exam
from showdown._scoring import random_loss, rescaled
from showdown.games import Game, Outcome, Question, Record, Reply


class Place(BaseModel):
    """Which part of which episode a rollout is."""

    model_config = ConfigDict(frozen=True)

    episode: int
    samples: list[int] = []
    """One hand, shoe or spot, or all of an episode's if each waits for the one before."""
    decision: str | None = None
    """Set in place of `samples` for a single decision."""
    exam_question: str | None = None
    """As JSON, so that a framework's workers need not each choose the exam again."""

    part: str | None = None
    """In the benchmark, the part whose game this is."""

    def played_in(self, game: Game[Any]) -> Game[Any]:
        """What deals and scores this place: `game`, or the exam's question."""
        if self.exam_question is None:
            return game
        return QuestionSet(game, [Question.from_json(self.exam_question)], first=self.episode)


def exam_places(exam: QuestionSet) -> Iterator[tuple[Place, str]]:
    """The place of each question, with its prompt."""
    for index, question in enumerate(exam.questions):
        place = Place(episode=index, samples=[0], exam_question=question.to_json())
        yield place, question.decision.prompt


def benchmark_places(seed: int, questions: int | None) -> Iterator[tuple[Place, str]]:
    """Every part's questions, with weights under which the mean loss is the relative one."""
    number = count()
    for part in PARTS:
        size = QUESTIONS_A_PART if questions is None else questions
        exam = benchmark_exam(VERSION, part_game(part), seed, size).questions
        weights = rescaled(
            [q.weight or 0.0 for q in exam], [random_loss(q.key.values) for q in exam]
        )
        for question, weight in zip(exam, weights, strict=True):
            # With no fallback to play, a reply with no action is charged as the worst one.
            decision = replace(question.decision, fallback=None)
            stored = replace(question, decision=decision, weight=weight).to_json()
            place = Place(episode=next(number), samples=[0], exam_question=stored, part=part)
            yield place, decision.prompt


def places(game: Game[Any], seed: int, indexes: Iterable[int]) -> Iterator[tuple[Place, str]]:
    """The place of each rollout in these episodes, with its first prompt."""
    numbers = list(range(game.traits.samples_per_episode))
    for index in indexes:
        opening = game.episode(seed, index).open_decisions()
        first = {each.sample: each for each in reversed(opening) if each.player is None}
        for group in [[number] for number in numbers] if len(first) == len(numbers) else [numbers]:
            prompt = first.get(group[0], opening[0]).prompt
            yield Place(episode=index, samples=group), prompt


class Rollout:
    """A driver for one place, which keeps the records and the finished samples."""

    def __init__(
        self,
        game: Game[Any],
        seed: int,
        place: Place,
        played: Iterable[Record] = (),
        *,
        seating: Seating | None = None,
        strict: bool = False,
        played_by: str | None = None,
    ) -> None:
        """`played` are the records so far. The bot `played_by` leads to a single decision."""
        self.records: list[Record] = []
        self.samples: list[tuple[Outcome, Sequence[Record]]] = []
        self._single: Request | None = None
        self.game = place.played_in(game)
        self._driver = driver = Driver(
            self.game,
            seed,
            range(place.episode, place.episode + 1),
            samples=range(place.samples[0], place.samples[-1] + 1) if place.samples else None,
            bots=seating.bots if seating else None,
            strict=strict,
            on_record=self.records.append,
            on_sample=None if place.decision else lambda *sample: self.samples.append(sample),
        )
        if place.decision:
            bot = find_bot(game, played_by or BEST_BOT)
            while (request := driver.next_request()) and request.decision.id != place.decision:
                driver.act_as(bot, request)
            self._single = request
        for record in played:
            driver.replay(record)

    def pending(self) -> list[Request]:
        """The requests that wait for a model. There are none once the rollout is over."""
        if self._single:
            return [] if self.records else [self._single]
        return self._driver.pending()

    async def submit(self, request: Request, reply: Reply) -> Record:
        # A sampled key can take a second, in which the framework's other requests must go on.
        return await asyncio.to_thread(self._driver.submit, request.id, reply)


def other_players(
    game: Game[Any], seating: Seating, only: Container[str | None] | None = None
) -> dict[str | None, Player]:
    """New players for the other seats, apart from bots. The caller closes them."""
    settings: dict[str | None, ModelSettings] = {
        name: ModelSettings(model=name)
        for name in game.traits.other_players
        if name not in seating.bots and (only is None or name in only)
    }
    return make_players(settings, seating.functions, game.reply_format)


def as_json(records: Iterable[Record]) -> list[dict[str, Any]]:
    """Records as a framework can store them. Each is a line of a run's log."""
    return [record.model_dump(mode="json") for record in records]


def from_json(stored: Iterable[dict[str, Any]]) -> list[Record]:
    return [Record.model_validate(record) for record in stored]
