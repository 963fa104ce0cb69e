"""The real `vf-eval` of verifiers 0.3 against a real server, held against `showdown run`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.cli import logged, showdown_json
from support.models import served, whimsical
from support.pages import ROOT, run_page
from support.server import completion


def sloppy(request):
    """Plays by a hash of the prompt, and sometimes says nothing, or too much."""
    reply = whimsical(request.messages)
    replies = (
        "I would rather not.",
        f"Here: {reply}",
        completion(None),
        reply,
        reply,
        reply,
        reply,
    )
    return replies[len(request.prompt) % len(replies)]


def vf_eval(env_id, server, arguments, *flags):
    command = [Path(sys.executable).with_name("vf-eval"), env_id, "-m", "scripted", *flags]
    command += ["-a", json.dumps(arguments), "-b", server.url, "-k", "LOCAL_KEY", "-s"]
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, timeout=600)
    [folder] = Path("outputs/evals").glob("*/*")
    rollouts = [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]
    return json.loads((folder / "metadata.json").read_text()), rollouts


def showdown_run(game, server, options, *flags):
    flags += ("--base-url", server.url, "-a", json.dumps(options), "--out", "run")
    return showdown_json("run", game, "-m", "scripted", "--keep-going", *flags)


def moves(lines):
    return {(line["episode"], line["id"], line["action"], line["loss"]) for line in lines}


def decisions(rollouts):
    return [line for rollout in rollouts for line in rollout["info"]["decisions"]]


def asked(server):
    return {json.dumps(request.messages, sort_keys=True) for request in server.requests}


@pytest.mark.parametrize(
    "arguments",
    [
        {"dataset_size": 50, "use_llm_poker": False},
        {"use_llm_poker": True, "num_opponents": 3, "opp_probs": [0.3, 0.5, 0.2], "seed": 123},
        {
            "use_llm_poker": True,
            "opponent_mode": "llm",
            "opponent_models": ["openai:gpt-4o-mini"],
            "num_opponents": 2,
        },
    ],
    ids=["fixed rewards", "rule opponents", "model opponents"],
)
def test_the_commands_that_people_run_save_our_metrics(arguments, serve, monkeypatch):
    ours, theirs, opponents = serve(sloppy), serve(sloppy), serve(served(whimsical))
    monkeypatch.setenv("OPENAI_BASE_URL", opponents.url)
    summary = showdown_run("poker", ours, arguments, "-n", 20)
    flags = ["-n", 20, "-r", 3, "-t", 1024, "-T", 0.7]
    # Its own server for the environment triples the imports, so only the hardest case has one.
    flags += [] if "opponent_models" in arguments else ["--disable-env-server"]
    saved, rollouts = vf_eval("poker", theirs, arguments, *flags)

    assert (len(rollouts), len(theirs.requests), saved["avg_error"]) == (60, 60, 0)
    assert asked(theirs) == asked(ours)
    assert moves(decisions(rollouts)) == moves(logged("run"))
    metrics = saved["avg_metrics"] | {"reward": saved["avg_reward"]}
    assert {name: metrics[name] for name in summary["details"]} == pytest.approx(summary["details"])
    assert 0 < metrics["format_reward"] < 1
    assert metrics["realized"] == pytest.approx(summary["realized"]["mean"])
    assert rollouts[0]["info"]["notes"] == summary["notes"][: len(rollouts[0]["info"]["notes"])]
    has_key = "opponent_models" not in arguments
    assert ("ev_loss" in metrics, not opponents.requests) == (has_key, has_key)


@pytest.mark.parametrize(("game", "episodes", "rows"), [("holdem", 1, 30), ("count", 6, 6)])
def test_whole_hands_and_shoes_get_the_losses_of_showdown_run(game, episodes, rows, serve):
    ours, theirs = serve(sloppy), serve(sloppy)
    summary = showdown_run(game, ours, {}, "-n", episodes, "--seed", 5)
    flags = ("-n", rows, "-r", 1, "--disable-env-server")
    saved, rollouts = vf_eval(f"showdown-{game}", theirs, {"seed": 5}, *flags)

    assert asked(theirs) == asked(ours)
    assert moves(decisions(rollouts)) == moves(logged("run"))
    assert len({line["loss"] for line in decisions(rollouts)}) > 3
    for name in ("ev_loss", "realized"):
        assert saved["avg_metrics"][name] == pytest.approx(summary[name]["mean"])
    assert saved["avg_metrics"]["num_turns"] == pytest.approx(summary["decisions"] / rows)


def test_the_manuals_examples_run(tmp_path):
    text = (ROOT / "docs/frameworks/verifiers.md").read_text("utf-8")
    Path("page.md").write_text(text.partition("\n## verifiers 0.4\n")[0], "utf-8")
    run_page(Path("page.md"), tmp_path)
    assert list(Path("outputs/evals").glob("*/*/results.jsonl"))
