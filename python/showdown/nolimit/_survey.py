"""Keys many spots roughly, for an exam to choose from. Only those chosen get their full key."""

import numpy as np

from showdown.games import Progress, Survey
from showdown.nolimit._options import PokerOptions

_SPOTS_PER_CALL = 500  # Ctrl-C is heard between calls


def survey(
    options: PokerOptions, seed: int, first: int, decisions: int, _: Progress | None
) -> Survey:
    table, spots, keys = options.table(), range(first, first + decisions), []
    for start in spots[::_SPOTS_PER_CALL]:
        rows = (start, min(start + _SPOTS_PER_CALL, spots.stop))
        keys += table.rough_keys(options.street_codes, seed, rows, None)
    streets, chips, errors = map(np.array, zip(*keys, strict=True))
    losses = chips.max(axis=1, keepdims=True) - chips
    # Sampling can make a worst loss look tiny, which would give its spot a huge weight.
    each, worst = np.arange(len(spots)), losses.argmax(axis=1)
    losses[each, worst] = np.maximum(losses[each, worst], errors)
    kinds = streets * chips.shape[1] + chips.argmax(axis=1)
    return Survey(len(spots), each, np.zeros_like(each), losses / options.big_blind, kinds)
