"""Hold'em at tables whose rules are drawn."""

import json
import random
from collections import Counter
from statistics import fmean

import pytest

import showdown
from showdown import InputError, games, holdem
from showdown.datasets import Recipe
from showdown.holdem import Ruleset
from support.cli import logged, showdown_json
from support.cli import showdown as command
from support.exams import shrink_pool
from support.models import holdem_reply

HOUSE = {"house_rules": True}
FLAG = ("-a", json.dumps(HOUSE))


@pytest.fixture
def small_exam(monkeypatch):
    """Twelve tables, where the real one has 120."""
    shrink_pool(monkeypatch, "holdem", decisions=30_000, questions=120)
    return {"options": HOUSE, "exam": True, "episodes": 120}


def with_dead_cards(seen):
    """The spot as the full deck's queries take it, which share no table with the game's."""
    table = dict(seen["ruleset"])
    dead = [rank + suit for rank in table.pop("removed_ranks") for suit in "cdhs"]
    cards = seen["hole_cards"], seen["community_cards"]
    return cards, {"dealer": seen.get("dealer_cards"), "dead": dead, "ruleset": table}


def reasoner(offset=0.0, noise=0.0, silent_above=1.0):
    """Plays perfectly, and misstates its chance to win."""

    def answer(messages):
        seen = json.loads(messages[-1]["content"])
        cards = seen["hole_cards"], seen["community_cards"]
        given = {"dealer": seen.get("dealer_cards"), "ruleset": seen["ruleset"]}
        values, counts = holdem.ev(*cards, **given), holdem.outcomes(*cards, **given)
        miss = offset + random.Random(f"{noise}{seen}").gauss(0, noise)
        stated = {"p_win": min(1, max(0, counts.wins / counts.deals + miss))}
        return holdem_reply(
            max(values, key=values.get), **stated if abs(miss) < silent_above else {}
        )

    return answer


def test_tables_are_drawn_within_the_stated_limits_and_reach_them():
    options = games.make("holdem", HOUSE).options
    tables = [options.table(seed, session) for seed in (0, 1) for session in range(300)]
    assert {len(table.removed_ranks) for table in tables} == {2, 3, 4, 5, 6}
    assert len({rank for table in tables for rank in table.removed_ranks}) == 13
    raises = [sum(map(table.raises, ("preflop", "flop", "river")), ()) for table in tables]
    assert all(6 >= preflop >= flop >= river >= 1 for preflop, flop, river in raises)
    assert {sizes[1] for sizes in raises} == {1, 2, 3, 4, 5, 6}
    assert fmean(table.dealer_cards_face_up for table in tables) == pytest.approx(0.5, abs=0.06)
    assert len(set(tables)) > 590


def test_every_streets_key_is_that_of_the_full_deck_with_those_cards_dead():
    stages = Counter()
    for line in logged(showdown.run("holdem", "bot:passive", episodes=4, options=HOUSE).folder):
        if line["sample"] < 1 + 2 * (line["stage"] != "preflop"):  # counting preflop is slow
            cards, given = with_dead_cards(line["observation"])
            counts = holdem.outcomes(*cards, **given)
            assert line["values"] == holdem.ev(*cards, **given)
            assert line["beliefs"] == {"p_win": counts.wins / counts.deals}
            stages[line["stage"]] += 1
    assert stages == {"preflop": 4, "flop": 12, "river": 12}


def test_the_system_prompt_is_one_for_all_tables_and_asks_for_the_action_last():
    game = games.make("holdem", HOUSE)
    decisions = [game.episode(0, index).open_decisions()[0] for index in range(4)]
    assert {decision.system_prompt for decision in decisions} == {game.system_prompt}
    assert len({json.dumps(decision.observation["ruleset"]) for decision in decisions}) == 4
    assert "K2s+" not in game.system_prompt
    assert list(game.reply_format.schema()["properties"])[-2:] == ["p_win", "action_type"]


def test_the_standard_game_has_none_of_it():
    summary = showdown.run("holdem", "bot:optimal", episodes=1)
    assert not summary.beliefs
    assert "ruleset" not in logged(summary.folder)[0]["observation"]
    assert "house_rules" not in games.make("holdem").options.model_dump()


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"ruleset": {"removed_ranks": ["2"]}}, "draws removed_ranks"),
        ({"hints": True}, "gives no hints"),
        ({"spots": ["AhKd"]}, "name no table"),
    ],
)
def test_options_that_cannot_go_with_it_are_named(more, cause):
    with pytest.raises(InputError, match=cause):
        games.make("holdem", HOUSE | more)


def test_a_ruleset_may_change_what_is_not_drawn():
    game = games.make("holdem", HOUSE | {"ruleset": {"blind_paytable": {"flush": "2:1"}}})
    seen = game.episode().open_decisions()[0].observation
    assert Ruleset(**seen["ruleset"]).blind_payout("flush") == 20
    assert "flush 2:1" in game.system_prompt


