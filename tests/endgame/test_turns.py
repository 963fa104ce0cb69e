"""Questions about turns, exams of both streets, and keys that are never solved twice."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path
from statistics import fmean, stdev

import pytest

import showdown
from showdown import InputError, _core, endgame, games
from showdown._play.questions import make_exam
from showdown.endgame import _key
from showdown.endgame._hands import hand_in
from support.cli import logged, scores, showdown_json
from support.cli import showdown as command
from support.exams import shrink_pool
from support.releases import STORED

OWN = {"board": "Ks9s4h2d", "first_range": "KK,AsQs,JTs,65s", "second_range": "KQ,99,QJs"}
OWN |= {"pot": 100, "stack": 200, "bets": ["50%"], "river_bets": ["100%"]}
BOTH = {"street": "both"}


@pytest.fixture
def forget(monkeypatch):
    """Empties the memory of keys, as in a new process, and gives the games solved from then on."""

    def start_anew():
        solved = []
        monkeypatch.setattr(_key, "_keys", {})
        monkeypatch.setattr(_core, "key_endgames", lambda *a: solved.extend(a[0]) or solve(*a))
        _key.solution_of.cache_clear()
        return solved

    solve = _core.key_endgames
    return start_anew


def test_a_turns_key_follows_from_the_words_of_the_prompt():
    episode = games.make("endgame", {"street": "turn"}).episode(7, 2)  # a small one
    [decision] = episode.open_decisions()
    said = dict(line.split(": ") for line in decision.prompt.splitlines() if ": " in line)
    pot, stack = map(
        int, re.search(r"turn the pot was (\d+), .* had (\d+)", decision.prompt).groups()
    )
    order = 1 if "You act first." in decision.prompt else -1
    ranges = [said["Your range"], said["Opponent's range"]][::order]
    sizes = {"bets": [*map(int, said["Bet sizes"].split(" or "))]}
    sizes["river_bets"] = re.findall(r"\d+%", said["River bet sizes"])
    solution = endgame.solve(said["Board"], *ranges, pot=pot, stack=stack, **sizes, target=5e-6)
    moves = re.findall(r"check|bet \d+|raise", said["Turn betting so far"])
    chips = solution.turn(*(move.replace(" ", "_") for move in moves)).values_of(said["Your cards"])
    values = episode.answer_key(decision.id).values.values()
    assert [*values] == pytest.approx([100 * each / pot for each in chips.values()], abs=1e-6)


@pytest.mark.parametrize("choice", [0, 1])
def test_what_is_won_over_the_river_agrees_with_the_key(choice):
    game, luck = games.make("endgame", OWN), []
    for index in range(500):
        episode = game.episode(0, index)
        action = episode.decision("turn").legal_actions[choice]
        record = episode.submit("turn", json.dumps({"action": action}))
        luck.append(episode.outcomes[0].realized[None] - record.values[action])
    assert abs(fmean(luck)) < 3 * stdev(luck) / len(luck) ** 0.5 < 20


@pytest.mark.parametrize(
    ("hand", "label", "action", "best", "kind"),
    [
        ("KhKd", "made hand, equity from 70%", "call", "raise", "missed value"),
        ("As4s", "made hand with a draw", "fold", "call", "draw folded at the right price"),
        ("6s5s", "draw, 8 outs or more", "check", "bet", "missed semi-bluff"),
        ("JhTh", "draw, under 8 outs", "call", "fold", "draw called at the wrong price"),
        ("6h5h", "draw, under 8 outs", "raise", "fold", "bad semi-bluff"),
        ("8h8d", "made hand, equity under 70%", "call", "fold", "bad call"),
        ("8h7h", "no pair and no draw", "check", "bet", "missed bluff"),
    ],
)
def test_labels_and_mistakes_tell_made_hands_from_draws(hand, label, action, best, kind):
    game = games.make("endgame", OWN)
    record = game.episode().submit("turn", "")
    history = [] if action == "check" else ["check", "bet"]
    seen = record.observation | {"hole_cards": [hand[:2], hand[2:]], "history": history}
    values = dict.fromkeys(["fold", "call", "raise"] if history else ["check", "bet"], 0) | {
        best: 5
    }
    changes = {"observation": seen, "action": action, "values": values, "best_actions": (best,)}
    assert game.situation(seen).label == f"turn: {label}"
    assert game.analysis().mistake_kind(record.model_copy(update=changes)) == kind


@pytest.mark.parametrize(
    ("board", "hand", "outs"),
    [("5c6d7h8s", "JsTd", 4), ("9cTdJhQs", "As2d", 4), ("5c6d7h8s", "Ks2d", 0)],
)
def test_a_straight_on_the_board_is_an_out_only_for_a_hand_that_beats_it(board, hand, outs):
    seen = games.make("endgame", OWN).episode().open_decisions()[0].observation
    cards = {"board": showdown.card_names(board), "hole_cards": showdown.card_names(hand)}
    assert hand_in(seen | cards).outs == outs


def test_a_river_size_in_chips_is_not_taken_for_a_share():
    game = games.make("endgame", OWN | {"river_bets": [50, "100%"]})
    assert "River bet sizes: 50 chips or 100% of" in game.episode().open_decisions()[0].prompt


def test_an_exam_of_both_streets_alternates_and_is_solved_once(monkeypatch, forget):
    shrink_pool(monkeypatch, "endgame", 80, 12)
    forget()
    game, steps = games.make("endgame", BOTH), []
    questions = make_exam(game, 0, 24, lambda *step: steps.append(step)).questions
    seen = [question.decision.observation for question in questions]
    assert [len(each["board"]) for each in seen] == [5, 4] * 12
    assert len({question.decision.id for question in questions}) == 24
    assert steps
    groups = Counter(game.situation(each).group for each in seen)
    assert sorted(groups.values()) == sorted(Counter(str(e["board"]) for e in seen).values())
    solved = forget()
    assert make_exam(game, 0, 24).questions == questions
    assert not solved


def test_a_damaged_or_full_cache_costs_only_a_solve(monkeypatch, forget):
    monkeypatch.setenv("SHOWDOWN_CACHE_DIR", "cache")

    def key(**changes):
        solved = forget()
        return games.make("endgame", OWN | changes).episode().answer_key("turn"), len(solved)

    (first, solves), [file] = key(), Path("cache").iterdir()
    assert (solves, key()) == (1, (first, 0))
    monkeypatch.setattr(_key._CACHE, "max_bytes", 1.5 * file.stat().st_size)
    file.write_bytes(file.read_bytes()[:-9])
    assert key() == (first, 1)
    key(pot=110)
    assert len(list(Path("cache").iterdir())) == 1


@pytest.mark.parametrize("options", [BOTH, {"whole_range": True}], ids=str)
def test_reading_a_run_solves_nothing_even_with_no_cache(options, monkeypatch, forget):
    played = showdown.run("endgame", "bot:random", options=options, episodes=2, out="run")
    monkeypatch.setenv("SHOWDOWN_CACHE_DIR", "empty")
    solved = forget()
    assert scores(showdown_json("report", "run", "--html", "page.html")) == scores(played)
    assert not solved


@pytest.mark.parametrize("field", ['"won":', '"hole_cards":["'])
def test_a_log_whose_result_or_cards_were_edited_is_refused(field):
    showdown.run("endgame", "bot:random", episodes=1, out="run")
    log = Path("run/decisions.jsonl")
    log.write_text(re.sub(re.escape(field) + "-?[^,]", field + "3", log.read_text()))
    with pytest.raises(InputError, match="line 1, is damaged"):
        showdown.report("run")


def test_an_earlier_solvers_run_is_scored_from_its_log_and_not_paired_with_a_new_one(forget):
    shutil.copytree(STORED / "release-3d8f1a5" / "endgame" / "unfinished", "old")
    solved = forget()
    summary = showdown_json("report", "old", "--html", "page.html")
    assert summary["ev_loss"]["mean"] == pytest.approx(fmean(r["loss"] for r in logged("old")))
    assert (summary["realized"], solved) == (None, [])
    showdown.run("endgame", "bot:honest", episodes=3, out="new")
    with pytest.raises(InputError, match="not asked the same questions"):
        showdown.compare("old", "new")


def test_a_person_sees_the_river_that_follows_a_turn():
    shown = command("play", "endgame", "-a", json.dumps(OWN), "-n", 4, input="2\n" * 4).stdout
    assert "River bet sizes: 100% of the pot" in shown
    assert "the river was" in shown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"street": "flop"}, "street"),
        (BOTH | {"whole_range": True}, "only about rivers"),
        (OWN | {"board": "Ks9s4h"}, "4 or 5 board cards"),
        (OWN | {"board": "Ks9s4h2d3c", "street": "turn"}, "not the street of this board"),
        (OWN | BOTH, "not the street of this board"),
        (OWN | {"river_bets": [10, 20, 30]}, "one or two bet sizes"),
        ({"history": ["check"]}, "only `showdown solve endgame` takes history"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        showdown.run("endgame", "bot:random", options=options)
