"""Plays episodes and turns their decisions into rows."""

import json
import time
from collections.abc import Generator, Iterable, Iterator
from hashlib import blake2b
from typing import Annotated, Any, Literal, NamedTuple, Self, cast

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, model_validator

from showdown._base.errors import InputError
from showdown._base.limits import MAX_SEED
from showdown._play import BEST_BOT, Driver, find_bot
from showdown._play.questions import HeldOut, QuestionSet
from showdown._play.rows import Row, RowMessage
from showdown.games import Game, Question, Turn

SAMPLES_PER_SHARD = 300


class Selection(BaseModel):
    """Which of a game's decisions become rows, and in what form."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    played_by: str
    stages: tuple[str, ...]
    min_margin: NonNegativeFloat
    max_margin: NonNegativeFloat | None
    split: Literal["train", "test"] | None
    test_fraction: Annotated[float, Field(gt=0, lt=1)]
    supervised: bool
    exam: bool
    unique: bool
    balance: Literal["stage", "action"] | None

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.max_margin is not None and self.max_margin < self.min_margin:
            raise ValueError("max_margin is below min_margin")
        if self.exam and (
            self.stages
            or self.min_margin
            or self.max_margin is not None
            or self.split
            or self.unique
            or self.balance
            or self.played_by != BEST_BOT
        ):
            raise ValueError("an exam's weights hold only for all its rows, so it takes no filter")
        return self


class Withheld(NamedTuple):
    """Takes the place of a training row that would have given an exam's question away."""

    stage: str


class RowBatch(NamedTuple):
    rows: list[Row | Withheld]
    decisions: int
    """How many were looked at to find the rows."""
    seconds: float


def shard_episodes(game: Game[Any], shard: int) -> range:
    """The episodes of a shard. The size decides how work is shared out, never what the rows are."""
    size = max(1, SAMPLES_PER_SHARD // game.traits.samples_per_episode)
    return range(shard * size, (shard + 1) * size)


def turns(game: Game[Any], selection: Selection, episodes: range) -> Iterator[Turn]:
    """Every decision of these episodes, each played once the caller has seen it."""
    driver, bot = Driver(game, selection.seed, episodes), find_bot(game, selection.played_by)
    # They come hand by hand, so a dataset cut off anywhere has its share of the late streets.
    while request := driver.next_request():
        yield request
        driver.act_as(bot, request)


def make_batch(
    game: Game[Any], selection: Selection, episodes: range, held_out: HeldOut | None
) -> RowBatch:
    """The selected rows of these episodes."""
    options = game.options.model_dump(mode="json", exclude_defaults=True)
    rows: list[Row | Withheld] = []
    decisions, started = 0, time.perf_counter()
    for turn in turns(game, selection, episodes):
        decisions += 1
        if not _is_selected(game, selection, turn):
            continue
        if held_out and held_out.holds(game, turn):
            rows.append(Withheld(turn.decision.stage))
        else:
            rows.append(_row(game, options, turn, turn.row_id, selection.supervised))
    return RowBatch(rows, decisions, time.perf_counter() - started)


def exam_rows(
    game: Game[Any], selection: Selection, questions: Iterable[Question]
) -> Generator[Row]:
    options = game.options.model_dump(mode="json", exclude_defaults=True)
    for question in questions:
        asked = QuestionSet(game, [question])
        episode = asked.episode(selection.seed)
        turn = Turn(selection.seed, episode, episode.open_decisions()[0])
        row = _row(asked, options, turn, question.decision.id, selection.supervised)
        assert question.weight is not None
        row["weight"] = question.weight
        yield row


def side_of(spot_class: str, test_fraction: float) -> Literal["train", "test"]:
    """The seed takes no part, so that splits made with different seeds still never overlap."""
    place = int.from_bytes(blake2b(spot_class.encode(), digest_size=8).digest()) / 2**64
    return "test" if place < test_fraction else "train"


def _is_selected(game: Game[Any], selection: Selection, turn: Turn) -> bool:
    if selection.stages and turn.decision.stage not in selection.stages:
        return False
    if selection.split:
        spot_class = game.situation(turn.decision.observation).spot_class or turn.decision.prompt
        if selection.split != side_of(spot_class, selection.test_fraction):
            return False
    if (key := turn.episode.answer_key(turn.decision.id)) is None:
        raise InputError(f"a dataset needs an answer key, and these {game.name} options give none")
    least, most = selection.min_margin, selection.max_margin
    return (not least or least <= key.margin) and (most is None or key.margin <= most)


def _row(game: Game[Any], options: dict[str, Any], turn: Turn, name: str, supervised: bool) -> Row:
    decision, key = turn.decision, turn.key
    messages = cast("list[RowMessage]", decision.messages)
    if supervised:
        target = find_bot(game, BEST_BOT)(turn)
        # A model should not learn to write sixteen digits of a belief.
        reply = {
            name: round(x, 3) if name in (key.beliefs or ()) else x for name, x in target.items()
        }
        messages.append({"role": "assistant", "content": json.dumps(reply)})
    row: Row = {
        "game": game.name,
        "id": name,
        "stage": decision.stage,
        "messages": messages,
        "observation": decision.observation,
        "legal_actions": list(decision.legal_actions),
        "fallback": decision.fallback,
        "values": key.values,
        "best_actions": list(key.best_actions),
        "margin": key.margin,
        "standard_error": key.standard_error,
        "options": options,
    }
    if key.beliefs:
        row["beliefs"] = key.beliefs
    return row
