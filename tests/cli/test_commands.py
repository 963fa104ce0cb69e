import json
import subprocess
from pathlib import Path

import pytest

import showdown as package
from support.cli import COMMAND, showdown, showdown_json
from support.models import holdem_reply


def test_with_no_model_a_bot_is_graded_and_the_summary_leads_with_ev():
    lines = showdown("run", "holdem").stdout.splitlines()
    order = ["ev ", "preflop ", "Won at the table", "Costliest mistakes"]
    places = [next(n for n, line in enumerate(lines) if line.startswith(text)) for text in order]
    assert places == sorted(places)


def test_run_and_report_print_the_same_json_and_nothing_else():
    summary = showdown_json("run", "holdem", "-n", 1, "--out", "run")
    assert summary == showdown_json("report", "run")
    assert {"game", "model", "complete", "decisions", "accuracy", "format_rate"} <= summary.keys()
    for name in ("ev", "ev_loss", "realized"):
        assert summary[name].keys() == {"mean", "low", "high"}


def test_ev_prints_each_action():
    assert "-0.304" in showdown("ev", "7h2c", "Ks9d2h").stdout
    spot = showdown_json("ev", "4♥ 2d", "js,8h,6s,2s,ks")
    assert spot["values"] == {"raise_1x": -2, "fold": -2}
    assert (spot["street"], spot["best_actions"]) == ("river", ["raise_1x", "fold"])


def test_ev_takes_seen_cards():
    spot = showdown_json("ev", "7s5s", "Ts9h4s3s9d", "--dealer", "Tc")
    assert (spot["dealer"], spot["values"]["raise_1x"]) == (["Tc"], 1280 / 440)
    assert "dead 2c 3c" in showdown("ev", "7s5s", "--dead", "2c3c").stdout


def test_solve_prints_the_value_and_the_chart():
    printed = showdown("solve", "holdem").stdout
    assert "-0.021849713763" in printed
    assert "4x" in printed


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["ev", "AhXx"], "Xx"),
        (["ev", "AhKd", "Ah2c3c"], "Ah"),
        (["ev", "AhKd", "2c3c4c5c"], "4"),
        (["ev"], "--file"),
        (["ev", "AhKd", "--ruleset", "missing.json"], "missing.json"),
        (["ev", "AhKd", "--ruleset", "unknown_key.json"], "jackpot"),
        (["run", "holdem", "--ruleset", "broken.json"], "broken.json"),
        (["run", "chess"], "count, endgame, holdem, poker"),
        (["run", "holdem", "-a", "{hints: false}"], "-a is not valid JSON"),
        (["run", "holdem", "-a", '{"hint": false}'], "'hint'"),
        (["run", "holdem", "-m", "bot:perfect"], "bot:optimal"),
        (["run", "holdem", "-m", "bot:perfect", "--dry-run"], "bot:optimal"),
        (["run", "holdem", "-m", "gpt-4o"], "--base-url"),
        (["run", "holdem", "-m", "m", "--base-url", "localhost:8080"], "http://"),
        (["run", "holdem", "-n", "-1"], "episodes"),
        (["run", "holdem", "--deadline", "nan"], "deadline"),
        (["run", "holdem", "--max-cost", "5"], "--input-price"),
        (["run", "holdem", "--out", "broken.json"], "broken.json"),
        (["run", "count", "--ruleset", "unknown_key.json"], "ruleset"),
        (["report", "."], "not a run folder"),
        (["solve", "poker"], "no solution as a whole"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_input_is_named_and_exits_2(arguments, named):
    Path("unknown_key.json").write_text('{"jackpot": 1}')
    Path("broken.json").write_text('{"ante": ')
    done = showdown(*arguments, expect=2)
    assert named in done.stderr
    assert (done.stdout, Path("runs").exists()) == ("", False)


def test_a_models_words_stay_words_in_a_terminal():
    words = "\x1b[2J[/b]\u202e"
    summary = package.run(
        "holdem",
        f"name{words}",
        players={f"name{words}": lambda messages: holdem_reply("raise_3x", words)},
        episodes=1,
        out="run",
    )
    for printed in (
        showdown("report", summary.folder).stdout,
        showdown("compare", summary.folder, summary.folder).stdout,
        showdown("report", summary.folder, summary.folder).stdout,
    ):
        assert r"\x1b[2J[/b]\u202e" in printed
        assert not {"\x1b", "\u202e"} & set(printed)
    assert json.loads(showdown("report", summary.folder, "--json").stdout)["model"].endswith(words)


def test_a_closed_pipe_ends_a_command_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, "solve", "holdem"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
