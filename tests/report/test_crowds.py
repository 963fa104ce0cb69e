"""A page of many runs that score and cost nearly the same."""

import json
import zlib
from itertools import combinations

import pytest

from report.pages import DESKTOP, PHONE, check_figures, panel, play, report
from showdown.games import Reply, Usage
from support.models import holdem_reply, suit_blind

MODELS = 14


def nearly_always_raises(number):
    def model(messages):
        prompt = messages[-1]["content"]
        slips = zlib.crc32(f"{number}{prompt}".encode()) % 15 == 0
        action = json.loads(prompt)["legal_actions"][-1 if slips else 0]
        return Reply(holdem_reply(action), usage=Usage(input_tokens=1000, output_tokens=number))

    return model


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    root = tmp_path_factory.mktemp("crowd")
    options = {"episodes": 1, "options": {"ruleset": {"hands_per_session": 10}}, "keep_going": True}
    models = {f"model-{n}": nearly_always_raises(n) for n in range(MODELS)}
    models["silent"] = lambda messages: Reply(None, timed_out=True)
    return report(*(play(root / n, "holdem", model, n, **options) for n, model in models.items()))


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_no_label_of_a_chart_covers_another(visit, crowd, viewport):
    page = visit(crowd.file, viewport=viewport)
    assert panel(page, "Score against tokens").locator("text", has_text="#").count() == MODELS
    boxes = page.locator("svg text:visible, .ticks span:visible").evaluate_all(
        "all => all.map(e => ({text: e.textContent, ...e.getBoundingClientRect().toJSON()}))"
    )
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) <= 0, (a["text"], b["text"])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_gives_ranges_of_ranks_and_marks_fallbacks_wherever_a_run_stands(visit, crowd):
    page, [board] = visit(crowd.file), crowd.json["leaderboards"]
    assert f"any of {MODELS} could be first" in page.locator(".ranking .verdict").inner_text()
    assert page.locator(".possible").all_inner_texts() == [f"#1-{MODELS}"] * MODELS
    assert "entries.14.parts.river" in check_figures(panel(page, "Loss by run and street"), board)
    for title in ("Leaderboard", "Loss by run and street", "Paired differences"):
        assert "30 fallbacks in 30" in panel(page, title).inner_text()
    assert "Did not make 30 of its 30" in page.locator("#run-15 .verdict").text_content()


def test_a_suit_blind_players_page_points_at_flush_draws(visit, tmp_path):
    page = visit(report(play(tmp_path / "run", "holdem", suit_blind, episodes=40)).file)
    lede = page.locator(".lede").inner_text()
    assert "flush draw" in lede
    assert "too timid" not in lede
    assert "flush draw" in panel(page, "Loss by holding").inner_text()
