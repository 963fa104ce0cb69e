import numpy as np
import pytest

from showdown import InputError, holdem
from showdown.holdem._queries import simple_action

HANDS = holdem.solve().hands
FACE_UP = {"dealer_cards_face_up": 1}


def checking_only(hand, others="raise_4x"):
    """Few hands go on, which keeps a test quick."""
    return dict.fromkeys(HANDS, others) | {hand: "check"}


def test_always_raising_has_its_known_value():
    value = holdem.policy_value({"preflop": "raise_4x"})
    assert f"{value.ev:.6f}" == "-0.407047"
    assert value.frequencies["preflop"] == pytest.approx({"raise_4x": 1, "raise_3x": 0, "check": 0})
    assert value.frequencies["river"] == {"raise_1x": 0, "fold": 0}


def test_best_play_after_a_check_is_worth_what_the_solver_says():
    rules = holdem.Ruleset(
        blind_paytable={"straight": "2:1"}, raise_multiples_of_ante={"river": [1, 2]}
    )
    hands, steps = holdem.solve(rules).hands, []
    value = holdem.policy_value(
        {"preflop": checking_only("76s")}, ruleset=rules, progress=lambda *step: steps.append(step)
    )
    raising = holdem.policy_value({"preflop": "raise_4x"}, ruleset=rules).ev
    gain = (hands["76s"]["check"] - hands["76s"]["raise_4x"]) * 4 / 1326
    assert value.ev == pytest.approx(raising + gain, abs=1e-12)
    assert steps[-1] == (134_459, 134_459)


def test_a_mixed_policy_has_its_closed_form():
    def mixed_river(holes, boards):
        return np.tile([0.25, 0.75], (len(holes), 1))

    policy = {"preflop": checking_only("QQ"), "flop": {"raise_2x": 0.4, "check": 0.6}}
    value = holdem.policy_value(policy | {"river": mixed_river})
    # A raise that ignores the board is worth a preflop raise of its size.
    four, per_ante = HANDS["QQ"]["raise_4x"], HANDS["QQ"]["raise_4x"] - HANDS["QQ"]["raise_3x"]
    checked = 0.4 * (four - 2 * per_ante) + 0.6 * (0.25 * (four - 3 * per_ante) + 0.75 * -2)
    raising = holdem.policy_value({"preflop": "raise_4x"}).ev
    assert value.ev == pytest.approx(raising + (checked - four) * 6 / 1326, abs=1e-12)
    assert value.frequencies["river"]["fold"] == pytest.approx(6 / 1326 * 0.6 * 0.75)


def test_a_bot_is_named():
    assert holdem.policy_value("bot:aggressive") == holdem.policy_value({"preflop": "raise_4x"})
    assert holdem.policy_value("aggressive", ruleset=FACE_UP).ev == pytest.approx(-0.407047, 1e-5)


def test_a_policy_that_sees_the_dealers_card_is_worth_what_the_solver_says():
    def check_suited_aces_against_a_king(holes, _, dealer):
        suited = holes % 4 == dealer % 4
        return 2 * ((holes // 4 == 12).all(axis=1) & suited.any(axis=1) & (dealer[:, 0] // 4 == 11))

    value = holdem.policy_value({"preflop": check_suited_aces_against_a_king}, ruleset=FACE_UP)
    spot, share = holdem.ev("AhAs", dealer="Kh"), 12 / (1326 * 50)
    raising = holdem.policy_value("bot:aggressive").ev
    assert value.ev == pytest.approx(
        raising + share * (spot["check"] - spot["raise_4x"]), abs=1e-12
    )
    assert value.frequencies["preflop"]["check"] == pytest.approx(share)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "ev"), [("optimal", 0.135922257), ("standard", -0.021849714), ("passive", -2)]
)
def test_bots_have_their_known_values_in_the_face_up_game(bot, ev):
    assert round(holdem.policy_value(f"bot:{bot}", ruleset=FACE_UP).ev, 9) == ev


@pytest.mark.slow
def test_the_simple_strategy_comes_near_its_published_edge():
    # The Wizard of Odds gives 2.43%.
    assert holdem.policy_value("bot:simple").ev == pytest.approx(-0.0243, abs=0.0003)


@pytest.mark.parametrize(
    ("hole", "board", "action"),
    [
        ("3h3d", "", "raise_4x"),
        ("2h2d", "", "check"),
        ("2h2d", "Ks9d5c", "check"),
        ("2h2d", "2s9d5c", "raise_2x"),
        ("7h2c", "Ks9d2h", "raise_2x"),
        ("7h3c", "KsKd2h", "check"),
        ("Th3h", "Kh9h2c", "raise_2x"),
        ("9h3h", "Kh8h2c", "check"),
        ("Tc3h", "Kh8h2h", "check"),
        ("7h2c", "Ks9d2hJc5d", "raise_1x"),
        ("Qh3c", "Ks9d2h7c5d", "raise_1x"),  # 15 cards pair the board, and 4 aces
        ("Jh3c", "Ks9d2h7c5d", "fold"),  # and 4 queens
    ],
)
def test_the_simple_strategy(hole, board, action):
    assert simple_action(hole, board) == action


@pytest.mark.parametrize(
    ("policy", "named"),
    [
        ({"turn": "check"}, "unknown key 'turn'"),
        ("check", "the policy must be an object"),
        ({"flop": "raise_4x"}, "the flop policy must be one of raise_2x, check"),
        ({"river": {"fold": 0.5}}, "add up to 1"),
        ({"preflop": {"AA": "check"}}, "lacks 168 hands"),
        (lambda holes, _: np.full(len(holes), 3), "the preflop policy gave 3"),
        (lambda holes, _: np.full(len(holes), -1), "the preflop policy gave -1"),
        (lambda holes, _: np.full((len(holes), 3), np.nan), "gave .nan"),
        (lambda holes, _: np.tile([2, -1, 0], (len(holes), 1)), "add up to 1"),
        (lambda holes, _: [0], r"shape \(1326,\)"),
    ],
)
def test_a_bad_policy_is_named(policy, named):
    with pytest.raises(InputError, match=named):
        holdem.policy_value(policy)
