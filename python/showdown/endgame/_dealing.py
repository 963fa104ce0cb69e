"""Which endgame a seed deals: by solving it, or by reading a log."""

from collections.abc import Iterator, Mapping
from itertools import count, islice
from typing import Any

import numpy as np

from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES
from showdown.endgame._key import key_of, keys_of
from showdown.endgame._setup import Setup, deal
from showdown.endgame._spots import draw_spots
from showdown.games import Progress, Survey

Dealt = tuple[Setup, tuple[str, ...]]

_MOST_SPARES = 5


def dealt(seed: int, index: int, is_turn: bool) -> Dealt:
    """An episode's endgame. One in thousands has nothing to ask, and a spare takes its place."""
    return next(
        each for each in _with_spares(seed, index, is_turn) if key_of(each[0]).has_questions
    )


def logged(seed: int, index: int, is_turn: bool, seen: Mapping[str, Any]) -> Dealt:
    """The same for an episode that showed this, with no solve."""
    for each in islice(_with_spares(seed, index, is_turn), _MOST_SPARES):
        if list(each[0].board) == seen.get("board"):
            return each
    raise InputError(f"the board of episode {index} is not the one that this run's seed deals")


def survey(
    is_turn: bool, spots: int, seed: int, first: int, decisions: int, progress: Progress | None
) -> Survey:
    """An exam's pool, with so many `spots` from each endgame."""
    indexes, losses, kinds = range(first, first + max(1, decisions // spots)), [], []
    at_once = 8 if is_turn else 50
    for done, index in enumerate(indexes):
        if done % at_once == 0:
            if progress:
                progress(done, len(indexes))
            keys_of([deal(seed, at, is_turn)[0] for at in indexes[done : done + at_once]])
        key = key_of(dealt(seed, index, is_turn)[0])
        for turn, row in draw_spots(key, seed, index, spots):
            answer = key.of_hand(turn, row)
            losses.append([*map(answer.loss, answer.values), 0.0][:3])
            kinds.append(f"{key.setup.named(turn.history)[-1:]}/{answer.best_actions}")
    samples, kind = np.arange(len(losses)), np.unique(kinds, return_inverse=True)[1]
    return Survey(len(indexes), samples, np.zeros_like(samples), np.array(losses), kind)


def _with_spares(seed: int, index: int, is_turn: bool) -> Iterator[Dealt]:
    return (deal(seed, at, is_turn) for at in count(index, MAX_EPISODES))
