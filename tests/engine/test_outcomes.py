from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from showdown import evaluate, evaluate_batch, hand_category, holdem, parse_cards


@pytest.mark.parametrize(
    ("hole", "board"),
    [
        ("7h2c", "Ks9d2h5c5d"),
        ("7h3c", "Ks9d2hJc5d"),  # wins against some dealers who do not qualify
        ("2c3d", "AsKsQsJsTs"),  # the board plays
        ("Ac2d", "8c8d8h8s3c"),  # quads on the board
        ("5h6h", "7h8h9h9c9d"),  # a straight flush, over full houses and quads
        ("9s8c", "7h8h9h9c2d"),  # a full house, under straight flushes
        ("Ah2h", "3h4h5hKhKd"),  # the steel wheel
        ("2h3c", "4h7h9hJhKh"),  # a flush on the board
    ],
)
def test_a_river_is_settled_holding_by_holding_as_the_rules_say(hole, board):
    player, shared = evaluate(hole + board), parse_cards(board)
    unseen = set(range(52)) - set(parse_cards(hole + board))
    blind = {"straight": 10, "flush": 15, "full_house": 30, "four_of_a_kind": 100}
    blind |= {"straight_flush": 500, "royal_flush": 5000}
    counts, chips = Counter(), 0
    for dealer in evaluate_batch([[*cards, *shared] for cards in combinations(unseen, 2)]):
        ante = 0 if hand_category(dealer) == "high_card" else 10
        counts["dealer_qualifies"] += ante // 10
        counts["wins" if player > dealer else "losses" if player < dealer else "ties"] += 1
        if player != dealer:
            won = ante + 10 + blind.get(hand_category(player), 0)
            chips += won if player > dealer else -ante - 20
    names = ("wins", "ties", "losses", "dealer_qualifies")
    assert holdem.outcomes(hole, board) == holdem.Outcomes(*(counts[n] for n in names), deals=990)
    assert holdem.chip_sums(hole, board).chips == {"raise_1x": chips, "fold": -19_800}


def columns(outcomes):
    return np.array([outcomes.wins, outcomes.ties, outcomes.losses, outcomes.dealer_qualifies]).T


@pytest.mark.parametrize("board_cards", [0, 3, 5])
def test_a_batch_equals_its_single_queries(board_cards):
    cards = holdem.deal_batch(5, 12)
    holes, boards = cards[:, :2], cards[:, 4 : 4 + board_cards]
    batch = holdem.outcomes_batch(holes, boards)
    singles = [columns(holdem.outcomes(*spot)) for spot in zip(holes, boards, strict=True)]
    assert np.array_equal(columns(batch), singles)
    assert (batch.wins + batch.ties + batch.losses == batch.deals).all()


def test_a_flop_is_the_sum_of_its_rivers():
    seen = parse_cards("AhKh Qh7h7c")
    boards = [[*seen[2:], *runout] for runout in combinations(set(range(52)) - set(seen), 2)]
    rivers = holdem.outcomes_batch([seen[:2]] * 1081, boards)
    assert np.array_equal(columns(rivers).sum(axis=0), columns(holdem.outcomes("AhKh", "Qh7h7c")))


@pytest.mark.parametrize(("hole", "equity"), [("AhAd", "85.20"), ("3h2d", "32.30")])
def test_preflop_counts_give_the_known_equities_against_a_random_hand(hole, equity):
    counts, sums = holdem.outcomes(hole), holdem.chip_sums(hole).chips
    assert f"{100 * (counts.wins + counts.ties / 2) / counts.deals:.2f}" == equity
    assert 10 * (counts.wins - counts.losses) == sums["raise_4x"] - sums["raise_3x"]
