"""Makes pages with the real command, and reads them as a visitor would."""

import asyncio
import json
import random
from dataclasses import dataclass
from pathlib import Path

import pytest

import showdown
from showdown.games import Reply, Usage
from support.cli import showdown_json
from support.models import whimsical

DESKTOP = {"width": 1200, "height": 800}
PHONE = {"width": 360, "height": 740}


@dataclass
class Report:
    file: Path
    json: dict
    folders: list


def play(folder, game, model=whimsical, name="model", **settings):
    """Runs a model function under a name, or a bot."""
    if callable(model):
        model, settings = name, settings | {"players": {name: model, **settings.get("players", {})}}
    showdown.run(game, model, out=folder, **settings)
    return folder


def report(*folders):
    file = folders[0].parent / "page.html"
    return Report(file, showdown_json("report", *folders, "--html", file), list(folders))


def sloppy(output_tokens):
    """A model that counts its tokens, and sometimes breaks the format or gives no action."""

    async def model(messages):
        text, roll = whimsical(messages), random.Random(messages[-1]["content"]).random()
        text = "Let me think." if roll < 0.1 else f"Sure: {text}" if roll < 0.2 else text
        await asyncio.sleep(roll / 50)
        return Reply(text, usage=Usage(input_tokens=1000, output_tokens=output_tokens))

    return model


def cut_log(folder, lines):
    """Leaves a run as a kill would have."""
    log = folder / "decisions.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:lines]))
    return folder


def number(text):
    return float(text.replace(",", ""))


def check_figures(root, data):
    """Holds each figure under `root` to the JSON, as far as it is shown. Returns their names."""
    shown = root.locator("[data-figure]").evaluate_all(
        "all => all.map(e => [e.dataset.figure, e.textContent])"
    )
    for name, text in shown:
        value = data
        for key in name.split("."):
            value = value[int(key) if isinstance(value, list) else key]
        digits = text.removesuffix("%")
        half_step = 0.501 * 10 ** -len(digits.partition(".")[2])
        expected = value * 100 if text.endswith("%") else value
        assert number(digits) == pytest.approx(expected, abs=half_step), name
    return {name for name, _ in shown}


def panel(page, title):
    return page.locator(".panel:visible").filter(has=page.get_by_role("heading", name=title))


def chart_numbers(chart):
    """The table under a chart, as columns by their heading."""
    chart.locator("details").evaluate("details => details.open = true")
    head, *rows = (row.split("\t") for row in chart.locator("tr").all_inner_texts())
    return {name: [number(r[at]) for r in rows if r[at]] for at, name in enumerate(head)}


def visible_cards(page):
    return page.locator(".card:visible").evaluate_all(
        """all => all.map(card => ({
            ...card.dataset,
            loss: Number(card.querySelector(".loss").textContent),
            situation: card.querySelector(".situation").textContent,
        }))"""
    )


def show_all_cards(page):
    page.locator(".more button").evaluate("more => { while (!more.hidden) more.click(); }")


def loss_by_kind(page):
    bars = page.locator(".by-kind li").all()
    return {
        bar.locator("b").inner_text(): number(bar.locator(".number").inner_text()) for bar in bars
    }


def reply_with(messages, **fields):
    return json.dumps(json.loads(whimsical(messages)) | fields, ensure_ascii=False)
