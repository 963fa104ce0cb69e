"""Intervals where questions come in groups, on simulated players whose truth is known."""

import numpy as np
import pytest

from showdown._base.statistics import estimate_ratio, gamma_interval, paired_interval

TABLES, EACH, SEEDS = 120, 5, 400
GROUPS = [str(table) for table in range(TABLES) for _ in range(EACH)]
STAKES = np.ones(TABLES * EACH)


def wrong_at_whole_tables(share, random):
    return np.repeat(random.random(TABLES) < share, EACH).astype(float)


def covers(intervals, truth):
    return np.mean([each.low <= truth <= each.high for each in intervals])


@pytest.mark.parametrize("share", [0.02, 0.3])
def test_a_player_who_errs_at_whole_tables_is_covered_only_by_the_group(share):
    runs = [wrong_at_whole_tables(share, np.random.default_rng(seed)) for seed in range(SEEDS)]
    assert covers([gamma_interval(losses, STAKES, GROUPS) for losses in runs], share) >= 0.95
    assert covers([gamma_interval(losses, STAKES) for losses in runs], share) < 0.85


def test_such_a_player_is_not_told_from_a_steady_one_who_loses_as_much():
    randoms = map(np.random.default_rng, range(SEEDS))
    gaps = [wrong_at_whole_tables(0.02, r) - 0.04 * r.random(TABLES * EACH) for r in randoms]
    assert covers([paired_interval(each, STAKES, GROUPS) for each in gaps], 0) >= 0.95


def test_a_mean_over_unequal_groups_is_covered():
    def run(random):
        groups = random.integers(30, size=200)
        values = random.normal(0, 0.05, 30)[groups] + random.normal(0, 0.02, 200)
        found = estimate_ratio(values, np.ones(200), groups, 0.5)
        assert found.mean == pytest.approx(values.mean())
        return found

    assert 0.95 <= covers(map(run, map(np.random.default_rng, range(SEEDS))), 0) < 1
