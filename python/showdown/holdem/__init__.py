"""Showdown Hold'em: the ruleset and the exact value of every decision."""

from showdown.holdem._queries import (
    ChipSums,
    ChipSumsBatch,
    chip_sums,
    chip_sums_batch,
    deal_batch,
    ev,
    ev_batch,
)
from showdown.holdem._ruleset import Ruleset
from showdown.holdem._solver import Solution, solve

__all__ = [
    "ChipSums",
    "ChipSumsBatch",
    "Ruleset",
    "Solution",
    "chip_sums",
    "chip_sums_batch",
    "deal_batch",
    "ev",
    "ev_batch",
    "solve",
]
