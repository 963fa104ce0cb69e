import random
from dataclasses import replace
from itertools import combinations
from statistics import fmean, stdev

import pytest
from pokerkit import StandardHighHand

from showdown import games
from showdown._engine.cards import card_names
from showdown.nolimit._hand import ACTIONS

DECK = card_names(range(52))


def spots(rows, **options):
    game = games.make("poker", options)
    return [game.episode(0, row) for row in range(rows)]


def visible(spot):
    seen = spot.decision("spot").observation
    return seen["hole_cards"], seen["community_cards"]


def redealt(spot, rng):
    """The spot's hand, with every card that its seat cannot see dealt afresh."""
    hole, board = visible(spot)
    unseen = [card for card in DECK if card not in hole + board]
    fresh = iter(rng.sample(unseen, len(spot.hand.cards)))
    return replace(
        spot.hand, cards=[c if c in hole + board else next(fresh) for c in spot.hand.cards]
    )


def river_values(seen, equity, stack, chances):
    """A heads-up river by hand, in chips, with raises of 500."""
    fold, call, raises = chances
    own, other = sorted(seen["seats"], key=lambda seat: seat["position"] != seen["position"])
    level = other["in_pot"]

    def showdown(paid):
        return (2 * equity - 1) * min(paid, stack)

    if seen["to_call"] or seen["position"] == "button":
        calling = showdown(level)
    else:
        calling = (fold + call) * showdown(level) + raises * showdown(level + 500)
    raising = fold * level + call * showdown(level + 500) + raises * showdown(level + 1000)
    return {
        "fold": -own["in_pot"] if seen["to_call"] else calling,
        "call": calling,
        "raise": raising if level < stack else calling,
    }


@pytest.mark.parametrize(("stack", "chances"), [(10_000, (0.2, 0.6, 0.2)), (850, (0.3, 0.3, 0.4))])
def test_a_heads_up_river_is_exact(stack, chances):
    options = {"starting_stack": stack, "opp_probs": chances}
    for spot in spots(6, num_opponents=1, streets=["river"], **options):
        hole, board = ("".join(cards) for cards in visible(spot))
        own = StandardHighHand.from_game(hole, board)
        holdings = combinations([card for card in DECK if card not in hole + board], 2)
        others = (StandardHighHand.from_game("".join(cards), board) for cards in holdings)
        equity = fmean((own > other) + (own == other) / 2 for other in others)

        chips = river_values(spot.decision("spot").observation, equity, stack, chances)
        key = spot.answer_key("spot")
        assert key.values == pytest.approx({a: chips[a] / 100 for a in ACTIONS}, abs=1e-9)
        assert key.standard_error == 0


def played_out(spot, hands, rng):
    """Each action's big blinds in the same random hands, played by the engine that games use."""
    hero, results = spot.hand.state["actor"], {action: [] for action in ACTIONS}
    table = spot.hand.table
    lines = {action: spot.hand.after(action).actions for action in ACTIONS}
    for number in range(hands):
        cards = " ".join(redealt(spot, rng).cards)
        for action, line in lines.items():
            ended = line + table.play_out(line, hero, spot.index + 1, number)
            results[action].append(table.winnings(ended, cards)[hero] / 100)
    return results


TABLES = [
    {},
    {"num_opponents": 1, "streets": ["preflop", "flop", "turn"]},
    {"num_opponents": 5, "starting_stack": 1850, "opp_probs": [0.3, 0.4, 0.3]},
]


@pytest.mark.parametrize("options", TABLES)
@pytest.mark.parametrize(
    ("rows", "hands"), [(4, 8_000), pytest.param(8, 60_000, marks=pytest.mark.slow)]
)
def test_the_key_is_the_mean_of_played_out_hands(options, rows, hands):
    rng = random.Random(0)
    for spot in spots(rows, **options):
        key, results = spot.answer_key("spot"), played_out(spot, hands, rng)
        for first, second in combinations(ACTIONS, 2):
            gaps = [a - b for a, b in zip(results[first], results[second], strict=True)]
            error = (key.standard_error**2 + stdev(gaps) ** 2 / hands) ** 0.5
            assert abs(fmean(gaps) - (key.values[first] - key.values[second])) <= 3.5 * error + 1e-9
        # The stated error is of the differences, and a value's own can be somewhat larger.
        error = 2 * key.standard_error + stdev(results["call"]) / hands**0.5
        assert abs(fmean(results["call"]) - key.values["call"]) <= 3.5 * error + 1e-9


def test_the_stated_error_is_the_spread_of_independent_estimates():
    # Renaming the suits keeps a spot's true values and changes the key's random deals.
    scaled = []
    for spot in spots(8, streets=["flop", "turn"]):
        keys = []
        for suits in ("cdhs", "dcsh", "hscd", "shdc", "chsd", "dshc", "hcds", "sdch"):
            renamed = [
                [card[0] + suits["cdhs".index(card[1])] for card in cards]
                for cards in visible(spot)
            ]
            keys.append(spot.hand.answer_key(*renamed))
        spread = max(
            stdev(k.values[a] - k.values[b] for k in keys) for a, b in combinations(ACTIONS, 2)
        )
        scaled.append(spread / fmean(key.standard_error for key in keys))
    assert 0.75 < fmean(each**2 for each in scaled) ** 0.5 < 1.25


def test_the_key_does_not_change_with_the_cards_out_of_sight():
    rng = random.Random(0)
    for spot, twin in zip(spots(8), spots(8), strict=True):
        twin.hand = redealt(twin, rng)
        assert twin.hand.cards != spot.hand.cards
        assert twin.answer_key("spot") == spot.answer_key("spot")


def test_the_key_is_the_same_on_any_number_of_threads():
    for spot in spots(8):
        keys = [spot.hand.answer_key(*visible(spot), threads) for threads in (1, 2, None)]
        assert keys == [spot.answer_key("spot")] * 3


def test_a_full_table_stops_at_the_sample_cap_and_states_its_error():
    [spot] = spots(1, num_opponents=8, opp_probs=[0.02, 0.5, 0.48], starting_stack=100_000)
    assert 0.05 < spot.answer_key("spot").standard_error < 5


def test_an_action_within_two_errors_of_the_best_is_right():
    keys = [spot.answer_key("spot") for spot in spots(200)]
    assert max(key.standard_error for key in keys) < 0.05
    for key in keys:
        close = [a for a in ACTIONS if key.loss(a) <= 2 * key.standard_error + 1e-9]
        assert sorted(key.best_actions) == sorted(close)
        assert key.loss(key.best_actions[0]) == 0
    assert any(key.loss(action) > 0 for key in keys for action in key.best_actions)
    assert {key.best_actions for key in keys} >= {("fold",), ("call",), ("raise",)}
