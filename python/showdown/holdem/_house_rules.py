"""House rules: each session has a table of its own, so best play cannot be recited."""

import json
import random
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from showdown.holdem._ruleset import RANKS, STREETS, Ruleset

DRAWN_KEYS = ("dealer_cards_face_up", "raise_multiples_of_ante", "removed_ranks")
KEYS_THAT_FIX_VALUES = ("ante", "blind_paytable", *DRAWN_KEYS)
LARGEST_RAISE = 6
_FEWEST_REMOVED, _MOST_REMOVED = 2, 6


@lru_cache(maxsize=1024)
def draw_table(base: Ruleset, seed: int, session: int) -> Ruleset:
    # Python keeps the sequence of `random()` the same in every version, but not that of `sample`.
    draw = random.Random(f"house rules/{seed}/{session}").random
    removed = _FEWEST_REMOVED + int(draw() * (_MOST_REMOVED - _FEWEST_REMOVED + 1))
    raises = sorted(([1 + int(draw() * LARGEST_RAISE)] for _ in STREETS), reverse=True)
    return base._with(
        removed_ranks=sorted(RANKS, key=lambda _: draw())[:removed],
        raise_multiples_of_ante=dict(zip(STREETS, raises, strict=True)),
        dealer_cards_face_up=int(draw() < 0.5),
    )


def stated_rules(table: Ruleset) -> dict[str, Any]:
    """An observation's `ruleset`: the keys that differ from the default, each in full."""
    return table.model_dump(mode="json", include=table.changes().keys() & KEYS_THAT_FIX_VALUES)


def table_of(observation: Mapping[str, Any], base: Ruleset) -> Ruleset:
    """The ruleset under which a decision is played."""
    return _read(json.dumps(observation["ruleset"])) if "ruleset" in observation else base


@lru_cache(maxsize=1024)
def _read(stated: str) -> Ruleset:
    return Ruleset.from_dict(json.loads(stated))


def in_words(table: Ruleset) -> str:
    raises = "/".join(str(table.raises(street)[0]) for street in STREETS)
    return f"no {' '.join(table.removed_ranks)} in the deck, raises of {raises}"
