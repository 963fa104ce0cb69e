"""Means and their intervals, for scoring and for a game's own figures."""

from showdown._statistics.estimates import estimate_scores, is_keyed, sample_weights
from showdown._statistics.interval import Z_95, Estimate, by_stratum, estimate, stratified_mean

__all__ = [
    "Z_95",
    "Estimate",
    "by_stratum",
    "estimate",
    "estimate_scores",
    "is_keyed",
    "sample_weights",
    "stratified_mean",
]