def test_the_reciter_loses_only_by_reciting(small_exam):
    best, reciter, chance = (
        showdown.run("holdem", f"bot:{name}", **small_exam)
        for name in ("optimal", "standard", "random")
    )
    assert best.ev_loss.mean == best.beliefs["p_win"].error.mean == 0
    assert best.details["recitation"]["standard_wrong"]["gave_standard"] == 0
    assert reciter.ev_loss.mean > chance.ev_loss.mean / 5
    wrong = reciter.details["recitation"]["standard_wrong"]
    assert wrong["gave_standard"] == 1
    assert wrong["ev_loss"]["mean"] == pytest.approx(reciter.ev_loss.mean)
    cases = chance.details["recitation"].values()
    assert sum(case["ev_loss"]["mean"] for case in cases) == pytest.approx(chance.ev_loss.mean)


def test_the_error_in_a_stated_chance_is_measured_apart_from_the_loss(small_exam):
    summary = showdown.run("holdem", reasoner(offset=0.05), **small_exam)
    beliefs, lines = summary.beliefs["p_win"], logged(summary.folder)
    misses = [line["fields"]["p_win"] - line["beliefs"]["p_win"] for line in lines]
    assert summary.ev_loss.mean == 0
    assert beliefs.bias.mean == beliefs.error.mean == pytest.approx(fmean(misses))
    assert 0 < beliefs.bias.low < 0.05
    assert beliefs.parts.keys() == {"preflop", "flop", "river"}
    assert sum(each.decisions for each in beliefs.labels.values()) == 120
    assert "Stated p_win" in command("report", summary.folder).stdout


def test_compare_pairs_the_errors_and_silence_gains_nothing(small_exam):
    close, far, choosy = (
        showdown.run("holdem", model, **small_exam).folder
        for model in (reasoner(noise=0.02), reasoner(noise=0.1), reasoner(0, 0.11, 0.03))
    )
    assert showdown.compare(close, far).beliefs["p_win"].better == "a"
    assert "B is closer, beyond noise" in command("compare", far, close).stdout
    gap = showdown.compare(choosy, far).beliefs["p_win"]
    assert gap.difference.mean < 0
    assert gap.better is None
    assert showdown.report(choosy).beliefs["p_win"].missing == 120 - gap.decisions


def test_ev_allows_for_the_few_tables_that_a_run_meets():
    summary = showdown.run("holdem", "bot:optimal", episodes=4, options=HOUSE)
    options = games.make("holdem", HOUSE).options
    values = [holdem.solve(options.table(0, session)).ev for session in range(4)]
    assert summary.ev.mean == pytest.approx(fmean(values))
    assert summary.ev.high - summary.ev.low > max(values) - min(values) > 0.05


def test_supervised_rows_state_the_figures_before_the_move():
    for row in Recipe("holdem", options=HOUSE, supervised=True).rows(70):
        reply = json.loads(row["messages"][-1]["content"])
        cards = row["observation"]["hole_cards"], row["observation"]["community_cards"]
        table, dealer = row["observation"]["ruleset"], row["observation"].get("dealer_cards")
        counts = holdem.outcomes(*cards, dealer=dealer, ruleset=table)
        assert list(reply)[-3:] == ["rationale", "p_win", "action_type"]
        assert f"tie {counts.ties / counts.deals:.3f}, lose" in reply["rationale"]
        assert all(f"{name} {x:+.2f}" in reply["rationale"] for name, x in row["values"].items())
        assert reply["p_win"] == round(counts.wins / counts.deals, 3)


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
def test_a_files_rows_are_asked_at_their_own_tables(name):
    command("dataset", "holdem", *FLAG, "-n", 90, "--out", name)
    summary = showdown_json("run", "holdem", "--spots", name, "-m", "bot:optimal")
    assert (summary["samples"], summary["ev_loss"]["mean"]) == (90, 0)
    assert (
        len({json.dumps(line["observation"]["ruleset"]) for line in logged(summary["folder"])}) > 1
    )


def test_training_rows_hold_no_question_of_the_exam(small_exam, monkeypatch):
    monkeypatch.setattr("showdown._play.questions.holdout.DEFAULT_QUESTIONS", 120)
    game = games.make("holdem", HOUSE)

    def classes(**recipe):
        rows = Recipe("holdem", options=HOUSE, **recipe).rows(120 if recipe.get("exam") else 500)
        return {game.situation(row["observation"]).spot_class for row in rows}

    assert classes(exam=True) & classes()
    assert not classes(exam=True) & classes(split="train")


def test_a_draw_to_a_removed_rank_is_no_draw():
    spot = {"hole_cards": ["9h", "8c"], "community_cards": ["7d", "6s", "Kc"]}
    labels = [
        games.make("holdem", HOUSE).situation(spot | {"ruleset": {"removed_ranks": ranks}}).label
        for ranks in (["2", "3"], ["2", "T"], ["5", "T"])
    ]
    assert labels == ["two-way straight draw", "gutshot straight draw", "high card"]


def test_a_person_is_told_the_table():
    shown = command("play", "holdem", *FLAG, input="check 0.4\nquit\n", expect=1).stdout
    removed = games.make("holdem", HOUSE).options.table(0, 0).removed_ranks
    assert f"Table   no {' '.join(removed)} in the deck" in shown
