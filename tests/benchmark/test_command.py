"""`showdown benchmark`, and what `report` makes of its folders."""

import json
import math
from pathlib import Path
from statistics import fmean

import pandas as pd
import pytest

import showdown
from showdown import InputError
from support.cli import logged, showdown_json
from support.cli import showdown as command
from support.exams import SMALL_PART
from support.models import served, sometimes_silent, whimsical
from support.server import completion, error

pytestmark = pytest.mark.usefixtures("small_benchmark")

PARTS = ["holdem", "house-rules", "count", "endgame", "reads"]
SMALL = ("benchmark", "-n", SMALL_PART)


def by_model(result):
    return {each["model"]: each for each in result["models"]}


def relative_loss(folder):
    """From the files, as the manual defines it."""
    lost = by_random = 0
    weights = [question["weight"] for question in logged(folder, "questions.jsonl")]
    for line in logged(folder):
        losses = [max(line["values"].values()) - value for value in line["values"].values()]
        lost += weights[line["episode"]] * (max(losses) if line["fallback"] else line["loss"])
        by_random += weights[line["episode"]] * fmean(losses)
    return lost / by_random


def score(loss):
    return -50 * math.log10(0.01 + 0.99 * loss)


def test_the_score_is_the_defined_function_of_the_logs(results):
    result = showdown_json("report", results)
    assert [each["model"] for each in result["models"]] == [
        "bot:optimal",
        "bot:textbook",
        "python:sometimes_silent",
    ]
    assert result["models"][0]["score"]["mean"] == 100
    model = by_model(result)["python:sometimes_silent"]
    losses = [relative_loss(Path(model["folders"][0], part)) for part in PARTS]
    assert model["fallbacks"] > 0
    assert model["score"]["mean"] == pytest.approx(score(fmean(losses)))
    assert [model["parts"][p]["score"]["mean"] for p in PARTS] == pytest.approx(
        [*map(score, losses)]
    )
    assert model["score"]["low"] < model["score"]["mean"] < model["score"]["high"]
    assert result["textbook"]["score"] == by_model(result)["bot:textbook"]["score"]


def test_live_and_offline_give_one_score_and_a_rerun_asks_nothing(results, serve):
    server = serve(served(sometimes_silent))
    prices = ("--input-price", 1, "--output-price", 4)
    live = showdown_json(*SMALL, "-m", "a", "--base-url", server.url, *prices)
    assert live == showdown_json(*SMALL, "-m", "a", "--base-url", server.url, *prices)
    assert len(server.requests) == 5 * SMALL_PART
    assert live["models"][0]["cost"] == pytest.approx(5 * SMALL_PART * (1000 + 4 * 50) / 1e6)
    assert live == showdown_json("report", "runs/benchmark")

    offline = (*SMALL, "-m", "openai:a", "-m", "openai:b", "-m", "bot:optimal", "--out", "offline")
    waiting = by_model(showdown_json(*offline, "--export", "asked.jsonl"))
    assert [waiting[name]["score"] is None for name in sorted(waiting)] == [False, True, True]
    for name in ("a", "b"):
        rows = logged(".", f"asked.openai-{name}.jsonl")
        assert [row["body"]["model"] for row in rows] == [name] * 5 * SMALL_PART
        bodies = (completion(sometimes_silent(row["body"]["messages"])).body for row in rows)
        lines = (
            {"custom_id": row["custom_id"], "response": {"status_code": 200, "body": body}}
            for row, body in zip(rows, bodies, strict=True)
        )
        Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    done = by_model(showdown_json(*offline, "--replies", "a.jsonl", "--replies", "b.jsonl"))
    expected = by_model(showdown_json("report", results))["python:sometimes_silent"]["score"]
    assert done["openai:a"]["score"] == done["openai:b"]["score"] == expected
    assert live["models"][0]["score"] == expected


def test_models_in_a_file_have_servers_of_their_own_and_a_broken_one_gets_no_score(serve):
    good, broken = serve(served(whimsical)), serve(lambda request: error(401, "who are you"))
    Path("models.toml").write_text(
        f'temperature = 1\n[[models]]\nmodel = "good"\nbase_url = "{good.url}"\n'
        f'[[models]]\nmodel = "broken"\nbase_url = "{broken.url}"\n'
    )
    done = command(*SMALL, "--models", "models.toml", "--temperature", 0, "--json", expect=1)
    result = json.loads(done.stdout)
    assert [each["score"] is None for each in result["models"]] == [False, True]
    assert not result["complete"]
    assert done.stderr.count("who are you") == 1
    assert len(broken.requests) <= 8
    assert {request.body["temperature"] for request in good.requests} == {0}


