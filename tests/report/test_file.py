"""The page as a file: its size, what it leaves out, and how it is written."""

import os
import re
import resource
from collections import defaultdict

import pytest

from report.pages import play, reply_with, report, show_all_cards, visible_cards
from support.cli import logged, showdown

LIMIT = 5_000_000


def listed_and_left_out(page):
    counts = re.match(
        r"Of (.+?) mistakes, (.+?) are here and (.+?) are left out.*?its costliest (\d+),",
        page.locator(".left-out").inner_text(),
    )
    return [int(count.replace(",", "")) for count in counts.groups()]


def test_a_long_run_keeps_the_costliest_of_each_street_and_kind(visit, tmp_path):
    made = report(play(tmp_path / "run", "holdem", "bot:random", episodes=60))
    page, losses = visit(made.file), defaultdict(list)
    for record in logged(made.folders[0]):
        if record["action"] not in record["best_actions"]:
            losses[record["stage"]].append(round(record["loss"], 4))
    total, listed, left_out, depth = listed_and_left_out(page)
    assert total == listed + left_out == sum(map(len, losses.values()))
    assert listed == page.locator(".card").count() == 200
    assert depth > 20
    for street, lost in losses.items():
        page.get_by_label("Street").select_option(street)
        show_all_cards(page)
        assert [card["loss"] for card in visible_cards(page)][:depth] == sorted(lost)[::-1][:depth]
    assert page.get_by_text("400 of the totals are drawn").is_visible()


def test_long_replies_are_shortened_and_the_page_stays_small(visit, tmp_path):
    def model(messages):
        return f"<think>{'<&>' * 10_000}</think>{reply_with(messages, rationale='&' * 10_000)}"

    made = report(play(tmp_path / "run", "holdem", model, episodes=8))
    assert made.file.stat().st_size < LIMIT / 2
    page = visit(made.file)
    assert 10 < listed_and_left_out(page)[1] == page.locator(".card").count()
    reply = page.locator(".card pre").first.text_content()
    assert re.fullmatch(r'<think>.+\n\[… 37,\d+ characters left out …\]\n&+"}', reply)


@pytest.mark.slow
def test_the_page_for_100_000_hands_is_under_5_mb(visit, tmp_path):
    made = report(play(tmp_path / "run", "holdem", "bot:random", episodes=3334))
    assert made.file.stat().st_size < LIMIT
    assert listed_and_left_out(visit(made.file))[2] > 50_000


def test_the_same_run_gives_the_same_bytes_whatever_matplotlib_is_set_to(holdem, tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nlines.linewidth: 9\nbackend: TkAgg")
    # Matplotlib reads its settings as it is imported, so this needs a new process.
    done = showdown("report", *holdem.folders, "--html", "new/folder/page.html", cwd=tmp_path)
    assert (tmp_path / "new/folder/page.html").read_bytes() == holdem.file.read_bytes()
    assert "ev_loss" in done.stdout
    assert "Wrote new/folder/page.html" in done.stderr


def test_a_failed_write_leaves_the_old_page(holdem, tmp_path):
    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    (tmp_path / "page.html").write_text("the old page")
    arguments = ("report", *holdem.folders, "--html", "page.html")
    done = showdown(*arguments, expect=2, preexec_fn=allow_only_small_files)
    assert "cannot write page.html: File too large" in done.stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("page.html", "the old page")
    ]


@pytest.mark.parametrize(
    ("destination", "cause"),
    [("run", "not a file"), ("pipe", "not a file"), ("run/decisions.jsonl", "overwrite")],
)
def test_what_is_not_a_page_is_never_replaced(tmp_path, destination, cause):
    log = logged(play(tmp_path / "run", "holdem", "bot:simple", episodes=1))
    os.mkfifo("pipe")
    assert cause in showdown("report", "run", "--html", destination, expect=2).stderr
    assert logged("run") == log
