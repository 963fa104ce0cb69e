"""Exact values of many spots at once. All the rows of a batch have the same numbers of cards."""

import functools
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._engine.card_arrays import CardArray, card_array
from showdown.holdem._queries import PREFLOP, check_shown
from showdown.holdem._ruleset import Ruleset, RulesetLike, as_ruleset
from showdown.holdem._solver import preflop_chips

# Solving the face-up game takes as long as counting about this many of its preflop spots.
_ROWS_WORTH_SOLVING = 200


@dataclass(frozen=True, eq=False)
class ChipSumsBatch:
    """`ChipSums` for many spots: a row for each spot, and a column for each of `actions`."""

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


class Batch(NamedTuple):
    """The arguments of a batch query as the extension takes them."""

    holes: CardArray
    boards: CardArray
    dealer: CardArray
    dead: CardArray
    deck: int
    threads: int | None

    @classmethod
    def read(
        cls,
        rules: Ruleset,
        holes: ArrayLike,
        boards: ArrayLike | None = None,
        dealer: ArrayLike | None = None,
        dead: ArrayLike | None = None,
        threads: int | None = None,
    ) -> Self:
        given = {"boards": boards, "dealer": dealer, "dead": dead}
        # None, and one text, are the same cards in every row.
        others = [
            np.array(_core.parse_cards(cards or ""), np.uint8)
            if cards is None or isinstance(cards, str)
            else card_array(name, cards)
            for name, cards in given.items()
        ]
        alone = not any(cards.shape[-1] for cards in others)
        hole_array = card_array("holes", holes, starting_hands=alone)
        board_array, dealer_array, dead_array = (
            np.broadcast_to(cards, (len(hole_array), len(cards))) if cards.ndim == 1 else cards
            for cards in others
        )
        return cls(hole_array, board_array, dealer_array, dead_array, rules._deck, threads)

    def street_and_deals(self) -> tuple[int, int]:
        return _core.street_and_deals([cards.shape[1] for cards in self[:4]], self.deck)

    def has_openings(self) -> bool:
        """Whether these are preflop spots that the standard or the face-up solution lists."""
        return not self.boards.shape[1] + self.dead.shape[1] and self.dealer.shape[1] in (0, 1)

    def openings(self) -> NDArray[np.int16]:
        """Each spot's row in that solution. This checks the cards."""
        return _core.opening_batch(self).reshape(-1)


def ev_batch(
    holes: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    dealer: ArrayLike | None = None,
    dead: ArrayLike | None = None,
    ruleset: RulesetLike = None,
    threads: int | None = None,
) -> NDArray[np.float64]:
    """`ev` for many spots, with a column for each legal action.

    Cards are arrays of numbers with a row for each spot, or columns of text.

    >>> ev_batch(["7h2c", "AhKd"], ["Ks9d2h", "Qh7h2c"], dealer=["Ad", "3c"]).round(3).tolist()
    [[0.079, -0.03], [0.415, 0.199]]
    """
    rules = as_ruleset(ruleset)
    batch = Batch.read(rules, holes, boards, dealer, dead, threads)
    if (solved := solved_game(batch, rules)) is None:
        return _core.ev_batch(batch, rules._engine)
    openings, staked = batch.openings(), batch.street_and_deals()[1] * rules.ante
    # Python divides integers with one rounding, as `ev` does.
    values = preflop_chips(solved, threads).astype(object) / staked
    return np.array(values, np.float64)[openings]


def chip_sums_batch(
    holes: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    dealer: ArrayLike | None = None,
    dead: ArrayLike | None = None,
    ruleset: RulesetLike = None,
    threads: int | None = None,
) -> ChipSumsBatch:
    """`ev_batch` in exact integers.

    >>> sums = chip_sums_batch(["4h2d"], ["Js8h6s2sKs"])
    >>> sums.actions, sums.chips.tolist(), sums.deals
    (('raise_1x', 'fold'), [[-19800, -19800]], 990)
    """
    rules = as_ruleset(ruleset)
    batch = Batch.read(rules, holes, boards, dealer, dead, threads)
    if (solved := solved_game(batch, rules)) is None:
        chips = _core.chip_sums_batch(batch, rules._engine)
    else:
        openings = batch.openings()
        chips = preflop_chips(solved, threads)[openings]
    street, deals = batch.street_and_deals()
    return ChipSumsBatch(chips, deals, rules._actions[street])


def grade_batch(
    holes: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    dealer: ArrayLike | None = None,
    dead: ArrayLike | None = None,
    ruleset: RulesetLike = None,
    threads: int | None = None,
) -> Grades:
    """The best actions of each spot, and the loss of every action.

    >>> grade_batch(["AKs", "72o"]).best.tolist()
    [[True, False, False], [False, False, True]]
    """
    rules = as_ruleset(ruleset)
    sums = chip_sums_batch(holes, boards, dealer=dealer, dead=dead, ruleset=rules, threads=threads)
    # Column by column, because NumPy is slow to reduce along short rows.
    best = functools.reduce(np.maximum, sums.chips.T)
    given_up = np.subtract(best[:, None], sums.chips, out=sums.chips)
    return Grades(given_up == 0, given_up / (sums.deals * rules.ante), sums.actions)


def simple_action_batch(
    holes: ArrayLike, boards: ArrayLike | None = None, ruleset: RulesetLike = None
) -> NDArray[np.intp]:
    """`simple_action` for a batch, as indices into the street's legal actions."""
    rules = as_ruleset(ruleset)._face_down
    batch = Batch.read(rules, holes, boards)
    street, _ = batch.street_and_deals()
    if street == PREFLOP:
        best: NDArray[np.intp] = chip_sums_batch(holes, ruleset=rules).chips.argmax(axis=1)
        return best
    return np.where(_core.simple_raises_batch(batch).reshape(-1), 0, len(rules._raises[street]))


def solved_game(batch: Batch, rules: Ruleset) -> Ruleset | None:
    """The ruleset in whose solution to look the spots up, if that is the quicker way."""
    shown = batch.dealer.shape[1]
    check_shown(shown, rules)
    if not batch.has_openings():
        return None
    if shown == rules.dealer_cards_face_up:
        return rules
    is_worth_solving = len(batch.holes) >= _ROWS_WORTH_SOLVING
    return rules._with(dealer_cards_face_up=shown) if is_worth_solving else None
