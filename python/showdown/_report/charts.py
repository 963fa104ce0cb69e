"""Draws charts as inline SVG, with Matplotlib.

Only marks and numbers are drawn here. Titles, axis names and legends are HTML, where they can wrap
on a phone and are escaped like all other text. Colours are left to the page's style sheet.
"""

import io
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count, cycle, product
from typing import Any, NamedTuple
from xml.etree import ElementTree

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox, BboxBase

from showdown._base.statistics import Estimate
from showdown.games import Chart, Series

_SIZE_IN_POINTS = (440, 250)
_MAX_TABLE_ROWS = 21
_MAX_MARKED_POINTS = 12

# A label's room, in points, for the larger type that a phone gets.
_CHARACTER_WIDTH, _LINE_HEIGHT, _MARKER_RADIUS = 10.5, 18.0, 4.5
# The places to try, best first. A sideways step counts four times, so that a crowd's labels stack
# up beside it and their lines do not cross. At equal distance, a label goes to the right.
_LABEL_OFFSETS = sorted(
    product(range(-216, 217, 6), repeat=2), key=lambda at: (math.hypot(4 * at[0], at[1]), -at[0])
)

# Matplotlib takes only real colours, so each CSS variable is drawn in a placeholder colour,
# which `_restyle` replaces with the variable.
_PLACEHOLDERS = {
    name: f"#0000{number:02}"
    for number, name in enumerate(("accent", "second", "ink", "muted", "rule", "loss"), start=1)
}
_MATPLOTLIB_SETTINGS = {
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": _PLACEHOLDERS["muted"],
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.xmargin": 0.03,
    "axes.ymargin": 0.06,
    "grid.color": _PLACEHOLDERS["rule"],
    "xtick.color": _PLACEHOLDERS["muted"],
    "ytick.color": _PLACEHOLDERS["muted"],
    "ytick.left": False,
    "font.size": 12,
}


class LineStyle(NamedTuple):
    """How a series is drawn. Each differs in more than colour, for readers who cannot see it."""

    colour: str
    width: float
    dashes: tuple[float, ...]
    marker: str
    glyph: str
    """The marker as a character, for the legend."""


_DATA_STYLES = (
    LineStyle("accent", 2.6, (), "o", "●"),
    LineStyle("second", 1.2, (), "s", "■"),
    LineStyle("ink", 1.8, (9, 3, 2, 3), "^", "▲"),
    LineStyle("loss", 1.8, (12, 4), "D", "◆"),
    LineStyle("accent", 1.4, (3, 2), "v", "▼"),
    LineStyle("ink", 1.4, (6, 2, 1, 2, 1, 2), "P", "✚"),
)
_REFERENCE_STYLES = (
    LineStyle("ink", 1.3, (5, 4), "", ""),
    LineStyle("muted", 1.8, (1.5, 3), "", ""),
)


def line_styles(chart: Chart) -> list[tuple[Series, LineStyle]]:
    data, reference = cycle(_DATA_STYLES), cycle(_REFERENCE_STYLES)
    return [(s, next(reference if s.style == "reference" else data)) for s in chart.series]


def table_rows(chart: Chart) -> tuple[list[list[float | None]], int]:
    """Evenly spaced rows of x and each series' y, and the number of rows they were picked from."""
    columns = [dict(zip(series.x, series.y, strict=True)) for series in chart.series]
    xs = sorted({x for column in columns for x in column})
    places = np.linspace(0, len(xs) - 1, min(len(xs), _MAX_TABLE_ROWS)).round().astype(int)
    return [[xs[at], *(column.get(xs[at]) for column in columns)] for at in places], len(xs)


