"""verifiers 0.4 against a real server. The real `vf-eval` is held against `showdown run`."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest
from pydantic import ValidationError
from verifiers.v1.cli.eval.runner import run_eval
from verifiers.v1.configs.cli.eval import EvalConfig

import poker
import showdown
from showdown.datasets import Recipe
from support.cli import logged, showdown_json
from support.models import holdem_reply, served, sometimes_silent, whimsical
from support.pages import ROOT, run_page
from support.server import error


def sloppy(request):
    """Plays by a hash of the prompt, and sometimes says nothing, or too much."""
    reply = whimsical(request.messages)
    replies = ("I would rather not.", f"Here: {reply}", "", reply, reply, reply, reply)
    return replies[len(request.prompt) % len(replies)]


def vf_eval(env_id, server, flags):
    command = [Path(sys.executable).with_name("vf-eval"), env_id, "-m", "scripted", "--no-push"]
    command += ["--env.agent.runtime.type", "subprocess", "--client.api-key-var", "LOCAL_KEY"]
    command += ["--client.base-url", server.url, *flags.split()]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=600)
    [saved] = Path("outputs").glob("*/traces.jsonl")
    return [
        trace for line in saved.read_text().splitlines() for trace in json.loads(line)["traces"]
    ]


def config(env_id, url, agent=None, **taskset):
    agent = {"runtime": {"type": "subprocess"}, **(agent or {})}
    return EvalConfig.model_validate(
        {
            "env": {"taskset": {"id": env_id, **taskset}, "agent": agent},
            "client": {"base_url": url, "api_key_var": "LOCAL_KEY"},
            "model": "scripted",
            "push": False,
            "rich": None,
        }
    )


@pytest.fixture
def evaluate(serve):
    def run(env_id, respond, **settings):
        episodes = asyncio.run(run_eval(config(env_id, serve(respond).url, **settings)))
        return [trace for episode in episodes for trace in episode.traces]

    return run


def moves(lines):
    return sorted((line["episode"], line["id"], line["action"], line["loss"]) for line in lines)


def asked(server):
    return sorted(json.dumps(request.messages, sort_keys=True) for request in server.requests)


@pytest.mark.parametrize(
    ("env_id", "episodes", "options", "flags"),
    [
        ("showdown-holdem", 1, {"hints": False}, "-n 30 --env.taskset.hints false"),
        (
            "showdown-count",
            4,
            {"seats": 3, "table": ["watcher", "random"]},
            '-n 4 --env.taskset.seats 3 --env.taskset.table ["watcher","random"]',
        ),
        (
            "poker",
            20,
            {"num_opponents": 3, "opp_probs": [0.3, 0.5, 0.2]},
            "--env.taskset.dataset-size 20 --env.taskset.num-opponents 3 "
            "--env.taskset.opp-probs [0.3,0.5,0.2]",
        ),
        ("showdown-endgame", 20, {}, "-n 20"),
    ],
    ids=["holdem", "count", "poker", "endgame"],
)
def test_both_command_lines_ask_the_same_and_give_the_same_losses(
    env_id, episodes, options, flags, serve
):
    ours, theirs = serve(sloppy), serve(sloppy)
    summary = showdown_json(
        *("run", env_id.removeprefix("showdown-"), "-m", "scripted", "--base-url", ours.url),
        *("-n", episodes, "--seed", 5, "-a", json.dumps(options), "--out", "run", "--keep-going"),
    )
    traces = vf_eval(env_id, theirs, f"{flags} --env.taskset.seed 5 --sampling.temperature 0.7")

    assert all(trace["ok"] for trace in traces)
    assert asked(theirs) == asked(ours)
    assert {request.body["temperature"] for request in theirs.requests} == {0.7}
    lines = [line for trace in traces for line in trace["info"]["decisions"]]
    assert moves(lines) == moves(logged("run"))
    assert len({line["loss"] for line in lines}) > 3
    assert sum(len(trace["calls"]) for trace in traces) == summary["decisions"]
    for name in ("ev_loss", "realized"):
        assert fmean(t["metrics"][name] for t in traces) == pytest.approx(summary[name]["mean"])
    if env_id == "poker":
        rewards = [sum(r["score"] * r["weight"] for r in t["rewards"].values()) for t in traces]
        assert fmean(rewards) == pytest.approx(summary["details"]["reward"])


def test_load_environment_says_what_took_its_place():
    for call in (poker.load_environment, lambda: showdown.poker.PokerJSONParser):
        with pytest.raises(showdown.InputError, match="same arguments configure our Taskset"):
            call()


def test_a_bad_argument_is_refused_by_name():
    with pytest.raises(ValidationError, match="opp_probs must add up to 1"):
        config("poker", "http://127.0.0.1:1/v1", opp_probs=[1, 1, 1])


def test_the_defaults_need_no_sandbox_and_survive_the_saved_config():
    taskset = {"id": "showdown-holdem", "ruleset": {"hands_per_session": 3}}
    given = EvalConfig.model_validate({"env": {"taskset": taskset}, "push": False})
    saved = EvalConfig.model_validate_json(given.model_dump_json())
    assert given.env.agent.runtime.type == "subprocess"
    assert saved.env.taskset.arguments() == given.env.taskset.arguments() != {}


@pytest.mark.parametrize("env_id", ["showdown-holdem", "showdown-count", "poker"])
def test_single_decisions_are_a_datasets_rows_with_their_loss_as_the_reward(env_id, evaluate):
    traces = evaluate(
        env_id, served(whimsical), single_decisions=True, dataset_size=8, split="test"
    )
    rows = Recipe(env_id.removeprefix("showdown-"), split="test").rows(8)
    for trace, row in zip(traces, rows, strict=True):
        [line] = trace.info["decisions"]
        assert trace.task.data.prompt == row["messages"][-1]["content"]
        assert -trace.reward == max(row["values"].values()) - row["values"][line["action"]]


def checks_down(request):
    return holdem_reply(json.loads(request.prompt)["legal_actions"][-1])


def test_each_decision_is_a_branch_with_a_fresh_context(evaluate):
    Path("prompt.txt").write_text("Play well.")
    [trace] = evaluate("showdown-holdem", checks_down, dataset_size=1, system_prompt="prompt.txt")
    branches = [branch.messages for branch in trace.branches]
    assert [[m.role for m in each] for each in branches] == [["system", "user", "assistant"]] * 3
    assert {each[0].content for each in branches} == {"Play well."}
    assert trace.reward == -sum(line["loss"] for line in trace.info["decisions"]) < 0


def test_the_counts_beliefs_can_be_part_of_the_reward(evaluate):
    one_of_each = {"table": "always", "winners": 1, "losers": 1}
    [trace] = evaluate(
        "showdown-count", served(whimsical), dataset_size=1, belief_weight=2, **one_of_each
    )
    # It says 0.5 for each card, though the last is certain, and 1 where all five bet.
    expected = ((1 + 0.75) / 2 + (1 - (4 / 5) ** 2)) / 2
    assert trace.reward == pytest.approx(trace.metrics["ev_reward"] + 2 * expected)


def test_stopping_early_does_not_pay(evaluate):
    [whole] = evaluate("showdown-holdem", checks_down, dataset_size=1)
    [stopped] = evaluate("showdown-holdem", checks_down, dataset_size=1, agent={"max_turns": 1})
    assert [line["fallback"] for line in stopped.info["decisions"]] == [None, *["timeout"] * 2]
    assert stopped.reward < whole.reward


def test_the_models_provider_error_is_no_move(evaluate):
    [trace] = evaluate("poker", lambda request: error(401, "bad key"), dataset_size=1)
    assert (trace.ok, trace.rewards, trace.metrics) == (False, {}, {})
    assert "bad key" in trace.last_error.message


def test_model_opponents_play_and_their_provider_error_is_an_error(evaluate, serve, monkeypatch):
    options = {"opponent_mode": "llm", "opponent_models": ["openai:rival"], "dataset_size": 3}
    monkeypatch.setenv("OPENAI_BASE_URL", (opponents := serve(served(whimsical))).url)
    traces = evaluate("poker", lambda request: '{"action": "raise"}', **options)
    summary = showdown.run("poker", "bot:raise", options=options)
    assert fmean(trace.reward for trace in traces) == pytest.approx(summary.details["reward"])
    assert "no answer key" in traces[0].task.data.notes[0]

    opponents.respond = lambda request: error(401, "bad key")
    for trace in evaluate("poker", lambda request: '{"action": "raise"}', **options):
        assert (trace.ok, trace.rewards) == (False, {})
        assert "bad key" in trace.last_error.message


def test_the_manuals_examples_run(tmp_path):
    text = (ROOT / "docs/frameworks/verifiers.md").read_text("utf-8")
    Path("page.md").write_text(text.partition("\n## verifiers 0.4\n")[2], "utf-8")
    run_page(Path("page.md"), tmp_path)
    assert list(Path("outputs").glob("*/traces.jsonl"))


def test_an_exam_has_the_score_of_showdown_run(evaluate):
    ours = showdown.run("count", whimsical, exam=True, episodes=15, seed=5).ev_loss.mean
    traces = evaluate("showdown-count", served(whimsical), exam=True, dataset_size=15, seed=5)
    assert len(traces) == 15
    assert fmean(trace.metrics["ev_loss"] for trace in traces) == pytest.approx(ours)


def test_the_benchmark_has_the_score_of_our_own_command(evaluate, small_benchmark):
    [ours] = showdown.benchmark(sometimes_silent, episodes=small_benchmark).models
    traces = evaluate("showdown-benchmark", served(sometimes_silent), dataset_size=small_benchmark)
    loss = fmean(trace.metrics["relative_loss"] for trace in traces)
    assert showdown.benchmark_score(loss) == pytest.approx(ours.score.mean)
