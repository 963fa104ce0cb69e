"""Graded decisions as rows, for training and for fixed tests. See docs/datasets.md."""

from showdown._play.rows import Row
from showdown.datasets._recipe import Recipe
from showdown.datasets._summary import ExportSummary

__all__ = ["ExportSummary", "Recipe", "Row"]
