"""Exact values of single spots and of batches."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._cards import Cards, card_array
from showdown.holdem._checks import whole_number
from showdown.holdem._ruleset import Ruleset, RulesetLike, as_ruleset
from showdown.holdem._solver import preflop_sums

Batch: TypeAlias = tuple[NDArray[np.integer[Any]], NDArray[np.integer[Any]], int | None]
"""Hole cards, boards and threads, as the extension takes them."""

PREFLOP = 0
STREET_BY_BOARD = {0: 0, 3: 1, 5: 2}
MAX_DEALS = 10**9


@dataclass(frozen=True)
class ChipSums:
    """Each action's net chips over `deals` equally likely deals: EV = chips / deals / ante."""

    chips: dict[str, int]
    deals: int


@dataclass(frozen=True, eq=False)
class ChipSumsBatch:
    """The same for many spots: a row for each spot, and a column for each of `actions`."""

    chips: NDArray[np.int64]
    deals: int
    actions: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Grades:
    """What each action gives up: a row for each spot, and a column for each of `actions`."""

    best: NDArray[np.bool_]
    """Whether the action is a best one. An exact tie has two."""
    loss: NDArray[np.float64]
    """The best action's value less this one's, in antes."""
    actions: tuple[str, ...]


def ev(hole: Cards, board: Cards = (), *, ruleset: RulesetLike = None) -> dict[str, float]:
    """The expected net result of each legal action, in antes, with best play after a check."""
    rules, spot = as_ruleset(ruleset), _core.Spot(hole, board)
    staked = _core.DEALS[spot.street] * rules.ante
    return {action: chips / staked for action, chips in _chips(spot, rules).items()}


def chip_sums(hole: Cards, board: Cards = (), *, ruleset: RulesetLike = None) -> ChipSums:
    """`ev` in exact integers. Compare these to tell a tie from a near tie."""
    spot = _core.Spot(hole, board)
    return ChipSums(_chips(spot, as_ruleset(ruleset)), _core.DEALS[spot.street])


def ev_batch(
    holes: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    ruleset: RulesetLike = None,
    threads: int | None = None,
) -> NDArray[np.float64]:
    """`ev` for (n, 2) holes and (n, 0, 3 or 5) boards: a column for each legal action."""
    rules, batch = as_ruleset(ruleset), as_batch(holes, boards, threads)
    if batch[1].shape[1]:
        return _core.ev_batch(batch, rules._engine)
    hands, staked = starting_hands(batch), _core.DEALS[PREFLOP] * rules.ante
    values = [[chips / staked for chips in sums] for sums in _preflop_table(rules, threads)]
    return np.array(values)[hands]


def chip_sums_batch(
    holes: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    ruleset: RulesetLike = None,
    threads: int | None = None,
) -> ChipSumsBatch:
    """`ev_batch` in exact integers."""
    rules, batch = as_ruleset(ruleset), as_batch(holes, boards, threads)
    if batch[1].shape[1]:
        chips = _core.chip_sums_batch(batch, rules._engine)
    else:
        hands = starting_hands(batch)
        chips = np.array(_preflop_table(rules, threads), np.int64)[hands]
    street = STREET_BY_BOARD[batch[1].shape[1]]
    return ChipSumsBatch(chips, _core.DEALS[street], rules._actions[street])


def grade_batch(
    holes: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    ruleset: RulesetLike = None,
    threads: int | None = None,
) -> Grades:
    """The best actions of each spot, and the loss of every action."""
    rules = as_ruleset(ruleset)
    sums = chip_sums_batch(holes, boards, ruleset=rules, threads=threads)
    # Column by column, because NumPy is slow to reduce along short rows.
    best = functools.reduce(np.maximum, sums.chips.T)
    given_up = np.subtract(best[:, None], sums.chips, out=sums.chips)
    return Grades(given_up == 0, given_up / (sums.deals * rules.ante), sums.actions)


def deal_batch(
    seed: int, hands: int, *, start: int = 0, threads: int | None = None
) -> NDArray[np.uint8]:
    """The cards of hands `start` onwards, one a row: 2 for the player, 2 dealer, 5 board."""
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    start = whole_number("start", start, 0, 2**64 - 1)
    hands = whole_number("hands", hands, 0, min(MAX_DEALS, 2**64 - start))
    return _core.deal_batch(seed, start, hands, threads)


def simple_action(hole: Cards, board: Cards = (), ruleset: RulesetLike = None) -> str:
    """The action of `bot:simple`: the best one before the flop, then rules of thumb."""
    rules, spot = as_ruleset(ruleset), _core.Spot(hole, board)
    if spot.street == PREFLOP:
        chips = _chips(spot, rules)
        return max(chips, key=chips.__getitem__)
    return rules._actions[spot.street][0 if spot.simple_raises() else -1]


def simple_action_batch(
    holes: ArrayLike, boards: ArrayLike | None = None, ruleset: RulesetLike = None
) -> NDArray[np.intp]:
    """`simple_action` for a batch, as indices into the street's legal actions."""
    rules, batch = as_ruleset(ruleset), as_batch(holes, boards, None)
    if not batch[1].shape[1]:
        best: NDArray[np.intp] = chip_sums_batch(holes, ruleset=rules).chips.argmax(axis=1)
        return best
    raises = _core.simple_raises_batch(batch).reshape(-1)
    return np.where(raises, 0, len(rules._raises[STREET_BY_BOARD[batch[1].shape[1]]]))


def as_batch(holes: ArrayLike, boards: ArrayLike | None, threads: int | None) -> Batch:
    """The arguments of a batch query as the extension takes them."""
    hole_array = card_array("holes", holes)
    if boards is None:
        return hole_array, np.empty((len(hole_array), 0), np.uint8), threads
    return hole_array, card_array("boards", boards), threads


def starting_hands(batch: Batch) -> NDArray[np.uint8]:
    """The index of each row's starting hand. This checks the cards."""
    return _core.starting_hand_batch(batch).reshape(-1)


def _chips(spot: _core.Spot, rules: Ruleset) -> dict[str, int]:
    street = spot.street
    if street == PREFLOP:
        sums = preflop_sums(rules, spot.starting_hand)
    else:
        sums = spot.chip_sums(rules._engine)
    return dict(zip(rules._actions[street], sums, strict=True))


def _preflop_table(rules: Ruleset, threads: int | None) -> list[list[int]]:
    return [preflop_sums(rules, hand, threads) for hand in range(len(_core.STARTING_HANDS))]
