"""Whole runs, against values known from outside."""

import json
from pathlib import Path

import pytest

import showdown
from support.cli import logged, showdown_json
from support.models import always_4x, served

BEST_PLAY = -607_723_787_676 / 27_813_810_024_000


def test_the_optimal_bot_loses_nothing():
    summary = showdown.run("holdem", "bot:optimal", episodes=20)
    assert (summary.ev_loss.mean, summary.accuracy, summary.mistakes) == (0, 1, [])
    assert summary.ev.mean == pytest.approx(BEST_PLAY, abs=1e-15)


def test_an_always_4x_model_over_http_holds_its_known_value(serve):
    server = serve(served(always_4x))
    summary = showdown_json("run", "holdem", "-n", 40, "-m", "m", "--base-url", server.url)
    ev, realized = summary["ev"], summary["realized"]
    assert ev["low"] < -0.407047 < ev["high"]
    assert ev["high"] - ev["low"] < (realized["high"] - realized["low"]) / 8
    assert (summary["complete"], summary["decisions"], summary["format_rate"]) == (True, 1200, 1)
    assert len(server.requests) == 1200


def test_the_simple_strategy_comes_out_near_its_published_house_edge():
    """The Wizard of Odds gives 2.43% of the ante."""
    summary = showdown.run("holdem", "bot:simple", episodes=500)
    assert summary.ev.low < -0.0243 < summary.ev.high
    assert summary.ev.mean == pytest.approx(-0.0243, abs=0.0007)


def test_the_passive_bot_wins_exactly_minus_two_and_its_ev_agrees():
    summary = showdown.run("holdem", "bot:passive", episodes=30)
    assert summary.realized.mean == -2
    assert summary.ev.low < -2 < summary.ev.high
    assert summary.details == {"chips_won": -20 * 900}


def test_the_summary_follows_from_the_log():
    summary = showdown.run("holdem", "bot:random", episodes=3, out="run")
    records = logged("run")
    assert summary.ev.mean == pytest.approx(BEST_PLAY - sum(r["loss"] for r in records) / 90)
    assert summary.accuracy == sum(r["action"] in r["best_actions"] for r in records) / len(records)
    for street, part in summary.parts.items():
        losses = [r["loss"] for r in records if r["stage"] == street]
        assert (part.decisions, part.ev_loss) == (len(losses), pytest.approx(sum(losses) / 90))
    costliest = sorted((r["loss"] for r in records), reverse=True)[:10]
    assert [mistake.loss for mistake in summary.mistakes] == costliest


def test_solve_gives_the_known_values():
    solution = showdown_json("solve", "holdem")
    assert f"{solution['ev']:.12f}" == "-0.021849713763"
    assert len(solution["hands"]) == 169
    assert list(solution["hands"]["AKs"]) == ["raise_4x", "raise_3x", "check"]
    Path("rules.json").write_text(json.dumps({"blind_paytable": {"royal_flush": "200:1"}}))
    assert f"{showdown_json('solve', 'holdem', '--ruleset', 'rules.json')['ev']:.6f}" == "-0.031084"
    run = showdown_json("run", "holdem", "-m", "bot:optimal", "-n", 1, "--ruleset", "rules.json")
    assert f"{run['ev']['mean']:.6f}" == "-0.031084"
