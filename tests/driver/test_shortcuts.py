"""Each decision takes a few shortcuts for speed. They must give what the plain way gives."""

import copy
import dataclasses
import json
import pickle

import pytest

from showdown import InputError, games
from showdown._play import Driver
from showdown.games import Decision
from support.models import holdem_reply

FACE_UP = {"ruleset": {"dealer_cards_face_up": 1}}
ODD_RULES = {"ruleset": {"ante": 20, "raise_multiples_of_ante": {"flop": [3, 2]}}}
CLONES = [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


def every_street(options):
    session = games.make("holdem", options).episode(seed=3)
    while decisions := session.open_decisions():
        yield decisions[0]
        session.act(decisions[0].id, decisions[0].fallback)


@pytest.mark.parametrize("options", [{}, FACE_UP, ODD_RULES, {"show_bankroll": True}])
def test_a_dealt_prompt_is_its_observation_as_json(options):
    decisions = list(every_street(options))
    assert len(decisions) == 90
    assert [each.prompt for each in decisions] == [json.dumps(d.observation) for d in decisions]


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


def test_changing_an_outcome_changes_no_other():
    def outcome():
        session = games.make("holdem").episode()
        session.act("0/preflop", "raise_4x")
        return session.outcomes[0]

    untouched = games.Outcome(**dataclasses.asdict(outcome()))
    outcome().realized.clear()
    assert outcome() == untouched


def test_a_dealt_decision_is_an_ordinary_frozen_dataclass():
    decision = next(every_street({}))
    assert decision == Decision(**dataclasses.asdict(decision))
    assert (decision.seat, decision.player) == (0, None)
    with pytest.raises(dataclasses.FrozenInstanceError):
        decision.prompt = ""


@pytest.mark.parametrize("clone", CLONES)
def test_a_session_and_its_game_can_be_copied_in_mid_play(clone):
    game = games.make("holdem")
    session = game.episode(seed=1)
    session.act("0/preflop", "check")
    twin, reply = clone(session), holdem_reply("raise_2x")
    assert twin.submit("0/flop", reply) == session.submit("0/flop", reply)
    assert twin.outcomes == session.outcomes != {}
    assert clone(game).episode(seed=1).open_decisions() == game.episode(seed=1).open_decisions()


@pytest.mark.parametrize("bot", ["optimal", "simple", "random"])
def test_a_bot_plays_the_same_whether_or_not_it_writes_its_reply(bot):
    game, outcomes = games.make("holdem"), {"acted": [], "replied": []}

    def driver(name):
        return Driver(
            game,
            5,
            range(3),
            bots={None: game.bots[bot]},
            on_sample=lambda outcome, _: outcomes[name].append(outcome),
        )

    assert driver("replied").pending() == []
    acting = driver("acted")
    while request := acting.next_request():
        acting.act_as(game.bots[bot], request)
    assert outcomes["acted"] == outcomes["replied"]
    assert len(outcomes["acted"]) == 90


@pytest.mark.parametrize(("seed", "index"), [(-1, 0), (2**64, 0), (0, -1), (0.5, 0)])
def test_a_deal_out_of_range_is_refused_by_name(seed, index):
    with pytest.raises(InputError, match="must be a whole number"):
        games.make("holdem").deal(seed, index)