def test_a_dry_run_counts_what_would_be_sent(serve):
    server = serve(served(whimsical))
    flags = ("-m", "a", "--base-url", server.url, "--input-price", 2, "--output-price", 10)
    [trial] = showdown_json(*SMALL, *flags, "--dry-run")["models"]
    assert not server.requests
    assert not Path("runs").exists()
    assert "cost of the input" in command(*SMALL, *flags, "--dry-run").stdout
    command(*SMALL, *flags)
    characters = sum(len(each["content"]) for r in server.requests for each in r.messages)
    assert trial["expected_calls"] == len(server.requests)
    assert characters / 4.5 < trial["input_tokens"] < characters / 2
    assert trial["input_cost"] == pytest.approx(2 * trial["input_tokens"] / 1e6)
    assert trial["cost_of_1000_reply_tokens"] == pytest.approx(len(server.requests) / 100)


def test_seeds_are_pooled_as_one_entry_that_is_surer(results):
    alone = by_model(showdown_json("report", results))["bot:textbook"]
    other = showdown_json(*SMALL, "-m", "bot:textbook", "--seed", 1, "--out", results)["models"][0]
    result = showdown_json("report", results)
    pooled = by_model(result)["bot:textbook"]
    assert (len(result["models"]), pooled["seeds"]) == (3, [0, 1])
    losses = [each["relative_loss"] for each in (alone, other, pooled)]
    assert losses[2]["mean"] == pytest.approx((losses[0]["mean"] + losses[1]["mean"]) / 2)
    assert losses[2]["high"] - losses[2]["low"] < max(x["high"] - x["low"] for x in losses[:2])


def test_one_model_under_two_settings_is_two_entries_in_the_table_too(serve):
    for respond, temperature in ((whimsical, 0), (sometimes_silent, 1)):
        flags = ("--base-url", serve(served(respond)).url, "--temperature", temperature)
        command(*SMALL, "-m", "a", *flags)
    names = {each.model for each in showdown.report("runs/benchmark").models}
    assert len(names) == 2
    assert names == {row["model"] for row in showdown.decisions("runs/benchmark")}


@pytest.mark.parametrize("name", ["all.csv", "all.parquet"])
def test_the_tables_mean_is_the_score(results, name):
    result = showdown_json("report", results, "--table", name)
    table = pd.read_csv(name) if name.endswith("csv") else pd.read_parquet(name)
    losses = (table.weight * table.loss).groupby(table.model).mean()
    for each in result["models"]:
        assert showdown.benchmark_score(losses[each["model"]]) == pytest.approx(
            each["score"]["mean"]
        )
    assert list(table.part.unique()) == sorted(PARTS)
    assert list(table.columns) == list(showdown.decisions(results)[0])
    assert table[table.part == "house-rules"].true_p_win.notna().all()


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("holdem", {"episodes": 2}),
        ("count", {"episodes": 8}),
        ("holdem", {"exam": True, "episodes": 12}),
    ],
)
def test_the_same_mean_is_any_runs_loss(game, settings):
    summary = showdown.run(game, sometimes_silent, **settings)
    rows = showdown.decisions(summary.folder)
    assert len(rows) == summary.decisions
    assert fmean(row["weight"] * row["loss"] for row in rows) == pytest.approx(summary.ev_loss.mean)


def test_the_terminal_ranks_the_models_and_says_why_each_loses(results):
    shown = " ".join(command("report", results).stdout.split())
    assert (
        shown.index("bot:optimal")
        < shown.index("bot:textbook")
        < shown.index("python:sometimes_silent")
    )
    assert "where its costliest mistake is" in shown


def edit_headers(folder, change):
    for path in Path(folder).rglob("run.json"):
        header = json.loads(path.read_text())
        change(header)
        path.write_text(json.dumps(header))


def test_versions_are_never_ranked_together(results):
    edit_headers("results/bot-optimal", lambda header: header["cell"].update(benchmark="0"))
    assert "never ranked together" in command("report", results, expect=2).stderr


def test_a_part_that_is_missing_leaves_no_score_and_a_foreign_one_is_refused(results):
    Path("results/bot-optimal/count").rename("elsewhere")
    assert by_model(showdown_json("report", results))["bot:optimal"]["score"] is None
    Path("results/bot-textbook/count").rename("aside")
    Path("elsewhere").rename("results/bot-textbook/count")
    assert "is not a part of the benchmark" in command("report", results, expect=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"model": "bot:aggressive"}, "does not play every part"),
        ({"options": {"hints": True}}, "takes no 'options'"),
        ({"strict": True}, "takes no 'strict'"),
        ({"model": ["bot:random", "bot:random"], "episodes": SMALL_PART}, "would share the folder"),
    ],
)
def test_what_would_change_the_benchmark_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        showdown.benchmark(**arguments)