class ChartDrawer:
    """Draws all the charts of one page. It numbers them, so that no two share an SVG id."""

    def __init__(self) -> None:
        self._serial = count()

    def chart(self, chart: Chart) -> Markup:
        with self._axes() as axes:
            for place, (series, line) in enumerate(line_styles(chart)):
                _draw_series(axes, series, line, zorder=len(chart.series) - place + 2)
            x_is_integer = all(isinstance(x, int) for series in chart.series for x in series.x)
            axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=x_is_integer))
            return _inline_svg(axes)

    def score_against_cost(
        self, points: Mapping[int, tuple[float, Estimate]], mark: float | None = None
    ) -> tuple[Markup, bool]:
        """The chart of a cost and a score for each rank, and whether its x axis is logarithmic."""
        costs = [cost for cost, _ in points.values()]
        log_scale = 0 < 30 * min(costs) < max(costs)
        with self._axes() as axes:
            accent = _PLACEHOLDERS["accent"]
            for cost, score in points.values():
                axes.plot([cost, cost], [score.low, score.high], "_-", color=accent, linewidth=1.4)
                axes.plot(cost, score.mean, "o", color=accent, markersize=7, gid="series")
            if mark is not None:
                axes.axhline(mark, color=_PLACEHOLDERS["muted"], linewidth=1, dashes=(5, 4))
            if log_scale:
                axes.set_xscale("log")
                axes.xaxis.set_major_locator(LogLocator(numticks=6))
                axes.xaxis.set_minor_locator(NullLocator())
                axes.margins(x=0.12)
            else:
                axes.set_xlim(0, 1.15 * max(costs) or 1)
                axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            _label_points(axes, points)
            return _inline_svg(axes), log_scale

    @contextmanager
    def _axes(self) -> Iterator[Axes]:
        style: Any = _MATPLOTLIB_SETTINGS | {"svg.hashsalt": str(next(self._serial))}
        with matplotlib.style.context(["default", style]):  # "default" ignores any matplotlibrc
            width, height = _SIZE_IN_POINTS
            axes = Figure((width / 72, height / 72), dpi=72).add_axes((0.125, 0.115, 0.845, 0.86))
            axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
            yield axes


def _draw_series(axes: Axes, series: Series, line: LineStyle, zorder: int) -> None:
    colour, as_points = _PLACEHOLDERS[line.colour], series.style == "points"
    if series.intervals:
        low, high = zip(*series.intervals, strict=True)
        if as_points:
            axes.vlines(series.x, low, high, color=colour, linewidth=1.2, alpha=0.6)
        else:
            axes.fill_between(series.x, low, high, color=colour, alpha=0.15, linewidth=0)
    # Matplotlib measures dashes in line widths.
    dashes = [length / line.width for length in line.dashes]
    axes.plot(
        series.x,
        series.y,
        color=colour,
        linewidth=line.width,
        linestyle="none" if as_points else (0, dashes) if dashes else "solid",
        marker=line.marker if as_points or len(series.x) <= _MAX_MARKED_POINTS else "",
        markersize=7 if as_points else 5,
        zorder=zorder,
        gid="series",
    )


def _label_points(axes: Axes, points: Mapping[int, tuple[float, Estimate]]) -> None:
    """Each label is joined to its point by a line, since in a crowd it cannot be beside it."""
    axes.autoscale_view()
    on_page = axes.transData.transform
    taken = [
        Bbox(on_page([(cost, score.low), (cost, score.high)])).padded(_MARKER_RADIUS)
        for cost, score in points.values()
    ]
    line = {"arrowstyle": "-", "color": _PLACEHOLDERS["muted"], "linewidth": 0.6, "shrinkA": 6}
    style: dict[str, Any] = {"xycoords": "figure points", "ha": "center", "va": "center"}
    for rank, (cost, score) in points.items():
        text, (x, y) = f"#{rank}", on_page((cost, score.mean))
        if box := _free_box(x, y, _CHARACTER_WIDTH * len(text), axes.bbox, taken):
            taken.append(box)
            centre = box.get_points().mean(axis=0)
            axes.annotate("", (x, y), centre, arrowprops=line, zorder=1, **style)
            axes.annotate(text, centre, color=_PLACEHOLDERS["ink"], **style)


def _free_box(x: float, y: float, width: float, frame: BboxBase, taken: list[Bbox]) -> Bbox | None:
    """The nearest place in the frame for a label that covers nothing, or None if it is full."""
    label = Bbox.from_bounds(x - width / 2, y - _LINE_HEIGHT / 2, width, _LINE_HEIGHT)
    boxes = (label.translated(*offset) for offset in _LABEL_OFFSETS)
    inside = (box for box in boxes if frame.contains(*box.p0) and frame.contains(*box.p1))
    return next((box for box in inside if not box.count_overlaps(taken)), None)


def _tick_label(value: float, _place: int) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{round(value, 12):zg}"


def _inline_svg(axes: Axes) -> Markup:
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
        for name, placeholder in _PLACEHOLDERS.items():
            style = style.replace(placeholder, f"var(--{name})")
        attributes["style"] = style
    element.attrib = attributes
