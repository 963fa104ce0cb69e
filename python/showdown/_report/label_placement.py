"""Places the labels of a chart's points so that none covers another, or a point, or its bar."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

# In points, for the larger type that a phone gets.
_CHARACTER_WIDTH = 10.5
_LINE_HEIGHT = 18.0
_MARKER_SIZE = 9.0


class Box(NamedTuple):
    """A rectangle, by its centre."""

    x: float
    y: float
    width: float
    height: float

    def overlaps(self, other: Box) -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
        )

    def holds(self, other: Box) -> bool:
        return (
            2 * abs(self.x - other.x) <= self.width - other.width
            and 2 * abs(self.y - other.y) <= self.height - other.height
        )


class Point(NamedTuple):
    """A labelled point, with an upright bar from `low` to `high`."""

    text: str
    x: float
    y: float
    low: float
    high: float


def place_labels(points: Sequence[Point], frame: Box) -> list[Box | None]:
    """For each point in turn, the nearest free box in the frame, or None if it is full."""
    taken = [
        Box(p.x, (p.low + p.high) / 2, _MARKER_SIZE, p.high - p.low + _MARKER_SIZE) for p in points
    ]
    step = _LINE_HEIGHT / 3
    reach = range(-round(frame.height / step), round(frame.height / step) + 1)
    # A crowd's labels stack up beside it, so that their lines do not run through each other.
    # At equal distance, a label goes to the right.
    offsets = sorted(product(reach, reach), key=lambda at: (math.hypot(4 * at[0], at[1]), -at[0]))
    placed: list[Box | None] = []
    for text, x, y, _, _ in points:
        width = _CHARACTER_WIDTH * len(text)
        boxes = (Box(x + step * dx, y + step * dy, width, _LINE_HEIGHT) for dx, dy in offsets)
        free = (box for box in boxes if frame.holds(box) and not any(map(box.overlaps, taken)))
        placed.append(box := next(free, None))
        if box:
            taken.append(box)
    return placed
