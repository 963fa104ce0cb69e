"""The environments as verifiers 0.3 drives them, inside this process."""

import asyncio
import json
import logging
import math
from itertools import count
from pathlib import Path
from statistics import fmean

import pytest
import verifiers as vf

import poker
import showdown
from showdown._play.questions.exam import exam_decisions
from showdown.datasets import Recipe
from support.models import always_4x, holdem_reply, served, sometimes_silent, whimsical
from support.server import Response, completion, error

AGAINST_A_MODEL = {"opponent_mode": "llm", "opponent_models": ["openai:rival"]}


@pytest.fixture
def evaluate(serve):
    def run(env_id, respond, **arguments):
        client = vf.ClientConfig(
            api_base_url=serve(respond).url, api_key_var="LOCAL_KEY", max_retries=0
        )
        environment = vf.load_environment(env_id, **arguments)
        results = environment.evaluate(client, "scripted", state_columns=["trajectory"])
        return asyncio.run(results)["outputs"]

    return run


def test_poker_is_a_single_turn_env_that_gets_the_other_arguments(caplog):
    example = [{"role": "user", "content": "Ready?"}, {"role": "assistant", "content": "Yes."}]
    with caplog.at_level(logging.WARNING, "showdown"):
        environment = poker.load_environment(
            dataset_size=7, system_prompt="Play.", few_shot=example, max_seq_len=99, num_oponents=1
        )
    assert isinstance(environment, vf.SingleTurnEnv)
    assert isinstance(environment.parser, poker.PokerJSONParser)
    assert (len(environment.dataset), environment.max_seq_len) == (7, 99)
    assert environment.dataset[0]["prompt"][:3] == [
        {"role": "system", "content": "Play."},
        *example,
    ]
    warned = [record.message for record in caplog.records if record.name == "showdown"]
    assert [message.split()[0] for message in warned] == ["'num_oponents'"]
    assert poker.load_environment is showdown.poker.load_environment


def test_the_default_dataset_has_200_different_rows():
    assert len(set(poker.load_environment().dataset["question"])) == 200


@pytest.mark.parametrize(
    ("env_id", "arguments", "cause"),
    [
        ("poker", {"opp_probs": [0.5, 0.5, 0.5]}, "opp_probs must add up to 1"),
        ("poker", {"starting_stack": 50}, "starting_stack .50. is below big_blind"),
        ("poker", {"opponent_mode": "llm"}, "opponent_models"),
        ("poker", AGAINST_A_MODEL, "set OPENAI_API_KEY"),
        ("poker", AGAINST_A_MODEL | {"opponent_models": ["rival"]}, "where model 'rival' is"),
        ("poker", {"dataset_size": 10**7}, "dataset_size"),
        ("showdown-holdem", {"split": "test"}, "split picks decisions"),
        ("showdown-holdem", {"single_decisions": True, "stages": ["turn"]}, "no 'turn' decision"),
        ("showdown-count", {"seats": 1}, "seats: Input should be greater"),
    ],
)
def test_bad_arguments_are_refused_when_the_environment_loads(env_id, arguments, cause):
    with pytest.raises(RuntimeError, match=cause):
        vf.load_environment(env_id, **arguments)


@pytest.mark.parametrize(
    ("text", "action", "format_reward"),
    [
        ('{"action": "raise"}', "raise", 1),
        ('{"action": "call", "why": "odds"}', "call", 1),
        ('Sure:\n```json\n{"action": "fold"}\n```', "fold", 0),
        ('{"action": "check"}', None, 0),
        ("I call.", None, 0),
    ],
)
def test_the_parser(text, action, format_reward):
    parser, messages = poker.PokerJSONParser(), [{"role": "assistant", "content": text}]
    assert (
        parser.parse(text) == parser.parse_answer(text) == parser.parse_answer(messages) == action
    )
    assert parser.get_format_reward_func()(completion=messages) == format_reward


def test_the_rubric_scores_a_completion_from_anywhere():
    environment = poker.load_environment(dataset_size=1, use_llm_poker=False)
    reply = [{"role": "assistant", "content": '{"action": "raise"}'}]
    state = vf.State(**environment.dataset[0], completion=reply, trajectory=[])
    asyncio.run(environment.rubric.score_rollout(state))
    assert state["reward"] == pytest.approx(0.2 + 0.8 * 0.55)


