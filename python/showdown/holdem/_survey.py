"""Plays many hands at once as `bot:optimal` would, for an exam to choose from."""

from __future__ import annotations

import math

import numpy as np

from showdown.games import Progress, Survey
from showdown.holdem._batches import ev_batch
from showdown.holdem._queries import deal_batch
from showdown.holdem._ruleset import STREETS, Ruleset

_BOARD_ENDS = (4, 7, 9)  # in a deal, by street


def survey(
    ruleset: Ruleset, seed: int, first_session: int, decisions: int, _: Progress | None
) -> Survey:
    hands = decisions // 2
    sessions = math.ceil(hands / ruleset.hands_per_session)
    start = first_session * ruleset.hands_per_session
    deals = deal_batch(seed, sessions * ruleset.hands_per_session, start=start, ruleset=ruleset)
    width = max(len(ruleset.actions(street)) for street in STREETS)
    playing, streets = np.arange(len(deals)), []
    for step, board_end in enumerate(_BOARD_ENDS):
        cards = deals[playing]
        shown = cards[:, 2 : 2 + ruleset.dealer_cards_face_up]
        values = ev_batch(cards[:, :2], cards[:, 4:board_end], dealer=shown, ruleset=ruleset)
        best, actions = values.argmax(axis=1), values.shape[1]
        losses = np.zeros((len(values), width))
        losses[:, :actions] = np.take_along_axis(values, best[:, None], axis=1) - values
        streets.append((playing, np.full(len(playing), step), losses, step * width + best))
        playing = playing[best == actions - 1]
    return Survey(sessions, *map(np.concatenate, zip(*streets, strict=True)))
