import json
from fractions import Fraction
from itertools import combinations, permutations

import pytest

from showdown import InputError, games, holdem
from showdown._core import Deal
from showdown._engine.cards import card_names
from showdown.holdem._session import Session
from support.models import holdem_reply

DECK = card_names(range(52))
ODD_RULES = {
    "ante": 20,
    "blind_paytable": {"flush": "7:4", "straight": "3:2"},
    "raise_multiples_of_ante": {"preflop": [5], "flop": [3, 2], "river": [2, 1]},
}


def session_of(deals, **options):
    game = games.make("holdem", options)
    hands = dict(enumerate(deals))
    return Session(game, 0, game.options.ruleset, hands)


def chips_won(hole, dealer, board, *actions):
    session = session_of([Deal(*map(card_names, (hole, dealer, board)))])
    for action in actions:
        session.act(session.open_decisions()[0].id, action)
    assert session.done
    return session.bankroll - 1000


@pytest.mark.parametrize(
    ("hole", "dealer", "board", "chips"),
    [
        pytest.param("AhAd", "KhKd", "2c7s9dJc3h", 10 + 40, id="win, dealer qualifies"),
        pytest.param("AhAd", "KhQd", "2c7s9dJc3h", 40, id="win, ante pushes"),
        pytest.param("AhKd", "Qh4d", "2c2s9dJc7h", 10 + 40, id="a pair on the board qualifies"),
        pytest.param("KhKd", "AhAd", "2c7s9dJc3h", -60, id="loss"),
        pytest.param("Kh4d", "Ah5d", "2c7s9dJc3h", -50, id="loss, ante pushes"),
        pytest.param("2h3d", "2d3h", "AcKsQdJcTh", 0, id="a tie pays no blind"),
        pytest.param("8hTd", "KhKd", "2c7s9dJc3h", 50 + 10, id="straight"),
        pytest.param("AcKc", "KhKd", "2c7c9dJc3h", 50 + 15, id="flush"),
        pytest.param("9h9c", "KhKd", "2c2s9dJc3h", 50 + 30, id="full house"),
        pytest.param("2h2d", "KhKd", "2c2s9dJc3h", 50 + 100, id="four of a kind"),
        pytest.param("Ac4c", "KhKd", "2c5c9dJh3c", 50 + 500, id="a suited wheel is no royal"),
        pytest.param("AcKc", "8h4d", "QcTc2dJc3h", 40 + 5000, id="royal, dealer unqualified"),
        pytest.param("4c5c", "AcKc", "2c7c9dJc3h", -60, id="a beaten flush pays no blind"),
    ],
)
def test_a_4x_raise_pays_by_the_table(hole, dealer, board, chips):
    assert chips_won(hole, dealer, board, "raise_4x") == chips


@pytest.mark.parametrize(
    ("actions", "chips"),
    [
        (["raise_3x"], 40),
        (["check", "raise_2x"], 30),
        (["check", "check", "raise_1x"], 20),
        (["check", "check", "fold"], -20),
    ],
)
def test_each_line_stakes_its_own_play_bet(actions, chips):
    assert chips_won("AhAd", "KhKd", "2c7s9dJc3h", *actions) == chips


RIVERS = [card_names(row[:7]) for row in holdem.deal_batch(11, 4).tolist()] + [
    card_names(cards) for cards in ("4h2d Js8h6s2sKs", "AhKh QhJhTh2c2d", "9h2c 5h6h7h8h8d")
]


@pytest.mark.parametrize("rules", [{}, ODD_RULES], ids=["default", "odd"])
@pytest.mark.parametrize("cards", RIVERS, ids="".join)
def test_payouts_over_every_dealer_holding_average_to_the_key(cards, rules):
    hole, board = cards[:2], cards[2:]
    unseen = [card for card in DECK if card not in cards]
    deals = [Deal(hole, dealer, board) for dealer in combinations(unseen, 2)]
    ruleset = holdem.Ruleset.from_dict(rules)
    for action in ruleset.actions("river"):
        session = session_of(deals, ruleset=rules, hints=False)
        for hand in range(len(deals)):
            session.act(f"{hand}/preflop", "check")
            session.act(f"{hand}/flop", "check")
        key = session.answer_key("0/river")
        for hand in range(len(deals)):
            session.act(f"{hand}/river", action)
        mean = Fraction(session.bankroll - 1000, 990 * ruleset.ante)
        assert float(mean) == key.values[action]


def test_hidden_cards_change_no_prompt():
    def prompts(dealer, board):
        session = session_of([Deal(["Ah", "7d"], card_names(dealer), card_names(board))])
        seen = []
        while not session.done:
            [decision] = session.open_decisions()
            seen.append(decision.messages)
            session.act(decision.id, decision.fallback)
        return seen

    usual = prompts("KhKd", "2c7s9dJc3h")
    assert prompts("4s5s", "2c7s9dJc3h") == usual
    assert prompts("4s5s", "2c7s9dAcAd")[:2] == usual[:2]
    assert prompts("4s5s", "QcQsQdAcAd")[0] == usual[0]
    assert prompts("KhKd", "2c7s9dAcAd")[2] != usual[2]


def test_the_first_two_cards_are_the_players_and_the_board_is_the_last_five():
    cards = card_names(holdem.deal_batch(5, 1, start=2 * 30 + 7)[0])
    session = games.make("holdem").episode(seed=5, index=2)
    session.act("7/preflop", "check")
    assert session.decision("7/flop").observation["community_cards"] == cards[4:7]
    session.act("7/flop", "check")
    seen = json.loads(session.decision("7/river").prompt)
    assert (seen["hole_cards"], seen["community_cards"]) == (cards[:2], cards[4:])
    assert seen["earlier_actions"] == {"preflop": "check", "flop": "check"}


def test_all_hands_are_open_at_once_unless_the_bankroll_is_shown():
    assert len(games.make("holdem").episode().open_decisions()) == 30
    session = games.make("holdem", {"show_bankroll": True}).episode()
    for action in ("check", "check", "fold"):
        [decision] = session.open_decisions()
        assert decision.observation["bankroll"] == 1000
        session.act(decision.id, action)
    [decision] = session.open_decisions()
    assert (decision.sample, decision.observation["bankroll"]) == (1, 980)


def test_both_actions_are_right_in_an_exact_tie():
    for action in ("raise_1x", "fold"):
        spot = games.make("holdem", {"spots": ["4h2d Js8h6s2sKs"]}).episode()
        record = spot.submit("0/river", holdem_reply(action))
        assert (record.correct, record.loss) == (True, 0)


def test_a_decision_is_answered_once():
    session = games.make("holdem").episode()
    session.act("0/preflop", "raise_4x")
    with pytest.raises(InputError, match="not open"):
        session.act("0/preflop", "check")


def test_spots_share_a_class_exactly_when_suits_can_be_renamed():
    def spot_class(cards):
        game = games.make("holdem", {"spots": [cards]})
        return game.situation(game.episode().open_decisions()[0].observation).spot_class

    renamed = {
        spot_class("Ah7d Ks9d2h".translate(str.maketrans("cdhs", "".join(suits))))
        for suits in permutations("cdhs")
    }
    assert renamed == {spot_class("7dAh 2hKs9d")}
    assert not renamed & {spot_class("Ah7d Ks9h2d"), spot_class("Ah9d Ks7d2h")}
    assert len({spot_class(list(hole)) for hole in combinations(DECK, 2)}) == 169
