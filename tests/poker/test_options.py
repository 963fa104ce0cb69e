import inspect
import json
import re

import pytest

from showdown import InputError, games, poker
from support.cli import showdown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opp_probs": [0.5, 0.5, 0.5]}, "opp_probs must add up to 1, not 1.5"),
        ({"opp_probs": [0.5, 0.5]}, "opp_probs: List should have at least 3 items"),
        ({"opp_probs": [-0.2, 0.6, 0.6]}, "opp_probs must be three chances from 0 to 1"),
        ({"opp_probs": [float("nan"), 0.5, 0.5]}, "opp_probs.0"),
        ({"starting_stack": 99}, "starting_stack (99) is below big_blind (100)"),
        ({"starting_stack": 10**30}, "starting_stack"),
        ({"starting_stack": 10**9}, "starting_stack (1000000000) may be at most 10000 times"),
        ({"small_blind": 101}, "small_blind (101) is above big_blind (100)"),
        ({"big_blind": 0}, "big_blind"),
        ({"min_raise": 0.5}, "min_raise"),
        ({"num_opponents": 0}, "num_opponents"),
        ({"num_opponents": 9}, "num_opponents"),
        ({"dataset_size": 0}, "dataset_size"),
        ({"seed": -1}, "seed"),
        ({"opponent_mode": "llm"}, "needs at least one name in opponent_models"),
        ({"opponent_mode": "online"}, "opponent_mode"),
        ({"opponent_models": "openai:gpt-4o-mini"}, "opponent_models"),
        ({"streets": []}, "streets: List should have at least 1 item"),
        ({"streets": ["fifth"]}, "streets.0"),
        ({"streets": ["river"], "starting_stack": 100}, "all-in or over before"),
        ({"streets": ["flop"], "opp_probs": [0, 0, 1]}, "all-in or over before"),
        ({"streets": ["flop"], "opp_probs": [0, 0, 1], "starting_stack": 5_000_000}, "all-in"),
        ({"num_oponents": 3}, "unknown name 'num_oponents'"),
    ],
)
def test_a_bad_argument_is_refused_by_name(options, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        games.make("poker", options)


def test_the_command_refuses_without_a_traceback():
    done = showdown("run", "poker", "-a", json.dumps({"opp_probs": [1, 1, 1]}), expect=2)
    assert "opp_probs must add up to 1" in done.stderr


def test_rounded_thirds_and_nulls_are_taken():
    options = {"opp_probs": [0.333, 0.333, 0.333], "opponent_models": None, "system_prompt": None}
    assert games.make("poker", options).episode().decision("spot")


def test_load_environment_has_the_games_arguments_and_defaults():
    parameters = dict(inspect.signature(poker.load_environment).parameters)
    del parameters["kwargs"]
    stated = games.make("poker", {name: each.default for name, each in parameters.items()})
    defaults = games.make("poker", {"seed": 0}).options
    assert list(parameters) == list(type(defaults).model_fields)
    assert stated.options == defaults
