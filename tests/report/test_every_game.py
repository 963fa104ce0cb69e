"""What the page of any game must do."""

import json

import pytest

from report.pages import DESKTOP, PHONE, check_figures, loss_by_kind, show_all_cards, visible_cards
from support.cli import logged


@pytest.fixture(params=["holdem", "count", "poker", "endgame"])
def made(request):
    return request.getfixturevalue(request.param)


def test_the_figures_equal_the_json(visit, made):
    page, summary = visit(made.file), made.json
    names = check_figures(page, summary)
    assert names >= {
        *(f"{f}.{end}" for f in ("ev", "ev_loss", "realized") for end in ("mean", "low", "high")),
        *(f"parts.{part}.ev_loss" for part in summary["parts"]),
        *("samples", "decisions", "accuracy", "format_rate", "best_ev"),
        *("fallbacks.malformed", "faults.not_json_only", "latency.median", "latency.max"),
        *("usage.input_tokens", "usage.output_tokens", "usage.cost"),
    }
    for loss in summary["terms"].values() or [summary["ev_loss"]]:
        assert f" {loss['mean']:.3g} " in page.locator(".verdict").inner_text()
    assert sum(loss_by_kind(page).values()) == pytest.approx(summary["ev_loss"]["mean"], abs=5e-4)
    assert not page.get_by_text("unfinished").count()

    show_all_cards(page)
    assert [(card["situation"], card["loss"]) for card in visible_cards(page)[:10]] == [
        (mistake["situation"], round(mistake["loss"], 4)) for mistake in summary["mistakes"]
    ]


@pytest.mark.parametrize(("scheme", "window"), [("light", DESKTOP), ("dark", PHONE)])
def test_the_charts_are_drawn_and_the_page_fits(visit, made, scheme, window):
    page = visit(made.file, color_scheme=scheme, viewport=window)
    charts = page.locator(".panel:has(.chart)").all()
    assert len(charts) == {"count": 6, "endgame": 3}.get(made.json["game"], 1)
    for chart in charts:
        marks = chart.locator(".chart .series")
        assert marks.count() == chart.locator(".legend li").count()
        assert all(mark.bounding_box()["width"] > 2 for mark in marks.all())
        assert chart.locator("svg text").count() >= 4
    page.locator("details").evaluate_all("all => all.forEach(e => e.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    contrast, background = page.evaluate(_LOWEST_CONTRAST)
    assert contrast >= 4.5
    assert (background < 0.1) == (scheme == "dark")


# By WCAG's formula, over every text on a plain background. Also gives the page's own luminance.
_LOWEST_CONTRAST = """() => {
    const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    const luminance = (colour) => {
        pen.fillStyle = colour;
        pen.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => v / 255)
            .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b;
    };
    const behind = (e) => {
        const colour = getComputedStyle(e).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : luminance(colour);
    };
    const ratios = [...document.querySelectorAll("body *")]
        .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.data?.trim()))
        .map(e => {
            const ink = getComputedStyle(e)[e.ownerSVGElement ? "fill" : "color"];
            const pair = [luminance(ink), behind(e)];
            return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
        });
    return [Math.min(...ratios), behind(document.body)];
}"""


def test_each_kind_of_mistake_can_be_picked_out(visit, made):
    page = visit(made.file)
    wrong = [r for r in logged(made.folders[0]) if r["action"] not in r["best_actions"]]
    assert "Every mistake is here" in page.locator(".left-out").inner_text()
    choice, found = page.get_by_label("Kind of mistake"), {}
    for kind in choice.locator("option").all_inner_texts()[1:]:
        choice.select_option(kind)
        show_all_cards(page)
        found[kind] = visible_cards(page)
        assert {card["kind"] for card in found[kind]} == {kind}
    assert sum(map(len, found.values())) == len(wrong)
    assert len(found["fallback"]) == sum(bool(record["fallback"]) for record in wrong)


def test_the_configuration_and_prompt_are_exact(visit, made):
    page = visit(made.file)
    header = json.loads((made.folders[0] / "run.json").read_text())
    assert page.locator(".system-prompt pre").text_content() == header["system_prompt"]
    settings, options = (
        {name: json.loads(value) for name, value in table.evaluate(_PAIRS)}
        for table in page.locator(".settings").all()
    )
    assert settings | {"options": options} == header["config"]
    assert str(made.folders[0].parent) not in made.file.read_text("utf-8")


_PAIRS = "list => [...list.children].map(row => [...row.children].map(e => e.textContent))"
