"""Leaderboards, and runs that lack a figure."""

import pytest

from report.pages import PHONE, check_figures, cut_log, number, panel, play, report, sloppy
from support.cli import showdown_json
from support.models import whimsical


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """Paired and unpaired, priced and not, finished, unfinished and not begun."""
    root = tmp_path_factory.mktemp("league")
    fast = {"episodes": 3, "concurrency": 64}
    return report(
        play(root / "dear", "holdem", sloppy(500), "dear", input_price=2, output_price=20, **fast),
        play(root / "unpriced", "holdem", sloppy(10), "unpriced", seed=1, **fast),
        play(root / "best", "holdem", "bot:optimal", **fast),
        cut_log(play(root / "half", "holdem", "bot:simple", **fast), 120),
        cut_log(play(root / "empty", "holdem", "bot:simple", **fast), 0),
    )


def test_the_leaderboard_equals_the_json(visit, league):
    page, [board] = visit(league.file), league.json["leaderboards"]
    names = check_figures(page.locator(".ranking"), board)
    assert len(names) == 3 * (4 + 4 + 6) + 4  # and what each run lost by fallbacks
    rows = page.locator(".leaderboard li").all_inner_texts()
    for row, entry in zip(rows, board["entries"], strict=True):
        assert row.startswith(f"#{entry['rank']} {entry['model']}")
        assert ("unfinished" in row) == (not entry["complete"])
        assert ("no score" in row) == (entry["score"] is None)
    assert "bot:simple (half)" in rows[1]
    for place, summary in enumerate(league.json["runs"], start=1):
        assert check_figures(page.locator(f"#run-{place}"), summary)
    assert str(league.file.parent) not in league.file.read_text("utf-8")


def test_intervals_stand_where_the_axis_says(visit, league):
    page, [board] = visit(league.file, viewport=PHONE), league.json["leaderboards"]
    leaderboard = panel(page, "Leaderboard")
    ticks = [
        (number(t.inner_text()), t.bounding_box()) for t in leaderboard.locator(".ticks span").all()
    ]
    (first, left), *_, (last, right) = (
        (value, box["x"] + box["width"] / 2) for value, box in ticks
    )
    for strip, entry in zip(leaderboard.locator(".range").all(), board["entries"], strict=False):
        box = strip.bounding_box()
        for end, x in (("low", box["x"]), ("high", box["x"] + box["width"])):
            along = (entry["score"][end] - first) / (last - first)
            assert x == pytest.approx(left + along * (right - left), abs=1.5)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_pairs_can_be_chosen(visit, league):
    gaps = panel(visit(league.file), "Paired differences")
    assert gaps.get_by_role("listitem").count() == 3
    gaps.get_by_label("Pairs").select_option("4")
    assert ["#4" in row for row in gaps.get_by_role("listitem").all_inner_texts()] == [True] * 3
    gaps.get_by_label("Pairs").select_option("all")
    rows = gaps.get_by_role("listitem").all_inner_texts()
    for row, gap in zip(rows, league.json["leaderboards"][0]["gaps"], strict=True):
        assert ("within noise" in row, "not paired" in row) == (
            gap["within_noise"],
            not gap["paired"],
        )


def test_score_is_charted_against_cost_and_tokens(visit, league):
    page, dear = visit(league.file), league.json["runs"][0]
    cost, tokens = (panel(page, f"Score against {title}") for title in ("cost", "tokens"))
    assert (cost.locator(".series").count(), tokens.locator(".series").count()) == (1, 2)
    a_reply = (1000 * 2 + 500 * 20) / 1e6
    assert number(cost.locator("td").first.inner_text()) == pytest.approx(
        1000 * a_reply * dear["decisions"] / dear["samples"], rel=5e-3
    )
    assert "Left out" in cost.inner_text()


