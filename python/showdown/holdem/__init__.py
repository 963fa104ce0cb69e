"""Showdown Hold'em: the ruleset and the exact value of every decision."""

from showdown.holdem._batches import ChipSumsBatch, Grades, chip_sums_batch, ev_batch, grade_batch
from showdown.holdem._outcomes import Outcomes, outcomes, outcomes_batch
from showdown.holdem._policy import PolicyValue, policy_value
from showdown.holdem._queries import ChipSums, chip_sums, deal_batch, ev
from showdown.holdem._ruleset import Ruleset
from showdown.holdem._solver import Solution, solve

__all__ = [
    "ChipSums",
    "ChipSumsBatch",
    "Grades",
    "Outcomes",
    "PolicyValue",
    "Ruleset",
    "Solution",
    "chip_sums",
    "chip_sums_batch",
    "deal_batch",
    "ev",
    "ev_batch",
    "grade_batch",
    "outcomes",
    "outcomes_batch",
    "policy_value",
    "solve",
]