@pytest.mark.parametrize(
    ("env_id", "arguments"),
    [("poker", AGAINST_A_MODEL), ("showdown-count", {"seats": 2, "table": ["openai:rival"]})],
)
def test_an_opponents_provider_error_is_an_error(env_id, arguments, evaluate, serve, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", serve(lambda request: error(401, "bad key")).url)
    for rollout in evaluate(env_id, lambda r: '{"action": "raise"}', dataset_size=2, **arguments):
        assert "bad key" in rollout["error_chain"]
        assert math.isnan(rollout["reward"])
        assert set(rollout["metrics"]) == {"num_turns"}


@pytest.mark.parametrize("failure", [error(500), Response({"choices": None})])
def test_the_models_provider_error_is_no_move(failure, evaluate):
    [rollout] = evaluate("showdown-holdem", lambda request: failure, dataset_size=1)
    assert rollout["error"]
    assert set(rollout["metrics"]) == {"num_turns"}


def test_a_broken_server_neither_lifts_the_mean_reward_nor_is_learned_from(serve):
    calls = count()

    def flaky(request):
        return error(400) if next(calls) % 3 else served(always_4x)(request)

    client = vf.ClientConfig(api_base_url=serve(flaky).url, api_key_var="LOCAL_KEY", max_retries=0)
    environment = vf.load_environment("showdown-holdem", dataset_size=12)
    saving = {"save_results": True, "results_path": Path("out"), "state_columns": ["advantage"]}
    results = environment.evaluate_sync(client, "scripted", rollouts_per_example=2, **saving)

    rewards = [each["reward"] for each in results["outputs"] if not each["error"]]
    assert len(rewards) == 8
    assert fmean(rewards) < 0
    assert json.loads(Path("out/metadata.json").read_text())["avg_reward"] == fmean(rewards)
    assert fmean(each["reward"] for each in results["outputs"]) == pytest.approx(fmean(rewards))
    assert {each["advantage"] for each in results["outputs"]} == {0}


@pytest.mark.parametrize(
    ("env_id", "game", "filters"),
    [
        ("showdown-holdem", "holdem", {"stages": ["river"], "split": "train"}),
        ("showdown-count", "count", {"played_by": "bot:random", "min_margin": 0.1}),
        ("poker", "poker", {}),
    ],
)
def test_single_decisions_are_a_datasets_rows_with_their_loss_as_the_reward(
    env_id, game, filters, evaluate
):
    rollouts = evaluate(
        env_id, served(whimsical), single_decisions=True, dataset_size=25, seed=3, **filters
    )
    for rollout, row in zip(rollouts, Recipe(game, seed=3, **filters).rows(25), strict=True):
        [line] = rollout["info"]["decisions"]
        assert (rollout["prompt"], line["values"]) == (row["messages"], row["values"])
        loss = max(row["values"].values()) - row["values"][line["action"]]
        assert -rollout["reward"] == rollout["metrics"]["ev_loss"] == loss


def test_a_bad_reply_earns_less_than_any_legal_move(evaluate):
    cut_off = completion('{"action_type": "rai', finish_reason="length")
    for rollout in evaluate(
        "showdown-holdem", lambda r: cut_off, single_decisions=True, dataset_size=5
    ):
        [line] = rollout["info"]["decisions"]
        assert (line["fallback"], rollout["metrics"]["ev_loss"]) == ("truncated", line["loss"])
        assert rollout["reward"] == min(line["values"].values()) - max(line["values"].values()) - 1


def checks_down(request):
    return holdem_reply(json.loads(request.prompt)["legal_actions"][-1])


def test_each_turn_has_a_fresh_context_and_its_own_reward(evaluate):
    [rollout] = evaluate("showdown-holdem", checks_down, dataset_size=1)
    steps, lines = rollout["trajectory"], rollout["info"]["decisions"]
    assert [[message.role for message in step["prompt"]] for step in steps] == [
        ["system", "user"]
    ] * 3
    assert [step["reward"] for step in steps] == [-line["loss"] for line in lines]
    assert rollout["reward"] == sum(step["reward"] for step in steps) < 0
    assert [message["role"] for message in rollout["completion"]].count("assistant") == 3


def test_stopping_early_does_not_pay(evaluate):
    [whole] = evaluate("showdown-holdem", checks_down, dataset_size=1)
    [stopped] = evaluate("showdown-holdem", checks_down, dataset_size=1, max_turns=1)
    assert [line["fallback"] for line in stopped["info"]["decisions"]] == [None, *["timeout"] * 2]
    assert stopped["reward"] < whole["reward"]


def test_hands_that_wait_for_each_other_are_one_row(evaluate):
    options = {"show_bankroll": True, "ruleset": {"hands_per_session": 4}}
    [rollout] = evaluate("showdown-holdem", served(always_4x), dataset_size=1, **options)
    summary = showdown.run("holdem", always_4x, episodes=1, options=options)
    assert rollout["metrics"]["ev_loss"] == pytest.approx(summary.ev_loss.mean)


def test_with_no_key_the_reward_is_what_was_won(evaluate):
    options = {"table": "self", "seats": 3, "winners": 3, "losers": 2}
    [rollout] = evaluate("showdown-count", served(whimsical), dataset_size=1, **options)
    summary = showdown.run("count", whimsical, episodes=1, options=options)
    assert rollout["reward"] == pytest.approx(summary.realized.mean)
    assert (rollout["metrics"]["num_turns"], "ev_loss" in rollout["metrics"]) == (15, False)


@pytest.mark.parametrize(("env_id", "game"), [("showdown-holdem", "holdem"), ("poker", "poker")])
def test_an_exam_has_the_score_of_showdown_run(env_id, game, evaluate):
    ours = showdown.run(game, whimsical, exam=True, episodes=15, seed=5).ev_loss.mean
    outputs = evaluate(env_id, served(whimsical), exam=True, dataset_size=15, seed=5)
    assert sum(output["metrics"]["ev_loss"] for output in outputs) / 15 == pytest.approx(ours)
    assert sum(output["reward"] for output in outputs) / 15 == pytest.approx(-ours)


def test_the_counts_beliefs_can_be_part_of_the_reward(evaluate):
    one_of_each = {"table": "always", "winners": 1, "losers": 1}
    [rollout] = evaluate(
        "showdown-count", served(whimsical), dataset_size=1, belief_weight=2, **one_of_each
    )
    # It says 0.5 for each card, though the last is certain, and 1 where all five bet.
    expected = ((1 + 0.75) / 2 + (1 - (4 / 5) ** 2)) / 2
    assert rollout["metrics"]["belief_reward"] == pytest.approx(expected)
    assert rollout["reward"] == pytest.approx(rollout["metrics"]["ev_reward"] + 2 * expected)
    with pytest.raises(RuntimeError, match="belief_weight needs"):
        vf.load_environment("showdown-holdem", belief_weight=1)


def test_the_training_set_of_an_exam_is_the_train_split():
    environment = vf.load_environment("showdown-holdem", exam=True, dataset_size=600)
    asked, taught = (
        set(rows["question"]) for rows in (environment.eval_dataset, environment.get_dataset())
    )
    train = Recipe("holdem", split="train").rows(600)
    assert taught == {row["messages"][1]["content"] for row in train}
    assert not asked & taught


@pytest.mark.parametrize("env_id", ["showdown-holdem", "showdown-count", "showdown-endgame"])
def test_whole_samples_for_training_are_not_the_deals_of_a_run_or_an_exam(env_id, evaluate):
    environment = vf.load_environment(env_id, dataset_size=2)
    assert environment.eval_dataset["info"][0]["episode"] == 0
    assert all(info["episode"] > 10**8 for info in environment.dataset["info"])
    [rollout] = evaluate(env_id, served(whimsical), dataset_size=1, split="train")
    assert rollout["info"]["episode"] == environment.dataset["info"][0]["episode"]
    assert "ev_loss" in rollout["metrics"]


def test_pokers_training_set_has_no_class_of_the_exam():
    game = showdown.games.make("poker")
    asked = {
        game.situation(decision.observation).spot_class
        for _, decision in exam_decisions(game, 0, 600)
    }
    rows = poker.load_environment(dataset_size=1000).dataset["info"]
    spots = (game.episode(0, row["episode"]).decision("spot") for row in rows)
    taught = {game.situation(spot.observation).spot_class for spot in spots}
    assert not asked & taught


def test_the_benchmark_has_the_score_of_our_own_command(serve, small_benchmark):
    [ours] = showdown.benchmark(sometimes_silent, episodes=small_benchmark).models
    url = serve(served(sometimes_silent)).url
    client = vf.ClientConfig(api_base_url=url, api_key_var="LOCAL_KEY", max_retries=0)
    environment = vf.load_environment("showdown-benchmark", dataset_size=small_benchmark)
    whole, part = (
        asyncio.run(environment.evaluate(client, "scripted", num_examples=rows))["metadata"]
        for rows in (-1, 20)
    )
    assert whole["avg_metrics"]["score"] == pytest.approx(ours.score.mean)
    assert "score" not in part["avg_metrics"]
    with pytest.raises(showdown.InputError, match="no training rows"):
        environment.get_dataset()
