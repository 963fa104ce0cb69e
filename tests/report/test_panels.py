"""Each game's own panels, held to the log and to figures worked out apart."""

import csv
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from report.pages import (
    chart_numbers,
    check_figures,
    loss_by_kind,
    number,
    panel,
    play,
    report,
    show_all_cards,
    visible_cards,
)
from support.cli import logged
from support.models import whimsical

DATA = Path(__file__).parents[1] / "data"


def squares(grid):
    """Each square's text, detail and ring, by what its detail calls it."""
    found = grid.locator("td[title]").evaluate_all(
        "all => all.map(e => [e.textContent, e.title, e.classList.contains('wrong')])"
    )
    return {detail.partition(":")[0]: (text, detail, ring) for text, detail, ring in found}


def test_holdem_charts_chips_beside_ev(visit, holdem):
    totals = chart_numbers(panel(visit(holdem.file), "Chips won beside luck-free ev"))
    summary = holdem.json
    antes = summary["samples"] * 10
    assert totals["hands played"][-1] == summary["samples"]
    assert totals["won, luck included"][-1] == summary["details"]["chips_won"]
    assert totals["ev, luck taken out"][-1] == pytest.approx(summary["ev"]["mean"] * antes, abs=0.5)
    assert totals["best play"][-1] == pytest.approx(summary["best_ev"] * antes, abs=0.5)


def test_holdem_sorts_mistakes_into_four_kinds(visit, holdem):
    lost = defaultdict(float)
    for record in logged(holdem.folders[0]):
        raised = [
            action.startswith("raise") for action in (record["action"], record["best_actions"][0])
        ]
        kind = "wrong size" if all(raised) else "too bold" if raised[0] else "too timid"
        lost["fallback" if record["fallback"] else kind] += record["loss"] / holdem.json["samples"]
    assert len(lost) == 4
    assert loss_by_kind(visit(holdem.file)) == pytest.approx(lost, abs=1e-4)


def test_the_starting_hands_are_held_against_best_play(visit, tmp_path):
    made = report(play(tmp_path / "run", "holdem", "bot:aggressive", episodes=10))
    page = visit(made.file)
    played, best = (
        squares(panel(page, f"Starting hands, {t}")) for t in ("as played", "under best")
    )
    with (DATA / "holdem_preflop.csv").open() as file:
        raises = {
            r["hand"]: int(r["raise_4x_chips"]) > int(r["check_chips"])
            for r in csv.DictReader(file)
        }
    assert {hand: text == "4" for hand, (text, _, _) in best.items()} == raises
    assert list(best)[:2] == ["AA", "AKs"]

    dealt = Counter()
    for record in logged(made.folders[0]):
        high, low = sorted(
            record["observation"]["hole_cards"], key=lambda c: "AKQJT98765432".index(c[0])
        )
        dealt[high[0] + low[0] + ("" if high[0] == low[0] else "os"[high[1] == low[1]])] += 1
    for hand, (text, detail, ring) in played.items():
        assert (text, ring) == (("4", not raises[hand]) if dealt[hand] else ("", False))
        assert (f"raise_4x {dealt[hand]} of {dealt[hand]}" if dealt[hand] else "never") in detail


def test_a_grid_is_read_with_the_keyboard(visit, holdem):
    page = visit(holdem.file)
    grid = panel(page, "Starting hands, under best play")
    assert grid.locator("[tabindex='0']").count() == 1
    grid.locator("[tabindex='0']").focus()
    for key, hand in (
        ("Right", "AKs"),
        ("Down", "KK"),
        ("Left", "AKo"),
        ("Up", "AA"),
        ("Up", "AA"),
    ):
        page.keyboard.press(f"Arrow{key}")
        assert grid.get_by_role("status").inner_text().startswith(f"{hand}: raise_4x")


def test_a_holdem_card_shows_the_cards_the_values_and_the_reply(visit, holdem):
    page = visit(holdem.file)
    page.get_by_label("Street").select_option("river")
    page.get_by_label("Kind of mistake").select_option("too timid")
    records = logged(holdem.folders[0])
    folds = [r for r in records if r["action"] == "fold" and r["loss"] and not r["fallback"]]
    show_all_cards(page)
    assert [card["loss"] for card in visible_cards(page)] == sorted(
        (round(record["loss"], 4) for record in folds), reverse=True
    )

    worst, card = max(folds, key=lambda record: record["loss"]), page.locator(".card:visible").first
    cards = worst["observation"]["hole_cards"] + worst["observation"]["community_cards"]
    symbols = str.maketrans({"c": "♣", "d": "♦", "h": "♥", "s": "♠", "T": "10"})
    assert [face.rstrip("\ufe0e") for face in card.locator(".face").all_text_contents()] == [
        name.translate(symbols) for name in cards
    ]
    assert card.locator(".values li").all_text_contents() == [
        f"raise_1x✓ best{worst['values']['raise_1x']:+.4f}",
        "fold✗ played-2.0000",
    ]
    assert card.locator("blockquote bdi").inner_text() == worst["fields"]["rationale"]
    card.get_by_text("Raw reply").press("Enter")
    assert card.locator("pre").first.inner_text() == worst["reply"]

    page.get_by_label("Search").fill(" ".join(cards[2:]).upper())
    assert [found["loss"] for found in visible_cards(page)] == [round(worst["loss"], 4)]
    page.get_by_label("Search").fill("no such words")
    assert not visible_cards(page)
    assert page.get_by_text("No decision on this page matches").is_visible()


