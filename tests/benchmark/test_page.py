"""The benchmark's page, in a real browser."""

from pathlib import Path

import pytest

import showdown
from report.conftest import browser, shared_tab, visit  # noqa: F401
from report.pages import DESKTOP, PHONE, check_figures, panel, sloppy
from support.cli import showdown_json
from support.exams import SMALL_PART

NAME = "<b>bold</b> & co"


@pytest.mark.usefixtures("small_benchmark")
@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["wide", "narrow"])
def test_it_opens_with_the_ranking_and_leads_to_each_part(visit, viewport):  # noqa: F811
    model = sloppy(50)
    model.__name__ = NAME
    showdown.benchmark(model, episodes=SMALL_PART, input_price=1, output_price=4)
    result = showdown_json("report", "runs/benchmark", "--html", "page.html")
    page = visit(Path("page.html").absolute(), viewport)

    assert page.locator(".verdict").first.inner_text().startswith(f"python:{NAME} scores")
    shown = check_figures(page.locator(".benchmark"), result)
    assert {"models.0.score.low", "models.0.parts.reads.score.mean"} <= shown
    assert page.locator(".benchmark .strip .mark").count() == 6
    assert (
        "cost of 1,000 questions" in panel(page, "Score against cost").locator("thead").inner_text()
    )
    assert page.locator(".why").inner_text() == result["models"][0]["why"]
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]

    page.get_by_role("link", name="house-rules").click()
    assert panel(page, "Stated against true p_win").locator("svg .series").count() == 2
    page.get_by_role("link", name="reads").click()
    assert panel(page, "Loss by number of earlier hands").is_visible()
