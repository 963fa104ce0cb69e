"""What fallbacks lose is put down to them, and not to the cards."""

import json
import random
import re
from pathlib import Path

import pytest

import showdown
from showdown import games
from showdown._play.questions import make_exam
from showdown.games import Outcome
from support.cli import logged, showdown_json
from support.cli import showdown as command
from support.models import holdem_reply, whimsical


def perfect_but_garbled(episodes, share):
    """Plays as `bot:optimal` did, but for a share of replies that hold no action."""
    showdown.run("holdem", "bot:optimal", episodes=episodes, exam=True, out="best")
    questions = make_exam(games.make("holdem"), 0, episodes).questions
    best = {each.decision.prompt: each.key.best_actions[0] for each in questions}

    def model(messages):
        prompt = messages[-1]["content"]
        garbled = random.Random(prompt).random() < share
        return "Hmm." if garbled else holdem_reply(best[prompt])

    return showdown.run("holdem", model, episodes=episodes, exam=True, out="run")


def test_a_perfect_player_with_garbled_replies_loses_with_nothing_but_fallbacks():
    summary = perfect_but_garbled(120, share=0.1)
    [(name, label)] = summary.costly_labels().items()
    assert (name, label.decisions) == ("fallbacks", summary.fallbacks["malformed"])
    assert label.decisions < 20
    assert label.ev_loss == pytest.approx(summary.ev_loss.mean)
    assert sum(each.decisions for each in summary.labels.values()) == summary.decisions
    for part in showdown_json("report", "run")["parts"].values():
        assert part["fallback_loss"] == pytest.approx(part["ev_loss"])

    printed = command("report", "run", "--html", "page.html").stdout
    assert re.search(r"loses most with.*\n(\W*\n)?fallbacks ", printed)
    assert "by fallbacks" in printed
    page = Path("page.html").read_text("utf-8")
    assert "loses most with <em>fallbacks</em>" in page
    assert "The moves that it chose give up 0." in page

    _, entry = showdown.report("best", "run").leaderboards[0].entries
    assert (entry.costliest_label, entry.fallback_loss) == (
        "fallbacks",
        pytest.approx(label.ev_loss),
    )
    assert f"fallbacks lost: {label.ev_loss:.4f} for A" in command("compare", "run", "best").stdout


def test_a_players_own_mistakes_stay_with_its_cards():
    def model(messages):
        garbled = random.Random(messages[-1]["content"]).random() < 0.2
        return "Hmm." if garbled else whimsical(messages)

    summary = showdown.run("holdem", model, episodes=2, out="run")
    lost = sum(record["loss"] for record in logged("run") if record["fallback"]) / summary.samples
    assert 0 < lost < summary.ev_loss.mean
    assert summary.labels["fallbacks"].ev_loss == pytest.approx(lost)
    assert summary.fallback_loss == pytest.approx(lost)
    assert sum(x.ev_loss for x in summary.labels.values()) == pytest.approx(summary.ev_loss.mean)


def test_the_counts_exam_says_how_much_of_each_term_is_fallbacks():
    summary = showdown.run("count", lambda _: "Hmm.", episodes=20, exam=True, out="run")
    assert summary.costliest_label == "fallbacks"
    for name, term in summary.terms.items():
        assert summary.parts[name].fallback_loss == pytest.approx(term.mean)
    assert "of that, by fallbacks" in command("report", "run").stdout


@pytest.mark.parametrize("name", ["holdem", "endgame"])
def test_a_chart_of_hands_rings_no_fallback(name):
    game = games.make(name)
    analysis, wrong = game.analysis(), 0
    for index in range(12):
        episode = game.episode(0, index)
        decision = episode.open_decisions()[0]
        action = episode.answer_key(decision.id).best_actions[0]
        best = holdem_reply(action) if name == "holdem" else json.dumps({"action": action})
        record = episode.submit(decision.id, "Hmm." if index else best)
        wrong += not record.correct
        analysis.add(Outcome(realized={None: 0.0}, best_value=0.0), [record])
    grids = [panel for panel in analysis.panels({}) if isinstance(panel, games.Grid)]
    assert wrong
    assert grids
    assert not any(cell.mistake for grid in grids for row in grid.rows.values() for cell in row)
