"""Fills the templates, within a budget of bytes."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

import showdown
from showdown._report import charts, text
from showdown._report.mistakes import MAX_TEXT_CHARS, Mistake
from showdown._report.ranking import rankings, sections
from showdown._report.run import ReportedRun
from showdown._report.scale import Scale
from showdown.games import Chart, Grid, Replay, Round

# Decision cards are most of a page, and all its runs share this much room for them.
_BYTES_FOR_CARDS = 2_000_000


class Listing(NamedTuple):
    """The decision cards of one run."""

    cards: list[tuple[Mistake, Markup]]
    """Costliest first."""
    total: int
    """How many mistakes the run made."""
    depth: int
    """Of each part and kind, at least this many of the costliest are among the cards."""


def render_page(runs: Sequence[ReportedRun]) -> str:
    environment = _environment()
    script = _asset("page.js")
    all_sections = sections(runs)
    room = _BYTES_FOR_CARDS // len(runs)
    card = environment.get_template("card.html")
    return environment.get_template("page.html").render(
        sections=all_sections,
        rankings=rankings(all_sections) if len(runs) > 1 else [],
        listings={section.id: _listing(section.run, card, room) for section in all_sections},
        style=Markup("\n".join(_asset(name) for name in ("page.css", "panels.css"))),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        version=showdown.__version__,
    )


def _listing(run: ReportedRun, template: jinja2.Template, room: int) -> Listing:
    cards = []
    for mistake in run.mistakes.worth_listing():
        html = template.render(run=run, mistake=mistake)
        room -= len(html.encode())
        if room < 0:
            break
        cards.append((mistake, Markup(html)))
    made = run.mistakes.counts
    listed = Counter((mistake.part, mistake.kind) for mistake, _ in cards)
    depth = min((listed[group] for group in made - listed), default=len(cards))
    return Listing(sorted(cards, reverse=True), made.total(), depth)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("showdown._report"),
        autoescape=True,
        finalize=text.visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(text.FILTERS)
    environment.tests.update(chart=_is(Chart), grid=_is(Grid), replay=_is(Replay))
    environment.globals.update(
        artist=charts.Artist(),
        looks=charts.looks,
        numbers=charts.numbers,
        Scale=Scale,
        reach=_reach,
        MAX_TEXT_CHARS=MAX_TEXT_CHARS,
    )
    return environment


def _is(kind: type) -> Any:
    return lambda panel: isinstance(panel, kind)


def _reach(rounds: Sequence[Round]) -> tuple[float, float]:
    """How far the rounds' stacked bars go above zero, and how far below."""
    up, down = (
        max((sum(max(sign * paid, 0) for paid in r.payoffs.values()) for r in rounds), default=0)
        for sign in (1, -1)
    )
    return up, down


def _asset(name: str) -> Markup:
    return Markup(files("showdown._report").joinpath("assets", name).read_text("utf-8"))
