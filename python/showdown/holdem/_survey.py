"""Plays many hands at once as `bot:optimal` would, for an exam to choose from."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from showdown.games import Progress, Survey
from showdown.holdem._batches import ev_batch
from showdown.holdem._options import HoldemOptions
from showdown.holdem._queries import deal_batch
from showdown.holdem._ruleset import STREETS, Ruleset

_BOARD_ENDS = (4, 7, 9)  # in a deal, by street


def survey(
    options: HoldemOptions, seed: int, first_session: int, decisions: int, progress: Progress | None
) -> Survey:
    hands_a_session = options.ruleset.hands_per_session
    sessions = math.ceil(decisions // 2 / hands_a_session)
    tables = (options.table(seed, first_session + place) for place in range(sessions))
    streets: list[tuple[NDArray[Any], ...]] = []
    done = 0
    for rules, alike in groupby(tables):
        start, hands = first_session * hands_a_session + done, len([*alike]) * hands_a_session
        streets += _streets(deal_batch(seed, hands, start=start, ruleset=rules), rules, done)
        done += hands
        if progress and options.house_rules:  # each table has to be solved
            progress(done // hands_a_session, sessions)
    return Survey(sessions, *map(np.concatenate, zip(*streets, strict=True)))


def _streets(
    deals: NDArray[np.uint8], rules: Ruleset, first_sample: int
) -> Iterator[tuple[NDArray[Any], ...]]:
    """A survey's arrays for each street of these deals."""
    width, playing = max(len(rules.actions(street)) for street in STREETS), np.arange(len(deals))
    for step, board_end in enumerate(_BOARD_ENDS):
        cards = deals[playing]
        shown = cards[:, 2 : 2 + rules.dealer_cards_face_up]
        values = ev_batch(cards[:, :2], cards[:, 4:board_end], dealer=shown, ruleset=rules)
        best, actions = values.argmax(axis=1), values.shape[1]
        losses = np.zeros((len(values), width))
        losses[:, :actions] = np.take_along_axis(values, best[:, None], axis=1) - values
        yield first_sample + playing, np.full(len(playing), step), losses, step * width + best
        playing = playing[best == actions - 1]
