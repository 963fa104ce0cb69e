"""Ranges as users write them, and as stored runs and rows meant them."""

import json
import shutil
from pathlib import Path

import pytest

import showdown
from showdown import InputError, endgame, games
from showdown.endgame._key import key_of
from showdown.endgame._setup import Setup
from support.cli import logged, showdown_json
from support.releases import STORED

RELEASE = STORED / "release-3d8f1a5"
RIVER = {"board": "2c2d3h4s6s", "second_range": "5d5c", "pot": 100, "stack": 100, "bets": [50]}


def weights(text):
    turn = endgame.solve(**RIVER, first_range=text, target=1).turn()
    return dict(zip(turn.hands, turn.weights.tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "hands", "total"),
    [
        ("QQ+,[50]AKs,AQs[/50]", 26, 22),
        ("AhKh-AhTh", 4, 4),
        ("QQ:0.5,TT+", 30, 27),
        ("TT+,QQ:0.5", 30, 27),
        ("AA:0,KK+", 6, 6),
        ("AKs-98s", 24, 24),
        ("KK,AA:0, 98", 22, 22),
    ],
)
def test_a_range_has_its_hands(text, hands, total):
    found = weights(text)
    assert (len(found), sum(found.values())) == (hands, total)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AA,98s+", r'"98s\+": .* write 98s for that hand alone, or AKs-98s for'),
        ("Th9h+:0.5", "write Th9h .* or AhKh-Th9h"),
        ("QQ+:0.5,KK-JJ", r'"QQ\+:0.5" and "KK-JJ" give Q.Q. different weights'),
        ("AA,AA:0.5", "different weights"),
        ("KK,AA:0,75", "decimal comma: write 0.75, or put a space before the hand 75"),
        ("KK,AA:0,5", "decimal comma: write 0.5$"),
        ("[12,5]AA[/12,5]", "decimal comma"),
        ("KK,[50]AA", r'"\[50\]AA": a group has one weight'),
    ],
)
def test_a_range_with_two_meanings_is_refused(text, message):
    with pytest.raises(InputError, match=f"first range: .*{message}"):
        weights(text)
    with pytest.raises(InputError, match=f"first range: .*{message}"):
        games.make("endgame", RIVER | {"first_range": text}).episode()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("QQ:0.5,TT+,A5s", "KK+,QQ:0.5,JJ-TT,A5s"),
        ("QQ+,[50]AKs,A5s[/50]", "QQ+,AKs:0.5,A5s:0.5"),
        ("A5s, AA, KK", "A5s, AA, KK"),
    ],
)
def test_a_model_is_shown_text_that_has_one_meaning(text, shown):
    [decision] = games.make("endgame", RIVER | {"first_range": text}).episode().open_decisions()
    assert f"range: {shown}\n" in decision.prompt
    assert weights(shown) == weights(text)


def test_a_model_is_asked_about_a_bet_with_a_floats_error():
    stated = RIVER | {"first_range": "AA,A5s", "stack": 11.48, "bets": [16.4 * 0.7, 11.48]}
    decisions = games.make("endgame", stated | {"whole_range": True}).episode().open_decisions()
    assert decisions[0].prompt.endswith("Legal actions: check, bet (11.48, all-in)")


def test_stored_rows_keep_their_meaning_and_their_scores():
    path = RELEASE / "endgame-odd-ranges.jsonl"
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    summary = showdown_json("run", "endgame", "--spots", path, "-m", "bot:honest", "--out", "run")
    assert showdown_json("report", "run")["ev_loss"] == summary["ev_loss"]
    for row, record in zip(rows, logged("run"), strict=True):
        graded = showdown.grade(row, json.dumps({"action": record["action"]}))
        assert graded.values == record["values"] == row["values"]
        assert graded.loss == record["loss"]
        seen = row["observation"]  # bots and reports solve it again
        key = key_of(Setup.seen_in(seen))
        turn = key.turn(seen["history"])
        solved = key.of_hand(turn, turn.hands.index("".join(seen["hole_cards"])))
        assert solved.values == pytest.approx(row["values"], abs=0.05)


def test_a_stored_run_is_not_continued_under_another_meaning():
    shutil.copytree(RELEASE / "endgame-odd-ranges" / "unfinished", "run")
    options = json.loads(Path("run/run.json").read_text("utf-8"))["config"]["options"]
    with pytest.raises(InputError, match="programs disagree"):
        showdown.run("endgame", "bot:honest", options=options, out="run")
    mended = options | {"first_range": "QQ:0.5,TT+,65s", "second_range": "KQ,88,AA:0, 75"}
    with pytest.raises(InputError, match=r"holds another run: .*range_syntax"):
        showdown.run("endgame", "bot:honest", options=mended, out="run")
