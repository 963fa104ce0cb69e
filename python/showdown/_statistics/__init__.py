"""Means and their intervals, for scoring and for a game's own figures."""

from showdown._statistics.estimates import (
    estimate_gap,
    estimate_loss,
    estimate_scores,
    is_keyed,
    sample_weights,
)
from showdown._statistics.interval import Z_95, Estimate, by_stratum, estimate, stratified_mean
from showdown._statistics.weighted import gamma_interval, paired_interval

__all__ = [
    "Z_95",
    "Estimate",
    "by_stratum",
    "estimate",
    "estimate_gap",
    "estimate_loss",
    "estimate_scores",
    "gamma_interval",
    "is_keyed",
    "paired_interval",
    "sample_weights",
    "stratified_mean",
]
