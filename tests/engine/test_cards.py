import itertools
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from showdown import card_names, evaluate, evaluate_batch, hand_category, holdem, parse_cards


@pytest.mark.parametrize(
    "cards",
    [
        "AhTd",
        "ah td",
        "AH,TD",
        " Ah, 10d\n",
        "A♥T♦",
        "A♥\ufe0f 10♦\ufe0f",
        "A♡\u00a0T♢",
        "[Ah Td]",
        "['Ah', 'Td']",
        '["Ah","10d"]',
        "HA D10",
        "♥\ufe0fA ♦T",
        "ace of hearts, ten of diamonds",
        "Ace_of_Hearts and 10 of diamonds",
        "\U0001f0b1\U0001f0ca",
        ["ace of hearts", "DT"],
        ["Ah", "Td"],
        ("a♥", "10D"),
        [50, 33],
        np.array([50, 33], np.uint8),
        np.array(["Ah", "Td"]),
    ],
    ids=repr,
)
def test_cards_as_people_write_them(cards):
    assert parse_cards(cards) == [50, 33]
    assert card_names(cards) == ["Ah", "Td"]
    assert holdem.ev(cards, "2c3c4c") == holdem.ev("AhTd", "2c3c4c")


def test_every_card_in_words_and_as_its_unicode_character():
    ranks = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    ranks += ["jack", "queen", "king", "ace"]
    suits = ["clubs", "diamonds", "hearts", "spades"]
    names = [f"{rank} of {suit}" for rank in ranks for suit in suits]
    characters = "".join(unicodedata.lookup(f"playing card {name}") for name in names)
    assert parse_cards(" ".join(names)) == parse_cards(characters) == list(range(52))
    with pytest.raises(ValueError, match="unknown card"):
        parse_cards(unicodedata.lookup("playing card knight of spades"))


def test_a_number_is_four_times_the_rank_plus_the_suit():
    assert card_names(range(52)) == [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


@pytest.mark.parametrize(
    ("hole", "board", "named"),
    [
        ("AhAh", "", "Ah appears twice"),
        ("AhKd", "Kd2c3c", "Kd appears twice"),
        ("AhKx", "", '"Kx"'),
        ("Ah1d", "", '"1d"'),
        ("Ah 11d", "", '"11d"'),
        ("AhK", "", '"K"'),
        ("Ah\ud800", "", "unknown card"),
        (["Ah", "KdQd"], "", "KdQd"),
        ([50, 52], "", "card 52"),
        ([50, -1], "", "card -1"),
        ([50, 2**70], "", str(2**70)),
        ([50, 1.0], "", "card 1.0"),
        ([50, True], "", "card True"),
        (b"AhKd", "", "cards must be text"),
        (None, "", "not None"),
        (itertools.count(), "", "card 52"),
        ("Ah", "", "2 hole cards, not 1"),
        ("AhKd", "2c3c4c5c", "0, 3 or 5 cards, not 4"),
        ("AhKd", range(9), "0, 3 or 5 cards, not 9"),
    ],
    ids=ascii,
)
def test_a_bad_card_or_board_is_named(hole, board, named):
    with pytest.raises(ValueError, match=named):
        holdem.ev(hole, board)


@pytest.mark.parametrize("count", [0, 4, 8, 52])
def test_a_hand_has_five_to_seven_cards(count):
    with pytest.raises(ValueError, match=f"5 to 7 cards, not {count}"):
        evaluate(range(count))
    with pytest.raises(ValueError, match=f"5 to 7 cards, not {count}"):
        evaluate_batch([list(range(count))])


@pytest.mark.parametrize("strength", [0, 7463, -1, 2**70, "pair", 1.5])
def test_only_a_strength_has_a_category(strength):
    with pytest.raises(ValueError, match="strength"):
        hand_category(strength)


@pytest.mark.parametrize(
    ("cards", "best_five", "category"),
    [
        ("Ac2d3h4s5c KdQh", "Ac2d3h4s5c", "straight"),
        ("Ac2c3c4c5c Kc6d", "Ac2c3c4c5c", "straight_flush"),
        ("Ac2d3h4s5c 6dKh", "2d3h4s5c6d", "straight"),
        ("QcKdAh2s3c 8d9h", "AhKdQc9h8d", "high_card"),
        ("KcKd9h9s7c7d 2h", "KcKd9h9s7c", "two_pair"),
        ("KcKd9h9s7c7d Ah", "KcKd9h9sAh", "two_pair"),
        ("4c4d4h JcJdJh As", "JcJdJh4c4d", "full_house"),
        ("8c8d8h8s2c 2dKh", "8c8d8h8sKh", "four_of_a_kind"),
        ("8c8d8h8sAc KdKh", "8c8d8h8sAc", "four_of_a_kind"),
        ("AsKsQsJsTs 9s8s", "AsKsQsJsTs", "royal_flush"),
        ("5h6h7h8hKh 9cAd", "5h6h7h8hKh", "flush"),
    ],
)
def test_hands_are_ranked_by_their_best_five(cards, best_five, category):
    assert evaluate(cards) == evaluate(best_five)
    assert hand_category(evaluate(cards)) == category


def test_the_wheel_is_the_lowest_straight():
    assert evaluate("AcAdAhKsQc") < evaluate("Ac2d3h4s5c") < evaluate("2d3h4s5c6d")
    assert evaluate("AcAdAhAsKc") < evaluate("Ac2c3c4c5c") < evaluate("2c3c4c5c6c")


def by_the_rules(five):
    """A sort key written from the rules of poker, apart from the engine."""
    groups = sorted(((n, rank) for rank, n in Counter(c // 4 for c in five).items()), reverse=True)
    shape, ranks = [n for n, _ in groups], [rank for _, rank in groups]
    ranks = [3, 2, 1, 0, -1] if ranks == [12, 3, 2, 1, 0] else ranks
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len({card % 4 for card in five}) == 1
    if straight or flush:
        shape = [5] if straight and flush else [3, 1, 3 if flush else 2]
    return shape, ranks


@pytest.mark.parametrize("size", [5, 6, 7])
def test_strengths_are_ordered_as_the_rules_say(size):
    decks = [np.arange(52), np.arange(0, 52, 2), np.arange(36, 52), np.arange(0, 32, 2)]
    random = np.random.default_rng(size)
    hands = [random.choice(deck, size, replace=False).tolist() for deck in decks * 500]
    keys = [max(map(by_the_rules, itertools.combinations(hand, 5))) for hand in hands]
    strengths = evaluate_batch(hands).tolist()
    assert strengths == list(map(evaluate, hands))
    for (low, low_key), (high, high_key) in itertools.pairwise(
        sorted(zip(strengths, keys, strict=True))
    ):
        assert low_key < high_key if low < high else low_key == high_key


VALUES = st.recursive(
    st.one_of(st.text("AK2T10cdhs♥ ,\0é"), st.text(), st.integers(), st.floats(), st.none()),
    st.lists,
    max_leaves=9,
)


@given(VALUES, VALUES)
def test_any_value_is_answered_or_refused_without_a_panic(first, second):
    queries = [holdem.ev, holdem.outcomes, holdem.ev_batch, holdem.outcomes_batch]
    for query in [*queries, lambda a, _: evaluate(a), lambda a, b: evaluate_batch(a, threads=b)]:
        try:
            answer = query(first, second)
        except ValueError as error:
            answer = type(error).__name__
        assert not isinstance(answer, str) or answer == "InputError"
