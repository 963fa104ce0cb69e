"""A round that is asked by itself has a key that follows from its prompt."""

import json
import re
import shutil
from collections import defaultdict
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

import showdown
from showdown import InputError, games
from showdown.datasets import Recipe
from support.cli import showdown_json
from support.count import PlainCount, count_reply
from support.exams import shrink_pool
from support.releases import STORED

SHOE = {"winners": 4, "losers": 4}
PLAIN = PlainCount(**SHOE)
MIXED = ["follower", "follower", "random", "watcher", "contrarian"]
VARIANTS = [
    {},
    {"memory": "notes"},
    {"memory": "notes", "max_note_chars": 3},
    {"table": "watcher"},
    {"table": MIXED},
]
RULE_BY_WORDS = {
    "bets if V(0) > 0": "counter",
    "passes if V(0) <= 0": "equilibrium",
    "bets if k < n/2": "contrarian",
    "bets if V(k/n) > 0": "watcher",
    "bets if k > n/2": "follower",
    "always bets": "always",
    "bets independently with chance 1/2": "random",
}


@pytest.fixture(autouse=True)
def _small_pool(monkeypatch):
    shrink_pool(monkeypatch, "count", 240, 60)


@cache
def odds(others, p, k):
    """The chance of each number of other bettors."""
    found = [1]
    for seat, rule in enumerate(others, start=1):
        q = PLAIN.chance(rule, seat, p, k)
        found = [a * (1 - q) + b * q for a, b in zip([*found, 0], [0, *found], strict=True)]
    return found


@cache
def worth(others, winners, losers, k, bet):
    """A move's value at a known table, with best play after it."""
    if min(winners, losers) < 0 or winners + losers == 0:
        return 0
    p, total = Fraction(winners, winners + losers), 0
    for m, chance in enumerate(odds(others, p, k)):
        if chance:
            won, lost = (
                max(worth(others, *left, m + bet, next_bet) for next_bet in (0, 1))
                for left in ((winners - 1, losers), (winners, losers - 1))
            )
            total += chance * (p * (bet * 6 / (m + 1) + won) + (1 - p) * (lost - bet * 2))
    return total


def seated(words):
    sentences = re.findall(r"(?:Each other seat|Seat \d) (.*?)\.(?: |$)", words)
    rules = [next(r for w, r in RULE_BY_WORDS.items() if s.startswith(w)) for s in sentences]
    return tuple(rules * (5 // len(rules)))


def values_from(prompt):
    """Worked out from the user message alone, apart from the code under test."""
    seen, winners, losers, k = json.loads(prompt), 4, 4, 0
    weights = dict.fromkeys(map(seated, seen["tables"].values()), 1)
    past = seen.get("history", [])
    if seen.get("last_round"):
        winners, losers, _ = map(int, re.findall(r"\d+", seen["your_note"]))
        past = [seen["last_round"]]
    for each in past:
        p, others = (
            Fraction(winners, winners + losers),
            each["bettors"] - (each["your_move"] == "bet"),
        )
        if len(weights) > 1:
            weights = {table: w * odds(table, p, k)[others] for table, w in weights.items()}
        won = each["card"] == "winner"
        winners, losers, k = winners - won, losers - (not won), each["bettors"]
    return {
        action: float(
            sum(w * worth(table, winners, losers, k, bet) for table, w in weights.items())
            / sum(weights.values())
        )
        for bet, action in enumerate(("pass", "bet"))
    }


def reasoner(messages):
    values = values_from(messages[-1]["content"])
    return count_reply(max(values, key=values.get), note="")


@pytest.mark.parametrize("options", VARIANTS, ids=str)
@pytest.mark.parametrize("kind", [{"exam": True}, {}, {"played_by": "bot:random"}], ids=str)
def test_one_prompt_has_one_key_which_can_be_worked_out_from_it(options, kind):
    keys = defaultdict(list)
    for row in Recipe("count", options=SHOE | options, **kind).rows(120):
        keys[row["messages"][1]["content"]].append(
            (row["values"], row["best_actions"], row["beliefs"])
        )
    assert len(keys) < 120
    for prompt, (first, *others) in keys.items():
        assert all(other == first for other in others)
        assert first[0] == pytest.approx(values_from(prompt), abs=1e-9)


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_a_player_who_sees_only_the_prompt_loses_nothing(options):
    Recipe("count", options=SHOE | options, played_by="bot:random").write("rows.jsonl", 48)
    exam = showdown.run("count", reasoner, exam=True, episodes=60, options=SHOE | options)
    spots = showdown.run("count", reasoner, spots="rows.jsonl")
    assert (exam.ev_loss.mean, spots.ev_loss.mean) == (0, 0)
    assert not exam.fallbacks
    assert not spots.fallbacks


def test_a_run_is_not_told_the_tables():
    assert games.make("count").episode().open_decisions()[0].prompt == '{"round": 1, "history": []}'


@pytest.mark.parametrize("memory", ["history", "notes"])
def test_the_bots_need_nothing_but_the_row(memory):
    rows = Recipe("count", options=SHOE | {"memory": memory}, played_by="bot:random").rows(24)
    lines = (json.dumps(row | {"id": f"mine {n}"}) + "\n" for n, row in enumerate(rows))
    Path("rows.jsonl").write_text("".join(lines))
    best = showdown.run("count", "bot:optimal", spots="rows.jsonl")
    assert best.ev_loss.mean == best.details["room"]["belief_error"] == 0
    assert showdown.run("count", "bot:equilibrium", spots="rows.jsonl").format_rate == 1


def test_rows_of_an_earlier_release_are_asked_as_they_stand():
    summary = showdown.run("count", "bot:optimal", spots=STORED / "release-3d8f1a5/count.jsonl")
    assert summary.ev_loss.mean == summary.details["room"]["belief_error"] == 0


def test_exams_that_were_keyed_otherwise_are_not_ranked_or_paired():
    old = shutil.copytree(STORED / "release-3d8f1a5/count-exam/finished", "old")
    new, notes = (
        showdown.run("count", exam=True, episodes=12, options={"memory": memory}).folder
        for memory in ("history", "notes")
    )
    for other in (old, notes):
        with pytest.raises(InputError, match="questions differs"):
            showdown.compare(other, new)
    assert len(showdown_json("report", old, new, notes)["leaderboards"]) == 3


def test_an_exam_of_unposed_rounds_is_not_lengthened_with_posed_ones(monkeypatch):
    """At one table both kinds have the same ids and weights."""
    exam = {"exam": True, "options": SHOE | {"table": "watcher"}, "out": "run"}
    with monkeypatch.context() as earlier:
        shrink_pool(earlier, "count", 240, 60, dealer=None)
        stored = showdown.run("count", episodes=5, **exam)
    assert showdown.run("count", episodes=5, **exam).ev_loss == stored.ev_loss
    with pytest.raises(InputError, match="not lengthen"):
        showdown.run("count", episodes=6, **exam)
