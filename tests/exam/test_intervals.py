"""The exam's intervals, against exact limits and against players whose truth is known."""

import numpy as np
import pytest

from showdown._base.statistics import gamma_interval, paired_interval
from showdown._base.statistics.weighted import growth_needed


@pytest.mark.parametrize(
    ("events", "low", "high"),
    [(0, 0, 3.689), (1, 0.0253, 5.572), (5, 1.623, 11.668), (20, 12.217, 30.888)],
)
def test_with_equal_weights_it_gives_the_exact_poisson_limits(events, low, high):
    found = gamma_interval([600.0] * events + [0.0] * (600 - events), stakes=600.0)
    assert (found.mean, found.low, found.high) == pytest.approx((events, low, high), abs=0.025)


@pytest.mark.parametrize("rate", [0.001, 0.004, 0.02, 0.5])
def test_a_blunderer_is_covered(rate):
    random, held = np.random.default_rng(0), 0
    for _ in range(500):
        found = gamma_interval(2 * random.random(600) * (random.random(600) < rate), stakes=2)
        held += found.low <= rate <= found.high
    assert held >= 475


def test_rare_blunders_are_not_called_better_than_steady_errors_that_cost_as_much():
    random, calls = np.random.default_rng(0), 0
    for _ in range(500):
        rare, steady = 2 * (random.random(600) < 0.002), 0.04 * (random.random(600) < 0.1)
        calls += paired_interval(rare - steady, stakes=2).excludes_zero
    assert calls <= 25


def test_a_clear_gap_is_found():
    assert paired_interval([0.1] * 100 + [0.0] * 500, stakes=2).low > 0


def test_the_questions_that_a_gap_is_said_to_need_do_settle_it():
    random = np.random.default_rng(0)
    needed = round(600 * growth_needed([0.1] * 30 + [0.0] * 570, stakes=2, groups=()))
    gaps = (0.1 * (random.random(needed) < 0.05) for _ in range(200))
    assert 0.7 <= np.mean([paired_interval(each, stakes=2).excludes_zero for each in gaps]) <= 0.95
