"""Graded decisions as rows, for training and for fixed tests. See docs/datasets.md."""

from showdown._rows import Row
from showdown.datasets._recipe import Recipe

__all__ = ["Recipe", "Row"]
