import json
import math
from pathlib import Path

import pytest

from showdown import InputError, compare, report, run
from support.cli import showdown, showdown_json
from support.models import holdem_reply, whimsical


def played(model, episodes=5, **arguments):
    return run("holdem", model, episodes=episodes, **arguments).folder


def test_the_difference_is_paired_and_split_by_street():
    a, b = played("bot:simple"), played("bot:passive")
    found = compare(a, b)
    assert found.difference.mean == pytest.approx(report(a).ev.mean - report(b).ev.mean)
    assert (found.samples, found.better, found.more_samples_needed) == (150, "a", 0)
    assert list(found.parts) == ["preflop", "flop", "river"]
    assert sum(found.parts.values()) == pytest.approx(found.difference.mean)
    mirrored = compare(b, a)
    assert (mirrored.better, mirrored.difference.high) == (
        "b",
        pytest.approx(-found.difference.low),
    )
    assert "A is better" in showdown("compare", a, b).stdout


def test_mistakes_that_both_runs_make_cancel():
    def also_checks_kings(messages):
        seen = json.loads(messages[1]["content"])
        kings = [card[0] for card in seen["hole_cards"]] == ["K", "K"]
        return (
            holdem_reply("check") if kings and not seen["community_cards"] else whimsical(messages)
        )

    found = compare(played(whimsical, 40), played(also_checks_kings, 40))
    paired, *apart = (e.high - e.low for e in (found.difference, found.a.score, found.b.score))
    assert paired < math.hypot(*apart) / 2


def test_about_that_many_more_hands_do_settle_a_gap():
    """The spots repeat, so the gap that is measured early is the true one."""

    def compared(spots):
        options = {"spots": ["AhKd", "7h2c"] * 2000}
        return compare(
            *(played(bot, spots, options=options) for bot in ("bot:aggressive", "bot:passive"))
        )

    early = compared(8)
    assert early.better is None
    needed = 8 + early.more_samples_needed
    assert compared(needed // 8 * 2).better is None
    assert compared(needed).better is not None


def test_equal_runs_have_no_gap_to_settle():
    found = compare(played("bot:simple", out="a"), played("bot:simple", out="b"))
    assert (found.difference.mean, found.better, found.more_samples_needed) == (0, None, None)
    assert found.difference.low < 0 < found.difference.high


def test_the_parts_add_up_where_best_play_differs_between_the_runs():
    a, b = (
        run("count", bot, episodes=3, options={"table": "self"}).folder
        for bot in ("bot:counter", "bot:watcher")
    )
    found = compare(a, b)
    assert "best_ev" in found.parts
    assert sum(found.parts.values()) == pytest.approx(found.difference.mean)


def test_only_common_deals_are_used():
    found = compare(played("bot:random", 1), played("bot:passive", 3))
    assert found.b.score == run("holdem", "bot:passive", episodes=1, out="short").ev
    assert any("first 30" in note for note in found.notes)


def test_differing_prompts_are_pointed_out():
    a, b = played("bot:random", 1), played("bot:random", 1, options={"hints": False})
    assert "system prompts differ" in showdown("compare", a, b).stdout
    assert compare(a, played("bot:simple", 1)).notes == []


def test_other_games_rules_and_seeds_are_refused():
    folder = played("bot:random", 1)
    for other, cause in [
        (run("count", episodes=1).folder, "holdem against count"),
        (played("bot:random", 1, ruleset={"ante": 20}), "ante differs"),
        (played("bot:random", 1, seed=1), "no deals in common"),
    ]:
        with pytest.raises(InputError, match=cause):
            compare(folder, other)


def test_a_leaderboard_ranks_runs_and_says_which_gaps_are_noise():
    folders = [played(f"bot:{name}") for name in ("passive", "simple", "optimal")]
    folders += [played("bot:passive", seed=2, strict=True), run("count", episodes=1).folder]
    standings = showdown_json("report", *folders)
    holdem, count = standings["leaderboards"]
    assert [(entry["model"], entry["within_noise_of"]) for entry in holdem["entries"]] == [
        ("bot:optimal", [2]),
        ("bot:simple", [1]),
        ("bot:passive", [4]),
        ("bot:passive", [3]),
    ]
    assert sum(gap["paired"] for gap in holdem["gaps"]) == 3
    assert (count["game"], len(standings["runs"])) == ("count", 5)
    assert "within noise of" in showdown("report", *folders).stdout


def test_a_run_with_no_finished_hand_is_listed_last_as_unfinished():
    started = played("bot:optimal", out="started")
    Path(started, "decisions.jsonl").write_text("")
    [board] = showdown_json("report", started, played("bot:passive"))["leaderboards"]
    assert (board["entries"][1]["score"], board["entries"][1]["complete"]) == (None, False)
    with pytest.raises(InputError, match="no hand in common"):
        compare(started, played("bot:passive"))


def test_one_models_seeds_are_pooled_as_one_entry():
    def folder(bot, seed, **settings):
        return run("holdem", f"bot:{bot}", episodes=2, seed=seed, **settings).folder

    seeds = [folder("random", 0), folder("random", 1)]
    others = [folder("passive", 1), folder("random", 2, strict=True)]
    [board] = report([*seeds, *others]).leaderboards
    pooled = next(entry for entry in board.entries if entry.seeds == [0, 1])
    alone = [report(each).ev for each in seeds]
    assert (len(board.entries), pooled.folders, pooled.samples) == (3, seeds, 120)
    assert pooled.score.mean == pytest.approx((alone[0].mean + alone[1].mean) / 2)
    assert pooled.score.high - pooled.score.low < min(each.high - each.low for each in alone)
    assert sorted(gap.paired for gap in board.gaps) == [False, False, True]
