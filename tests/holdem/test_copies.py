"""Decisions, keys and sessions are plain values: none shares state with another."""

import copy
import pickle

import pytest

from showdown import games
from support.models import holdem_reply

FACE_UP = {"ruleset": {"dealer_cards_face_up": 1}}
CLONES = [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


def every_street(options):
    session = games.make("holdem", options).episode(seed=3)
    while decisions := session.open_decisions():
        yield decisions[0]
        session.act(decisions[0].id, decisions[0].fallback)


@pytest.mark.parametrize("options", [{}, FACE_UP])
def test_a_dealt_decision_is_worded_like_the_same_fixed_spot(options):
    dealt = [each for each in every_street(options) if each.sample == 0]
    fixed = games.make("holdem", options | {"spots": [each.observation for each in dealt]})
    assert [fixed.episode(index=index).open_decisions()[0] for index in range(3)] == dealt


def test_changing_an_observation_or_a_key_changes_no_other():
    game = games.make("holdem")
    session = game.episode()
    untouched = copy.deepcopy((session.open_decisions(), session.answer_key("0/preflop")))
    session.answer_key("0/preflop").values.clear()
    for value in session.decision("0/preflop").observation.values():
        if isinstance(value, list):
            value.append("changed")
        elif isinstance(value, dict):
            value["changed"] = 1
    again = game.episode()
    assert (again.open_decisions(), again.answer_key("0/preflop")) == untouched


@pytest.mark.parametrize("clone", CLONES)
def test_a_session_and_its_game_can_be_copied_in_mid_play(clone):
    game = games.make("holdem")
    session = game.episode(seed=1)
    session.act("0/preflop", "check")
    twin, reply = clone(session), holdem_reply("raise_2x")
    assert twin.submit("0/flop", reply) == session.submit("0/flop", reply)
    assert twin.outcomes == session.outcomes != {}
    assert clone(game).episode(seed=1).open_decisions() == game.episode(seed=1).open_decisions()
