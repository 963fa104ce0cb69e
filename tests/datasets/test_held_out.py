"""Training rows do not give an exam's questions away."""

import json
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest

from showdown import InputError
from showdown._play.questions import holdout
from showdown.datasets import Recipe, _recipe
from support.cli import showdown, showdown_json
from support.exams import shrink_pool

RIVER = {"board": "Ks7d2c4h9s", "pot": 100, "stack": 200, "bets": [75]}
OWN_ENDGAME = RIVER | {"first_range": "AA,QJs", "second_range": "KQs,99"}


def problem(row):
    """A row's class, worked out apart from the code under test."""
    seen = row["observation"]
    if row["game"] == "endgame":
        return json.dumps([seen["board"], seen["first_range"], seen["second_range"]])
    if row["game"] == "count":
        last = [seen["last_round"]] if seen.get("last_round") else []
        return json.dumps([seen["round"], seen.get("history", last)])
    parts = (seen["hole_cards"], seen["community_cards"])
    cards = min(
        [sorted(card[0] + to["cdhs".index(card[1])] for card in part) for part in parts]
        for to in permutations("cdhs")
    )
    return json.dumps([cards, seen.get("position"), seen.get("betting")])


def problems(game, n, **arguments):
    return {problem(row) for row in Recipe(game, **arguments).rows(n)}


def test_the_real_exam_of_holdem_leaves_few_preflop_hands():
    exam = list(Recipe("holdem", exam=True, options={"hints": False}).rows(600))
    assert not problems("holdem", 1000, split="train") & {*map(problem, exam)}
    summary = showdown_json("dataset", "holdem", "-n", 100, "--split", "train", "--out", "a.jsonl")
    preflop = {problem(row) for row in exam if row["stage"] == "preflop"}
    assert summary["held_out"]["preflop"]["classes"] == len(preflop) > 150


@pytest.mark.parametrize(
    ("game", "n", "arguments"),
    [
        ("holdem", 200, {}),
        ("holdem", 200, {"options": {"hints": False, "chat": True}, "system_prompt": "Play."}),
        ("holdem", 200, {"options": {"ruleset": {"hands_per_session": 7}}, "unique": True}),
        ("holdem", 90, {"played_by": "bot:passive", "balance": "stage", "supervised": True}),
        ("count", 200, {}),
        ("count", 200, {"options": {"table": "watcher"}}),
        ("poker", 20, {}),
        ("poker", 20, {"options": {"system_prompt": "Play.", "dataset_size": 5}}),
        ("endgame", 5, {}),
        ("endgame", 5, {"options": {"whole_range": True}}),
    ],
    ids=str,
)
def test_no_training_row_is_of_a_class_that_the_exam_asks(game, n, arguments, small_exams):
    exam = problems(game, small_exams, exam=True)
    assert problems(game, n, **arguments) & exam, "with no split, rows do give it away"
    assert not problems(game, n, split="train", **arguments) & exam


def test_notes_do_not_show_the_first_rounds_of_a_history(small_exams, monkeypatch):
    monkeypatch.setattr(holdout, "DEFAULT_QUESTIONS", 100)
    exam, notes = problems("count", 100, exam=True), {"options": {"memory": "notes"}, "seed": 5}
    assert problems("count", 200, **notes) & exam
    assert not problems("count", 200, split="train", test_fraction=1e-9, **notes) & exam


@pytest.mark.parametrize(
    ("game", "n", "options", "seed"),
    [
        ("holdem", 600, {"ruleset": {"hands_per_session": 7}}, {"seed": 4}),
        ("poker", 20, {"streets": ["preflop"], "num_opponents": 1, "seed": 4}, {}),
    ],
)
def test_both_seeds_are_held_out_under_both_sets_of_options(game, n, options, seed, small_exams):
    recipe = Recipe(game, options=options, split="train", **seed)
    train = {problem(row) for row in recipe.rows(n)}
    for each in ({}, {name: value for name, value in options.items() if name != "seed"}):
        for exam_seed in (0, 4):
            exam = list(Recipe(game, exam=True, options=each, seed=exam_seed).rows(small_exams))
            assert not train & {*map(problem, exam)}
            assert {row["id"] for row in exam} <= recipe._held_out.ids


def test_a_questions_deal_is_left_out_where_other_options_give_it_another_class(small_exams):
    notes = {"options": {"memory": "notes"}}
    exam, every, train = (
        {row["id"] for row in Recipe("count", **arguments).rows(n)}
        for n, arguments in [
            (small_exams, {"exam": True}),
            (120, notes),
            (120, notes | {"split": "train"}),
        ]
    )
    assert every & exam
    assert not train & exam


def test_no_river_to_train_on_is_one_that_the_exam_of_reads_asks(small_exams):
    exam = problems("endgame", small_exams, exam=True, options={"opponent": "styled"})
    assert not problems("endgame", 20, split="train") & exam


def test_training_on_both_streets_leaves_out_all_of_the_exam_of_turns(small_exams, monkeypatch):
    # An exam of both streets is half turns, so it stops before this one's second block.
    shrink_pool(monkeypatch, "endgame", 40, small_exams // 2)
    exam = problems("endgame", small_exams, exam=True, options={"street": "turn"})
    both = {"options": {"street": "both"}, "test_fraction": 1e-9}
    assert not problems("endgame", 2, split="train", **both) & exam


@pytest.mark.parametrize("whole_range", [False, True])
def test_when_the_exam_leaves_nothing_that_is_said(whole_range, small_exams, monkeypatch):
    monkeypatch.setattr(_recipe, "MAX_DECISIONS_WITHOUT_A_ROW", 20)
    options = OWN_ENDGAME | {"whole_range": whole_range}
    with pytest.raises(InputError, match="left out for giving an exam away"):
        list(Recipe("endgame", options=options, split="train", test_fraction=1e-9).rows(1))


def test_a_worker_does_not_choose_the_exams_again(small_exams, monkeypatch):
    sent = pickle.dumps(Recipe("holdem", split="train"))
    rows = list(Recipe("holdem", split="train").rows(50))
    monkeypatch.delattr(_recipe, "held_out")
    assert pickle.loads(sent).shard(0)[:50] == rows


def test_the_test_side_chooses_no_exam(monkeypatch):
    monkeypatch.delattr(_recipe, "held_out")
    assert Recipe("holdem", split="test").write("rows.jsonl", 5).held_out is None


def test_the_summary_counts_what_was_left_out_whatever_the_workers(small_exams):
    recipe = Recipe("holdem", split="train", test_fraction=1e-9)
    summary, kept = recipe.write("rows.jsonl", 100), [row["id"] for row in recipe.rows(100)]
    every = list(Recipe("holdem").rows(200))
    passed = every[: [row["id"] for row in every].index(kept[-1])]
    left_out = Counter(row["stage"] for row in passed if row["id"] not in kept)
    assert Counter({stage: each.rows for stage, each in summary.held_out.items()}) == left_out
    assert left_out.total() > 0
    with ThreadPoolExecutor(2) as executor:
        assert recipe.write("rows.jsonl", 100, executor=executor, prefetch=2) == summary
    printed = showdown("dataset", "holdem", "-n", 100, "--split", "train", "--out", "rows.jsonl")
    assert "Left out to keep the exams unseen" in printed.stdout