def test_the_count_charts_its_details(visit, count):
    page, details = visit(count.file), count.json["details"]
    for title, column, curve, key in (
        ("against the solo value", "bet rate", "by_p", "bet_rate"),
        ("against the equilibrium rate", "bet rate", "by_p", "bet_rate"),
        ("against the equilibrium rate", "equilibrium rate", "by_p", "equilibrium_rate"),
        ("Belief about the cards", "mean belief", "by_p", "p_win"),
        ("Belief about the room", "mean belief", "by_other_bettors", "expected_other_bettors"),
    ):
        expected = [point[key] for point in details[curve] if point[key] is not None]
        assert chart_numbers(panel(page, title))[column] == pytest.approx(expected, rel=6e-3)
    by_table = chart_numbers(panel(page, "Card loss against room loss"))
    for table, row in details["tables"].items():
        assert by_table[table] == pytest.approx([row["room_loss"]["mean"]], rel=6e-3)


def test_the_counts_kinds_split_its_loss_as_the_summary_does(visit, tmp_path):
    made = report(play(tmp_path / "run", "count", "bot:random", episodes=8))
    kinds = loss_by_kind(visit(made.file))
    for skill, part in made.json["parts"].items():
        lost = kinds[f"{skill}: bad bet"] + kinds[f"{skill}: missed bet"]
        assert lost == pytest.approx(part["ev_loss"], abs=2e-4)
        assert lost > 0


def test_the_counts_grid_is_the_exact_one_and_adds_the_run(visit, count):
    rows = panel(visit(count.file), "The grid").locator("tr").all_inner_texts()
    (_, *tables), *rows = (row.split("\t") for row in rows)
    shown = {name: dict(zip(tables, map(number, cells), strict=True)) for name, *cells in rows}
    assert shown["counter"]["counter"] == -7.35
    assert shown["watcher"]["counter"] == 0.38
    assert shown["best_reply"]["counter"] == 1.16
    own = {table: row["ev"]["mean"] for table, row in count.json["details"]["tables"].items()}
    assert shown["this run's ev"] == pytest.approx(own, abs=0.0051)


def test_a_shoe_is_replayed_as_it_was_logged(visit, count):
    page = visit(count.file, has_touch=True)
    replay = panel(page, "A shoe, round by round")
    choice = replay.get_by_label("Episode")
    assert choice.locator("option").count() == 6
    choice.select_option(index=2)
    shoe = int(choice.input_value().split()[1].rstrip(","))
    records = [record for record in logged(count.folders[0]) if record["episode"] == shoe]
    bars = replay.locator(".rounds:visible button").evaluate_all(
        """all => all.map(bar => [
            bar.querySelector("b").textContent,
            ...[".up i", ".down i", ".own"].map(part => bar.querySelectorAll(part).length),
            bar.querySelector("u").textContent !== "",
            [...bar.querySelectorAll("i")].reduce((sum, i) => sum + i.offsetHeight, 0),
        ])"""
    )
    assert len(bars) == 20
    pixels_a_chip = []
    for bar, past, record in zip(
        bars, records[-1]["observation"]["history"], records, strict=False
    ):
        won, bettors = past["card"] == "winner", past["bettors"]
        assert bar[:4] == [
            "LW"[won],
            bettors * won,
            bettors * (not won),
            past["your_move"] == "bet",
        ]
        assert bar[4] == (record["action"] not in record["best_actions"])
        if bettors:
            pixels_a_chip.append(bar[5] / (6 if won else 2 * bettors))
    assert max(pixels_a_chip) == pytest.approx(min(pixels_a_chip), rel=0.05)

    readout = replay.get_by_role("status")
    for button, words in (("Next", "1: 10 of 20"), ("Next", "2:"), ("Back", "1:")):
        replay.get_by_role("button", name=button).tap()
        assert readout.inner_text().startswith(f"Round {words}")
    page.clock.install()
    replay.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    assert readout.inner_text().startswith("Round 20:")
    assert replay.get_by_role("button", name="Play").is_visible()


def test_a_table_of_models_is_labelled_an_estimate(visit, tmp_path):
    options = {"table": ["self", "rival", "bot:always"], "seats": 4, "memory": "notes"}
    folder = play(
        tmp_path / "run", "count", episodes=2, options=options, players={"rival": whimsical}
    )
    made = report(folder)
    page = visit(made.file)
    assert "others.rival.ev.mean" in check_figures(page, made.json)
    assert "estimates" in page.locator(".notes").inner_text()
    assert panel(page, "A shoe, round by round").is_visible()


def test_poker_books_its_loss_by_street_and_action(visit, poker):
    page, lost = visit(poker.file), defaultdict(float)
    for record in logged(poker.folders[0]):
        lost[f"{record['stage']}, {record['action'] or 'no action'}"] += record["loss"] / 42
    shown = squares(panel(page, "Loss by street and action"))
    assert {name: number(text) for name, (text, _, _) in shown.items() if text} == pytest.approx(
        lost, abs=1e-4
    )
    assert page.locator(".card:visible").first.locator(".face").count() >= 2