def test_one_run_is_shown_at_a_time_and_unfinished_ones_say_so(visit, league):
    page = visit(league.file)
    shown = page.locator(".run:visible")
    assert shown.locator(".model").all_inner_texts() == ["bot:optimal"]
    assert "no mistake" in shown.locator(".verdict").inner_text()

    page.get_by_role("link", name="bot:simple (half)").click()
    page.locator("#run-4").wait_for()
    samples = league.json["runs"][3]["samples"]
    assert (
        shown.locator(".unfinished").inner_text().split()
        == f"unfinished {samples} of 90 hands".split()
    )

    page.get_by_label("Look into a run").select_option("run-5")
    page.reload()
    assert "no score yet" in shown.locator(".verdict").inner_text()


def test_everything_is_there_without_the_script(visit, league):
    page = visit(league.file, java_script_enabled=False)
    assert page.locator(".run:visible").count() == 5
    assert page.locator(".card:visible").count() == page.locator(".card").count() > 50
    assert not page.locator("select:visible").count()


def test_other_games_and_rules_are_ranked_apart(visit, tmp_path):
    spots = {"options": {"spots": ["AhKd", "7h2c Ks9d2h", "7h2c Ks9d3h4c8s"]}}
    opponents = {"opponent_mode": "llm", "opponent_models": ["rival"]}
    made = report(
        play(tmp_path / "a", "holdem", "bot:passive", **spots),
        play(tmp_path / "b", "holdem", "bot:optimal", **spots),
        play(tmp_path / "c", "holdem", "bot:random", episodes=1, options={"ruleset": {"ante": 20}}),
        play(tmp_path / "d", "poker", episodes=4, options=opponents, players={"rival": whimsical}),
        play(
            tmp_path / "e", "count", "bot:always", episodes=1, options={"winners": 0, "losers": 1}
        ),
    )
    page, boards = visit(made.file), made.json["leaderboards"]
    assert [board["metric"] for board in boards] == ["ev_loss", "ev", "realized", "ev"]
    for ranking, board in zip(page.locator(".ranking").all(), boards, strict=True):
        assert check_figures(ranking, board)
    on_spots, other_stakes, *_ = page.locator(".ranking").all_inner_texts()
    assert "Lower is better" in on_spots
    assert "#1 bot:optimal" in on_spots
    assert "ante 20" in other_stakes

    on_spots, _, _, no_key, _ = (
        check_figures(page.locator(f"#run-{place}"), summary)
        for place, summary in enumerate(made.json["runs"], start=1)
    )
    headline = {"ev.mean", "ev_loss.mean", "realized.mean"}
    assert (on_spots & headline, no_key & headline) == ({"ev_loss.mean"}, {"realized.mean"})
    assert "no answer key" in page.locator("#run-4 .lede").text_content()


def test_a_suites_page_opens_with_each_model_under_each_condition(visit, tmp_path):
    condition = "<b>rich</b>"
    (tmp_path / "suite.toml").write_text(
        'game = "holdem"\nepisodes = 1\nmodels = ["bot:random", "bot:passive"]\n'
        f'[conditions.usual]\n[conditions."{condition}"]\nruleset.blind_paytable.straight = "9:1"'
    )
    # In a process of its own, because the browser keeps an event loop running in this one.
    result = showdown_json("suite", "suite.toml", "--html", "suite.html", cwd=tmp_path)
    page = visit(tmp_path / "suite.html")
    scores, effects = page.locator(".suite table").all()
    columns = [f"{name} (antes a hand)" for name in ("usual", condition)]
    assert scores.locator("th").all_text_contents() == ["model", *columns]
    for table, figures in [
        (scores, [cell["summary"]["ev_loss"] for cell in result["cells"]]),
        (effects, [effect["difference"] for effect in result["effects"]]),
    ]:
        shown = table.locator("td:not(:first-child)").all_text_contents()
        assert [text.split()[0] for text in shown] == [f"{f['mean']:+z.4f}" for f in figures]
    assert f"bot:random, {condition}" in page.locator("#run-picker").text_content()
