"""Showdown Hold'em: the ruleset and the exact value of every decision."""

from typing import TYPE_CHECKING

from showdown._lazy import lazy_names

if TYPE_CHECKING:
    from showdown.holdem._batches import (
        ChipSumsBatch,
        Grades,
        chip_sums_batch,
        ev_batch,
        grade_batch,
    )
    from showdown.holdem._outcomes import Outcomes, outcomes, outcomes_batch
    from showdown.holdem._policy import PolicyValue, policy_value
    from showdown.holdem._queries import ChipSums, chip_sums, deal_batch, ev
    from showdown.holdem._ruleset import Ruleset
    from showdown.holdem._solver import Solution, solve
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "_batches": ["ChipSumsBatch", "Grades", "chip_sums_batch", "ev_batch", "grade_batch"],
            "_outcomes": ["Outcomes", "outcomes", "outcomes_batch"],
            "_policy": ["PolicyValue", "policy_value"],
            "_queries": ["ChipSums", "chip_sums", "deal_batch", "ev"],
            "_ruleset": ["Ruleset"],
            "_solver": ["Solution", "solve"],
        },
    )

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
