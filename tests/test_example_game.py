"""A game in another package, found through its entry point, works with every command."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest

from support.cli import logged, scores, showdown, showdown_json

EXAMPLE = Path(__file__).parents[1] / "examples" / "high_low"
CARDS, CALLS = 6, 3
OPTIONS = ("-a", json.dumps({"cards": CARDS, "calls": CALLS}))
RANDOM = ("run", "high_low", "--model", "bot:random", "-n", 300, *OPTIONS)


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    """The environment of a process that has the example installed."""
    root = tmp_path_factory.mktemp("high_low")
    source = shutil.copytree(EXAMPLE, root / "source")  # a build writes beside its source
    install = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable]
    offline = ["--offline", "--no-deps", "--no-build-isolation", "--no-cache"]
    subprocess.run([*install, *offline, "--target", root / "site", source], check=True)
    return os.environ | {
        "PYTHONPATH": str(root / "site"),
        "SHOWDOWN_CACHE_DIR": str(root / "cache"),
    }


@pytest.fixture(scope="module")
def random_run(env, tmp_path_factory):
    return showdown_json(*RANDOM, "--out", tmp_path_factory.mktemp("runs") / "random", env=env)


def brute_force(turned, call):
    """A call's mean points over every order of the other cards, with the best calls after it."""
    points = []
    for card in set(range(1, CARDS + 1)) - set(turned):
        right = card > turned[-1] if call == "higher" else card < turned[-1]
        points.append(1 + best_play((*turned, card)) if right else 0)
    return fmean(points)


def best_play(turned):
    if len(turned) > CALLS:
        return 0
    return max(brute_force(turned, "higher"), brute_force(turned, "lower"))


def true_values(observation):
    showing = observation["showing"]
    earlier = set(range(1, CARDS + 1)) - {showing, *observation["unseen"]}
    return {call: brute_force((*earlier, showing), call) for call in ("higher", "lower")}


def test_it_passes_the_conformance_suite(env):
    script = """
from showdown.testing import check_game

def deck_order(episode, decision):
    to_come = episode.deck[episode.points + 1 :]
    return [] if to_come == sorted(to_come) else [str(to_come)]

for options in ({}, {"cards": 2, "calls": 1}, {"cards": 20, "calls": 19}):
    check_game("high_low", options, hidden=deck_order)
"""
    subprocess.run([sys.executable, "-c", script], env=env, check=True)


def test_it_has_an_exam_with_no_code_for_one(env):
    """The first call is met by every player, so its exact loss is a plain mean."""
    summary = showdown_json("run", "high_low", "--exam", "-m", "bot:higher", *OPTIONS, env=env)
    first_cards = [(card,) for card in range(1, CARDS + 1)]
    truth = fmean(best_play(turned) - brute_force(turned, "higher") for turned in first_cards)
    assert (summary["samples"], summary["sample_name"]) == (600, "deal")
    assert summary["parts"]["first"]["ev_loss"] == pytest.approx(truth, rel=0.05)


def test_its_key_agrees_with_brute_force(random_run):
    records = logged(random_run["folder"])
    assert {record["observation"]["calls_left"] for record in records} == {1, 2, 3}
    for record in records:
        truth = true_values(record["observation"])
        best = [call for call in truth if truth[call] == pytest.approx(max(truth.values()))]
        assert record["values"] == pytest.approx(truth)
        assert record["best_actions"] == best
    best_ev = fmean(best_play((card,)) for card in range(1, CARDS + 1))
    assert random_run["best_ev"] == pytest.approx(best_ev)


def test_random_play_scores_what_a_coin_would(random_run):
    coin = sum(0.5**call for call in range(1, CALLS + 1))
    for figure in ("ev", "realized"):
        assert random_run[figure]["low"] < coin < random_run[figure]["high"]


def test_it_resumes_after_its_log_is_cut(env, random_run):
    log = Path(shutil.copytree(random_run["folder"], "cut"), "decisions.jsonl")
    lines = log.read_text().splitlines(keepends=True)
    # The cut falls inside both a deal and a line.
    cut = next(n for n, line in enumerate(lines) if n > 100 and json.loads(line)["id"] == "call_2")
    log.write_text("".join(lines[:cut]) + lines[cut][:40])

    resumed = showdown_json(*RANDOM, "--out", "cut", env=env)

    assert scores(resumed) == scores(random_run)
    assert sorted(log.read_text().splitlines(keepends=True)) == sorted(lines)


def test_it_reports(env, random_run):
    summary = showdown_json("report", random_run["folder"], "--html", "page.html", env=env)
    assert scores(summary) == scores(random_run)
    page = Path("page.html").read_text(encoding="utf-8")
    assert "bot:random" in page
    assert "higher instead of lower" in page


def test_it_compares(env, random_run):
    best = showdown_json("run", "high_low", "--model", "bot:optimal", "-n", 300, *OPTIONS, env=env)
    assert best["ev_loss"]["mean"] == 0
    assert best["realized"]["low"] < best["best_ev"] < best["realized"]["high"]

    comparison = showdown_json("compare", best["folder"], random_run["folder"], env=env)

    assert comparison["better"] == "a"
    assert comparison["difference"]["mean"] == pytest.approx(random_run["ev_loss"]["mean"])


def test_it_exports_a_dataset(env):
    showdown("dataset", "high_low", "-n", 50, *OPTIONS, "--supervised", "--out", "a.jsonl", env=env)
    rows = [json.loads(line) for line in Path("a.jsonl").read_text().splitlines()]
    assert len(rows) == 50
    for row in rows:
        truth = true_values(row["observation"])
        call = json.loads(row["messages"][-1]["content"])["call"]
        assert row["values"] == pytest.approx(truth)
        assert truth[call] == pytest.approx(max(truth.values()))


def test_it_can_be_played_from_a_pipe(env):
    arguments = ("-n", 3, "-a", '{"calls": 1}', "--out", "me")
    done = showdown("play", "high_low", *arguments, input="higher\nsnap\nl\n1\n", env=env)
    assert [record["action"] for record in logged("me")] == ["higher", "lower", "higher"]
    assert "'snap' is not one of: higher, lower" in done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ('{"cards": 21}', "cards: Input should be less than or equal to 20"),
        ('{"cards": 3, "calls": 3}', "3 calls need 4 cards, not 3"),
    ],
)
def test_a_bad_option_is_named(env, options, cause):
    assert cause in showdown("run", "high_low", "-a", options, expect=2, env=env).stderr
