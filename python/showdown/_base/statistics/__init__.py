"""Means and their intervals, for scoring and for a game's own figures."""

from showdown._base.statistics.estimates import (
    accuracy,
    estimate_exploitability,
    estimate_gap,
    estimate_loss,
    estimate_scores,
    exam_growth_needed,
    has_exploitability,
    is_keyed,
    only_part,
    part_loss,
    sample_weights,
)
from showdown._base.statistics.interval import (
    Z_95,
    Estimate,
    by_stratum,
    estimate,
    estimate_ratio,
    interval_text,
    stratified_mean,
)
from showdown._base.statistics.scores import Grade, Score
from showdown._base.statistics.weighted import gamma_interval, paired_interval
