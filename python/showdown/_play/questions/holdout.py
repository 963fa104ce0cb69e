"""What training rows must not hold, because an exam asks it."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from showdown._base.errors import InputError
from showdown._play.questions.exam import DEFAULT_QUESTIONS, exam_decisions
from showdown.games import Decision, Game, Turn


@dataclass(frozen=True)
class HeldOut:
    """The questions of some exams, in a form that is small enough to send with every shard."""

    classes: Mapping[bytes, str]
    """A digest of each class that is asked, with the stage of a question in it."""
    ids: frozenset[str]
    """Under other options the same deal can be of another class, and still show the question."""

    def holds(self, game: Game[Any], turn: Turn) -> bool:
        return turn.row_id in self.ids or _digest(game, turn.decision) in self.classes

    def classes_by_stage(self) -> Counter[str]:
        return Counter(self.classes.values())


def held_out(game: Game[Any], seed: int) -> HeldOut:
    """The exams of the game's standard options and of its own, at the default seed and at `seed`.

    A shorter exam begins as the default one does, so it is held out too.
    """
    # Where a game takes a seed among its options, that would rule out the other seed.
    own = game.options.model_dump(mode="json", exclude_defaults=True, exclude={"seed"})
    # Options that have no exam, such as a way to ask a whole range, may be one step from some.
    nearby = [{name: own[name] for name in own if name != dropped} for dropped in own]
    exams = _exams(game, [{}], seed)
    exams += _exams(game, [own], seed) or _exams(game, nearby, seed)
    return HeldOut(
        {digest: stage for exam in exams for digest, stage in exam.classes.items()},
        frozenset(name for exam in exams for name in exam.ids),
    )


def _exams(game: Game[Any], all_options: Sequence[Mapping[str, Any]], seed: int) -> list[HeldOut]:
    found, game_type = [], type(game)
    for options in all_options:
        for each in dict.fromkeys([game_type().traits.default_seed, seed]):
            with suppress(InputError):  # these options have no exam
                for asked in [options, *game_type(options).exam_pool.variants]:
                    found.append(_exam(game_type, json.dumps(asked), each))
    return found


@lru_cache(maxsize=32)
def _exam(game_type: type[Game[Any]], options: str, seed: int) -> HeldOut:
    game = game_type(json.loads(options))
    asked = dict(exam_decisions(game, seed, DEFAULT_QUESTIONS))
    return HeldOut({_digest(game, each): each.stage for each in asked.values()}, frozenset(asked))


def _digest(game: Game[Any], decision: Decision) -> bytes:
    situation = game.situation(decision.observation)
    name = situation.exam_class or situation.spot_class or decision.prompt
    return blake2b(name.encode(), digest_size=8).digest()
