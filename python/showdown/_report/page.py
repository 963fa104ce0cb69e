"""Fills the templates, and keeps the page small however long the runs are."""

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
from showdown._report.mistakes import MAX_TEXT_CHARS, WrongDecision
from showdown._report.ranking import benchmark_costs, rankings, sections
from showdown._report.run import ReportedRun
from showdown._report.scale import Scale
from showdown._runs.benchmark import sitting_folder
from showdown._runs.results import AnyResult
from showdown._scoring import FALLBACKS, BenchmarkResult, SuiteResult
from showdown.games import Chart, Grid, Replay, Round

# Decision cards are most of a page, and all its runs share this many bytes for them.
_BYTES_FOR_CARDS = 2_000_000


class Listing(NamedTuple):
    """The decision cards of one run."""

    cards: list[tuple[WrongDecision, Markup]]
    """Costliest first."""
    total: int
    """How many mistakes the run made."""
    least_per_group: int
    """Each part and kind has at least this many of its costliest mistakes among the cards."""


def render_page(runs: Sequence[ReportedRun], result: AnyResult) -> str:
    """The `result` of a suite or a benchmark leads the page."""
    suite = result if isinstance(result, SuiteResult) else None
    benchmark = result if isinstance(result, BenchmarkResult) else None
    if benchmark:
        folders = [folder for model in benchmark.models for folder in model.folders]
        runs = sorted(runs, key=lambda run: folders.index(sitting_folder(run.stored)))
    environment = _environment()
    script = _asset("page.js")
    all_sections = sections(runs, by_cell=bool(suite or benchmark))
    bytes_each = _BYTES_FOR_CARDS // len(runs)
    card = environment.get_template("card.html")
    return environment.get_template("page.html").render(
        suite=suite,
        benchmark=benchmark,
        benchmark_costs=benchmark_costs(benchmark) if benchmark else [],
        sections=all_sections,
        rankings=rankings(all_sections) if len(runs) > 1 and not benchmark else [],
        listings={section.id: _listing(section.run, card, bytes_each) for section in all_sections},
        style=Markup("\n".join(_asset(name) for name in ("page.css", "panels.css"))),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        version=showdown.__version__,
    )


def _listing(run: ReportedRun, template: jinja2.Template, bytes_left: int) -> Listing:
    cards = []
    for mistake in run.mistakes.in_listing_order():
        html = template.render(run=run, mistake=mistake)
        bytes_left -= len(html.encode())
        if bytes_left < 0:
            break
        cards.append((mistake, Markup(html)))
    made = run.mistakes.counts
    listed = Counter((each.verdict.part, each.verdict.mistake_kind) for each, _ in cards)
    groups_cut_short = made - listed
    least_per_group = min((listed[group] for group in groups_cut_short), default=len(cards))
    return Listing(sorted(cards, reverse=True), made.total(), least_per_group)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("showdown._report"),
        autoescape=True,
        finalize=text.with_controls_spelled_out,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(text.FILTERS)
    environment.tests.update(chart=_is_a(Chart), grid=_is_a(Grid), replay=_is_a(Replay))
    environment.globals.update(
        drawer=charts.ChartDrawer(),
        line_styles=charts.line_styles,
        table_rows=charts.table_rows,
        Scale=Scale,
        tallest_stacks=_tallest_stacks,
        FALLBACKS=FALLBACKS,
        MAX_TEXT_CHARS=MAX_TEXT_CHARS,
    )
    return environment


def _is_a(kind: type) -> Any:
    return lambda panel: isinstance(panel, kind)


def _tallest_stacks(rounds: Sequence[Round]) -> tuple[float, float]:
    """How far the rounds' stacked bars go above zero, and how far below."""
    won = [sum(paid for paid in each.payoffs.values() if paid > 0) for each in rounds]
    lost = [sum(-paid for paid in each.payoffs.values() if paid < 0) for each in rounds]
    return max(won, default=0), max(lost, default=0)


def _asset(name: str) -> Markup:
    return Markup(files("showdown._report").joinpath("assets", name).read_text("utf-8"))
