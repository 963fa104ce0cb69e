"""Ranks, on players whose true order is known, and on runs that did not make their moves."""

import json
import zlib
from itertools import permutations

import numpy as np
import pytest

from showdown import compare, report, run
from showdown._scoring.ranks import possible_ranks
from showdown.games import Reply
from support.cli import showdown, showdown_json
from support.models import whimsical

AGAINST_COUNTERS = {
    "episodes": 24,
    "options": {"table": "counter", "winners": 4, "losers": 4},
    "keep_going": True,
}


def silent(messages):
    return Reply(None, timed_out=True)


def always_bets(messages):
    return json.dumps({"action": "bet", "p_win": 0.5, "expected_other_bettors": 0})


def bets_or_times_out(messages):
    is_early = json.loads(messages[-1]["content"])["round"] <= 3
    return silent(messages) if is_early else always_bets(messages)


def board_of(*folders):
    [board] = showdown_json("report", *folders)["leaderboards"]
    return board


def measured_ranges(truth, generator):
    """Each run's score has a standard error of 1."""
    scores = generator.normal(truth)
    pairs = permutations(range(len(truth)), 2)
    leads = {(a, b): (scores[a] - scores[b]) / (1.96 * 2**0.5) for a, b in pairs}
    return possible_ranks(len(truth), leads), max(leads.values()) > 1


def test_twelve_equal_runs_are_seldom_told_apart_though_some_pair_usually_is():
    generator = np.random.default_rng(0)
    trials = [measured_ranges(np.zeros(12), generator) for _ in range(1000)]
    assert np.mean([set(ranges) != {(1, 12)} for ranges, _ in trials]) < 0.05
    assert np.mean([some_pair for _, some_pair in trials]) > 0.5


@pytest.mark.parametrize(("step", "widest"), [(1, 7), (8, 1.01)])
def test_all_the_ranges_hold_the_true_ranks_at_once(step, widest):
    generator = np.random.default_rng(1)
    trials = np.array([measured_ranges(-step * np.arange(8), generator)[0] for _ in range(500)])
    best, worst, truth = trials[..., 0], trials[..., 1], np.arange(1, 9)
    assert ((best <= truth) & (truth <= worst)).all(axis=1).mean() > 0.95
    assert (worst - best + 1).mean() < widest


def test_a_leaderboard_gives_possible_ranks_and_each_runs_loss_by_street():
    bots = ("passive", "simple", "aggressive", "optimal")
    folders = [run("holdem", f"bot:{name}", episodes=5).folder for name in bots]
    entries = board_of(*folders)["entries"]
    assert [entry["possible_ranks"] for entry in entries] == [[1, 2], [1, 2], [3, 3], [4, 4]]
    for entry in entries:
        parts = report(entry["folder"]).parts
        assert entry["parts"] == {street: part.ev_loss for street, part in parts.items()}
    printed = [line.split() for line in showdown("report", *folders).stdout.splitlines()]
    assert ["1", "1-2", "bot:optimal"] in [line[:3] for line in printed]
    assert ["#", "model", "preflop", "flop", "river", "most", "with", "folder"] in printed


def test_a_run_of_timeouts_is_last_and_never_better_though_it_scores_more():
    dead, poor = (run("count", model, **AGAINST_COUNTERS) for model in (silent, "bot:counter"))
    assert dead.ev.mean > poor.ev.high
    assert "192 of 192 moves were fallbacks" in " ".join(dead.notes)

    first, last = board_of(dead.folder, poor.folder)["entries"]
    assert (first["model"], first["possible_ranks"]) == ("bot:counter", [1, 1])
    assert (last["possible_ranks"], last["fallbacks"], last["decisions"]) == (None, 192, 192)
    for pair in permutations([dead.folder, poor.folder]):
        found = compare(*pair)
        assert found.difference.excludes_zero
        assert (found.better, found.more_samples_needed) == (None, None)
        assert found.a.fallbacks + found.b.fallbacks == 192
        for command in ("compare", "report"):
            printed = showdown(command, *pair).stdout
            assert "192 of 192" in printed
            assert "beyond noise" not in printed


def test_losing_some_replies_does_not_put_a_model_ahead_of_itself():
    whole, lossy = (run("count", m, **AGAINST_COUNTERS) for m in (always_bets, bets_or_times_out))
    found = compare(lossy.folder, whole.folder)
    assert 2 * found.a.fallbacks < found.a.decisions
    assert (found.difference.low > 0, found.better) == (True, None)
    board = board_of(lossy.folder, whole.folder)
    assert board["entries"][0]["folder"] == whole.folder
    assert board["gaps"][0]["within_noise"]


def test_a_few_fallbacks_do_not_hide_a_real_lead():
    def rarely_silent(messages):
        roll = zlib.crc32(messages[-1]["content"].encode()) % 30
        raises = json.loads(messages[-1]["content"])["legal_actions"][0]
        return json.dumps({"action_type": raises}) if roll else silent(messages)

    lossy, worse = (run("holdem", model, episodes=5) for model in (rarely_silent, "bot:passive"))
    assert lossy.fallbacks
    assert compare(lossy.folder, worse.folder).better == "a"
    assert compare(worse.folder, lossy.folder).better == "b"


def test_without_a_key_fallbacks_still_count_against_a_run():
    table = {"episodes": 4, "options": {"table": "self", "seats": 3, "winners": 3, "losers": 3}}
    lossy, whole = (
        run("count", model, **table, keep_going=True) for model in (bets_or_times_out, whimsical)
    )
    entries = {entry["folder"]: entry for entry in board_of(lossy.folder, whole.folder)["entries"]}
    assert entries[lossy.folder]["worst_case"] < lossy.ev.mean
    assert entries[whole.folder]["worst_case"] == whole.ev.mean


def test_the_count_leads_with_its_two_terms_everywhere():
    counter, blind = (run("count", f"bot:{name}", episodes=12) for name in ("counter", "always"))
    assert counter.terms["cards"].mean == 0 < counter.terms["room"].low
    assert sum(term.mean for term in blind.terms.values()) == pytest.approx(blind.ev_loss.mean)
    assert compare(blind.folder, counter.folder).terms["cards"].mean == blind.terms["cards"].mean
    [entry, _] = board_of(counter.folder, blind.folder)["entries"]
    assert entry["terms"] == counter.model_dump()["terms"]
    printed = showdown("report", counter.folder).stdout
    assert printed.index("cards") < printed.index("room") < printed.index("ev_loss")


def test_an_exams_terms_and_worst_case_are_weighted():
    exam = {"exam": True, "episodes": 60}
    lossy, whole = (run("count", model, **exam) for model in (bets_or_times_out, always_bets))
    assert sum(term.mean for term in lossy.terms.values()) == pytest.approx(lossy.ev_loss.mean)
    entries = {entry["folder"]: entry for entry in board_of(lossy.folder, whole.folder)["entries"]}
    assert entries[lossy.folder]["worst_case"] >= whole.ev_loss.mean
