import json

import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import showdown
from showdown import InputError
from showdown.integrations.pettingzoo import parallel_env
from support.models import whimsical
from support.pages import ROOT, run_page

BET, PASS = 0, 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "arguments", [{}, {"actions": "text", "options": {"memory": "notes", "seats": 2, "losers": 2}}]
)
def test_pettingzoos_own_tests_pass_without_a_warning(arguments):
    parallel_api_test(parallel_env(**arguments))
    parallel_seed_test(lambda: parallel_env(**arguments))


def test_bettors_split_a_winner_and_each_pay_for_a_loser():
    env = parallel_env({"seats": 3, "winners": 2, "losers": 3})
    env.reset(seed=0)
    rounds = []
    while env.agents:
        rewards = env.step({"seat_2": PASS, "seat_0": BET, "seat_1": BET})[1]
        rounds.append([rewards[agent] for agent in env.possible_agents])
    assert sorted(rounds) == [[-2, -2, 0]] * 3 + [[3, 3, 0]] * 2


def test_the_takes_are_those_of_a_run():
    env, total = parallel_env(actions="text"), 0
    _, infos = env.reset(seed=3)
    while env.agents:
        _, rewards, *_, infos = env.step({a: whimsical(infos[a]["messages"]) for a in env.agents})
        total += sum(rewards.values())
    summary = showdown.run("count", whimsical, episodes=1, seed=3, options={"table": "self"})
    assert total != 0
    assert total / 6 == pytest.approx(summary.realized.mean)


def test_a_note_in_any_script_goes_back_to_its_writer_alone():
    env = parallel_env({"seats": 2, "memory": "notes"}, actions="text")
    env.reset(seed=0)
    seen = env.step({"seat_0": json.dumps({"action": "bet", "note": "残り九枚"}), "seat_1": ""})[0]
    assert ["残り九枚" in seen[agent] for agent in env.agents] == [True, False]
    assert seen["seat_0"] in env.observation_space("seat_0")


def test_seats_that_follow_a_rule_are_not_agents():
    env = parallel_env({"seats": 3, "table": ["counter", "self"]})
    assert env.possible_agents == ["seat_0", "seat_2"]
    with pytest.raises(InputError, match="asks no model"):
        parallel_env({"seats": 2, "table": ["openai:x"]})


def test_a_bad_step_leaves_the_round_as_it_was():
    env = parallel_env({"seats": 2})
    env.reset(seed=0)
    for actions, cause in (({"seat_0": BET}, "each of"), ({"seat_0": BET, "seat_1": 2}, "not 2")):
        with pytest.raises(InputError, match=cause):
            env.step(actions)
    assert env.step({"seat_0": PASS, "seat_1": PASS})[1] == {"seat_0": 0, "seat_1": 0}


def test_the_manual_page_runs(tmp_path):
    run_page(ROOT / "docs/frameworks/pettingzoo.md", tmp_path)
