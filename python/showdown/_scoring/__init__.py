"""Intervals, summaries, comparisons and ranks. It takes records and samples, and reads no file."""

from showdown._scoring.benchmark import (
    BenchmarkResult,
    ModelScore,
    Sitting,
    as_score,
    benchmark_result,
    benchmark_score,
    part_scores,
    relative_loss,
    rescaled,
)
from showdown._scoring.breakdown import GENERAL_MISTAKE_KINDS, Verdict
from showdown._scoring.comparison import Comparison, Metric, compare_runs
from showdown._scoring.conditions import SuiteResult, suite_result
from showdown._scoring.leaderboard import Entry, Gap, Leaderboard, Standings, standings
from showdown._scoring.notes import EXAM_NOTE, SET_UP_FAULTS, stated_conditions, stated_notes
from showdown._scoring.scoreboard import RunFacts, Scoreboard, random_loss
from showdown._scoring.summarizing import break_down, summarize
from showdown._scoring.summary import (
    FALLBACKS,
    Beliefs,
    Label,
    Mistake,
    PlayerSummary,
    Summary,
    counted_as,
)
from showdown._scoring.tally import HANDED_OVER
