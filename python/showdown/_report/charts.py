"""Draws charts as inline SVG, with Matplotlib.

Only marks and numbers are drawn here. Titles, axis names and legends are HTML, where they can wrap
on a phone and are escaped like all other text. Colours are left to the page's style sheet.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count, cycle
from typing import Any, NamedTuple
from xml.etree import ElementTree

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from showdown._scoring.interval import Estimate
from showdown.games import Chart, Series

_SIZE_IN_POINTS = (440, 250)
_MAX_ROWS_OF_NUMBERS = 21
_MAX_MARKED_POINTS = 12

# Matplotlib takes only real colours, so each CSS variable is drawn in a stand-in, then swapped.
_STAND_INS = {
    name: f"#0000{number:02}"
    for number, name in enumerate(("accent", "second", "ink", "muted", "rule", "loss"), start=1)
}
_STYLE = {
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": _STAND_INS["muted"],
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.xmargin": 0.03,
    "axes.ymargin": 0.06,
    "grid.color": _STAND_INS["rule"],
    "xtick.color": _STAND_INS["muted"],
    "ytick.color": _STAND_INS["muted"],
    "ytick.left": False,
    "font.size": 12,
}


class Look(NamedTuple):
    """Series differ in dash, weight or marker as well as in colour."""

    colour: str
    width: float
    dashes: tuple[float, ...]
    marker: str
    glyph: str
    """The marker, for the legend."""


_OWN_LOOKS = (
    Look("accent", 2.6, (), "o", "●"),
    Look("second", 1.2, (), "s", "■"),
    Look("ink", 1.8, (9, 3, 2, 3), "^", "▲"),
    Look("loss", 1.8, (12, 4), "D", "◆"),
    Look("accent", 1.4, (3, 2), "v", "▼"),
    Look("ink", 1.4, (6, 2, 1, 2, 1, 2), "P", "✚"),
)
_REFERENCE_LOOKS = (Look("ink", 1.3, (5, 4), "", ""), Look("muted", 1.8, (1.5, 3), "", ""))


def looks(chart: Chart) -> list[tuple[Series, Look]]:
    own, reference = cycle(_OWN_LOOKS), cycle(_REFERENCE_LOOKS)
    return [(s, next(reference if s.style == "reference" else own)) for s in chart.series]


def numbers(chart: Chart) -> tuple[list[list[float | None]], int]:
    """Evenly spread rows of x and each series' y, and how many rows there are in all."""
    columns = [dict(zip(series.x, series.y, strict=True)) for series in chart.series]
    xs = sorted({x for column in columns for x in column})
    places = np.linspace(0, len(xs) - 1, min(len(xs), _MAX_ROWS_OF_NUMBERS)).round().astype(int)
    return [[xs[at], *(column.get(xs[at]) for column in columns)] for at in places], len(xs)


class Artist:
    """Draws the charts of one page, so that their ids differ."""

    def __init__(self) -> None:
        self._serial = count()

    def chart(self, chart: Chart) -> Markup:
        with self._axes() as axes:
            for place, (series, look) in enumerate(looks(chart)):
                _draw_series(axes, series, look, depth=len(chart.series) - place + 2)
            whole_x = all(isinstance(x, int) for series in chart.series for x in series.x)
            axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole_x))
            return _inline(axes)

    def ranks(self, points: Mapping[int, tuple[float, Estimate]]) -> tuple[Markup, bool]:
        """Each rank's score against its cost, and whether the costs needed a log scale."""
        costs = [cost for cost, _ in points.values()]
        spread_wide = 0 < 30 * min(costs) < max(costs)
        with self._axes() as axes:
            accent = _STAND_INS["accent"]
            for rank, (cost, score) in sorted(points.items(), reverse=True):
                axes.plot([cost, cost], [score.low, score.high], "_-", color=accent, linewidth=1.4)
                axes.plot(cost, score.mean, "o", color=accent, markersize=7, gid="series")
                axes.annotate(
                    f"#{rank}",
                    (cost, score.mean),
                    xytext=(7, 0),
                    textcoords="offset points",
                    va="center",
                    color=_STAND_INS["ink"],
                )
            if spread_wide:
                axes.set_xscale("log")
                axes.xaxis.set_major_locator(LogLocator(numticks=6))
                axes.xaxis.set_minor_locator(NullLocator())
                axes.margins(x=0.12)
            else:
                axes.set_xlim(0, 1.15 * max(costs) or 1)
                axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            return _inline(axes), spread_wide

    @contextmanager
    def _axes(self) -> Iterator[Axes]:
        style: Any = _STYLE | {"svg.hashsalt": str(next(self._serial))}
        with matplotlib.style.context(["default", style]):  # whatever the user's matplotlibrc says
            width, height = _SIZE_IN_POINTS
            axes = Figure((width / 72, height / 72)).add_axes((0.125, 0.115, 0.845, 0.86))
            axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
            yield axes


def _draw_series(axes: Axes, series: Series, look: Look, depth: int) -> None:
    colour, as_points = _STAND_INS[look.colour], series.style == "points"
    if series.intervals:
        low, high = zip(*series.intervals, strict=True)
        if as_points:
            axes.vlines(series.x, low, high, color=colour, linewidth=1.2, alpha=0.6)
        else:
            axes.fill_between(series.x, low, high, color=colour, alpha=0.15, linewidth=0)
    dashes = [length / look.width for length in look.dashes]
    axes.plot(
        series.x,
        series.y,
        color=colour,
        linewidth=look.width,
        linestyle="none" if as_points else (0, dashes) if dashes else "solid",
        marker=look.marker if as_points or len(series.x) <= _MAX_MARKED_POINTS else "",
        markersize=7 if as_points else 5,
        zorder=depth,
        gid="series",
    )


def _tick_label(value: float, _place: int) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{round(value, 12):zg}"


def _inline(axes: Axes) -> Markup:
    """The figure as an element of the page, which scales with its box and follows the theme."""
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(_tick_label))
    file, figure = io.StringIO(), axes.get_figure()
    assert isinstance(figure, Figure)
    figure.savefig(file, format="svg", transparent=True)

    svg = ElementTree.fromstring(file.getvalue())
    for element in svg.iter():
        _restyle(element)
    for unwanted in (*svg.findall("metadata"), *svg.findall("defs[style]")):
        svg.remove(unwanted)
    svg.attrib = {"viewBox": svg.attrib["viewBox"], "aria-hidden": "true"}
    return Markup(ElementTree.tostring(svg, encoding="unicode"))


def _restyle(element: ElementTree.Element) -> None:
    """Drop XML's namespaces, white space and needless digits, and hand styling to the page."""
    element.tag = element.tag.rpartition("}")[2]
    element.text, element.tail = (element.text or "").strip(), None
    attributes = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    if element.tag == "g" and attributes.pop("id", None) == "series":
        attributes["class"] = "series"
    if "d" in attributes:
        attributes["d"] = " ".join(re.sub(r"(\.\d)\d+", r"\1", attributes["d"]).split())
    if "style" in attributes:
        style = re.sub(r"font[\w-]*:[^;]*;? ?", "", attributes["style"])
        for name, stand_in in _STAND_INS.items():
            style = style.replace(stand_in, f"var(--{name})")
        attributes["style"] = style
    element.attrib = attributes
