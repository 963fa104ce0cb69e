"""Graded decisions as rows, for training and for fixed tests. See docs/datasets.md."""

from showdown.datasets._recipe import Recipe
from showdown.datasets._row import Row

__all__ = ["Recipe", "Row"]
