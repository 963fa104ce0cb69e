"""Means and their intervals, for scoring and for a game's own figures."""

from showdown._statistics.estimates import (
    accuracy,
    estimate_exploitability,
    estimate_gap,
    estimate_scores,
    exam_growth_needed,
    has_exploitability,
    is_keyed,
    only_part,
    part_loss,
    sample_weights,
)
from showdown._statistics.interval import (
    Z_95,
    Estimate,
    by_stratum,
    estimate,
    interval_text,
    stratified_mean,
)
from showdown._statistics.weighted import gamma_interval, paired_interval

__all__ = [
    "Z_95",
    "Estimate",
    "accuracy",
    "by_stratum",
    "estimate",
    "estimate_exploitability",
    "estimate_gap",
    "estimate_scores",
    "exam_growth_needed",
    "gamma_interval",
    "has_exploitability",
    "interval_text",
    "is_keyed",
    "only_part",
    "paired_interval",
    "part_loss",
    "sample_weights",
    "stratified_mean",
]
