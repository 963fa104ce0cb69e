import copy
import json
import pickle
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from showdown import InputError, games
from showdown.testing import check_game

CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")


def decisions(rows=200, seed=0, **options):
    game = games.make("poker", options)
    return [game.episode(seed, row).decision("spot") for row in range(rows)]


def seen(rows=200, **options):
    return [decision.observation for decision in decisions(rows, **options)]


def played(action, row=0, **options):
    spot = games.make("poker", options).episode(0, row)
    spot.act("spot", action)
    return spot


@pytest.mark.parametrize("seed", [0, 1, 123])
def test_no_two_rows_are_the_same(seed):
    rows = decisions(1326, seed, streets=["preflop"], num_opponents=1)
    assert len({row.prompt for row in rows}) == 1326


def test_the_default_rows_differ_and_cover_the_streets():
    assert len({decision.prompt for decision in decisions()}) == 200
    streets = Counter(row["street"] for row in seen())
    assert set(streets) == {"preflop", "flop", "turn", "river"}
    assert min(streets.values()) >= 35


@pytest.mark.parametrize("opponents", range(1, 9))
def test_the_seat_rotates_and_two_rows_in_three_face_a_bet(opponents):
    seats = opponents + 1
    rows = seen(12 * seats, num_opponents=opponents)
    names = [seat["position"] for seat in rows[0]["seats"]]
    assert (len(set(names)), names[-1]) == (seats, "button")
    assert [row["position"] for row in rows] == names * 12
    assert sum(row["to_call"] > 0 for row in rows) == 8 * seats
    assert len({(row["position"], row["street"]) for row in rows}) == 4 * seats


def test_the_seat_has_only_checked_and_called_so_far():
    own = {m["move"] for row in seen() for m in row["betting"] if m["position"] == row["position"]}
    assert own == {"check", "call"}


def test_streets_picks_where_the_decision_falls():
    rows = seen(30, streets=["river", "flop"])
    assert {(row["street"], len(row["community_cards"])) for row in rows} == {
        ("flop", 3),
        ("river", 5),
    }


def test_opponents_that_never_raise_give_no_bet_after_the_flop():
    rows = seen(60, opp_probs=[0.5, 0.5, 0])
    assert {row["street"] for row in rows if row["to_call"]} == {"preflop"}
    assert not {move["move"] for row in rows for move in row["betting"]} & {"bet", "raise"}


def test_a_bet_is_faced_even_if_opponents_seldom_make_one():
    rows = seen(36, opp_probs=[0.99, 0.009999, 0.000001], streets=["river"])
    assert sum(row["to_call"] > 0 for row in rows) == 24


def test_a_stack_of_one_big_blind_leaves_the_other_seats_a_preflop_decision():
    rows = seen(12, starting_stack=100)
    assert {(row["street"], row["position"], row["to_raise"]) for row in rows} == {
        ("preflop", "small blind", None),
        ("preflop", "button", None),
    }


def test_the_seed_option_deals_what_that_seed_deals():
    with_option = games.make("poker", {"seed": 123})
    dealt = [with_option.episode(index=row).decision("spot") for row in range(5)]
    assert dealt == decisions(5, 123) != decisions(5, 0)
    with pytest.raises(InputError, match="seed is given twice"):
        with_option.episode(7)


def test_the_prompt_shows_the_seats_own_cards_and_no_others():
    for decision in decisions(num_opponents=8, rows=40):
        visible = decision.observation["hole_cards"] + decision.observation["community_cards"]
        assert CARD.findall(json.dumps(decision.messages)) == visible


def test_the_prompt_holds_all_that_the_key_depends_on():
    options = {"starting_stack": 4321, "small_blind": 13, "big_blind": 37, "min_raise": 211}
    for decision in decisions(12, **options, opp_probs=[0.15, 0.5, 0.35], system_prompt="Play."):
        facts = [*options.values(), 0.15, 0.5, 0.35, "checks or calls at every turn"]
        facts += [f"Pot: {decision.observation['pot']}\n"]
        facts += [f"To call: {decision.observation['to_call']}\n"]
        assert [fact for fact in facts if str(fact) not in decision.prompt] == []
        assert decision.system_prompt == "Play."


def test_fold_and_call_both_check_when_nothing_is_owed():
    free = [row for row, spot in enumerate(seen(30)) if not spot["to_call"]]
    assert len(free) == 10
    for row in free:
        assert played("fold", row).hand.betting() == played("call", row).hand.betting()


def test_a_fold_loses_what_the_seat_has_paid():
    for row, spot in enumerate(seen(30)):
        if spot["to_call"]:
            [own] = [seat for seat in spot["seats"] if seat["position"] == spot["position"]]
            assert played("fold", row).outcomes[0].realized == {None: -own["in_pot"] / 100}


def test_after_its_decision_the_seat_checks_and_calls():
    later = set()
    for row, spot in enumerate(seen(60)):
        moves = played("raise", row).hand.betting()[len(spot["betting"]) + 1 :]
        later |= {move["move"] for move in moves if move["position"] == spot["position"]}
    assert later == {"check", "call"}


def test_a_spot_survives_pickle_and_deepcopy():
    spot = games.make("poker").episode(0, 3)
    for twin in (pickle.loads(pickle.dumps(spot)), copy.deepcopy(spot)):
        twin.act("spot", "raise")
        assert twin.outcomes == played("raise", 3).outcomes
    assert not spot.done


def test_spots_that_differ_only_in_the_names_of_suits_are_one_class():
    game, [decision] = games.make("poker"), decisions(1, streets=["flop"])

    def spot_class(hole, board):
        decision.observation.update(hole_cards=hole.split(), community_cards=board.split())
        return game.situation(decision.observation).spot_class

    flush_draw = spot_class("Ah Kh", "2h 7h 9c")
    assert flush_draw == spot_class("As Ks", "9d 2s 7s")
    assert flush_draw != spot_class("Ac Kc", "2h 7h 9c")


@given(
    seed=st.integers(0, 2**64 - 1),
    row=st.integers(0, 10**9 - 1),
    opponents=st.integers(1, 8),
    stack=st.integers(101, 3000),
    min_raise=st.integers(1, 4000),
    weights=st.tuples(*[st.integers(0, 3)] * 3).filter(any),
    action=st.sampled_from(["fold", "call", "raise", None]),
)
def test_any_table_deals_a_hand_that_conserves_chips(
    seed, row, opponents, stack, min_raise, weights, action
):
    options = {"num_opponents": opponents, "starting_stack": stack, "min_raise": min_raise}
    game = games.make("poker", options | {"opp_probs": [each / sum(weights) for each in weights]})
    spot = game.episode(seed, row)
    spot.act("spot", action)
    assert spot.done
    assert sum(spot.hand.winnings()) == 0
    assert min(spot.hand.winnings()) >= -stack
    assert len(set(spot.hand.cards)) == 2 * opponents + 7


@pytest.mark.parametrize("options", [{"use_llm_poker": False}, {"starting_stack": 700, "seed": 4}])
def test_other_options_pass_the_conformance_suite(options):
    check_game("poker", options)
