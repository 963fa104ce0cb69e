import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import showdown
from showdown._base.statistics import estimate
from support.cli import logged


@pytest.mark.parametrize(("size", "ones"), [(30, 0), (30, 3), (100, 9), (300, 0), (1000, 80)])
def test_on_zeros_and_ones_it_is_close_to_clopper_pearson(size, ones):
    exact = stats.binomtest(ones, size).proportion_ci(method="exact")
    found = estimate([(np.arange(size) < ones).astype(float)], surprise=1, floor=0)
    assert found.high == pytest.approx(exact.high, rel=0.02)
    assert found.low == pytest.approx(exact.low, abs=0.02 * exact.high)


def test_on_a_large_normal_sample_it_is_close_to_students():
    values = np.random.default_rng(0).normal(2, 3, 20_000)
    exact = stats.ttest_1samp(values, 0).confidence_interval()
    found = estimate([values], surprise=1)
    assert (found.low, found.high) == pytest.approx(exact, abs=0.02 * (exact.high - exact.low))


def test_the_closed_form_agrees_with_a_sampled_bayesian_bootstrap():
    random = np.random.default_rng(1)
    losses = random.exponential(1, 200) * (random.random(200) < 0.2)
    with_imagined = np.append(losses, 3 * losses.max() - 2 * np.quantile(losses, 0.95))
    sampled = random.dirichlet(np.ones(201), 40_000) @ with_imagined
    assert estimate([losses], 5, 0).high == pytest.approx(np.quantile(sampled, 0.975), rel=0.01)


def test_it_covers_rare_losses_where_the_normal_interval_does_not():
    runs = 2.0 * (np.random.default_rng(2).random((500, 100)) < 0.01)
    ours = [estimate([losses], 5, 0) for losses in runs]
    margins = 1.96 * runs.std(axis=1, ddof=1) / 10
    assert np.mean([found.low <= 0.02 <= found.high for found in ours]) > 0.95
    assert np.mean(abs(runs.mean(axis=1) - 0.02) <= margins) < 0.7


def test_strata_weigh_the_same_and_the_gap_between_them_is_no_noise():
    found = estimate([np.zeros(900), np.full(100, 100.0)], surprise=1)
    assert found.mean == 50
    assert found.high - found.low < 0.1


@given(st.lists(st.lists(st.floats(0, 500), min_size=1, max_size=20), min_size=1, max_size=4))
def test_it_holds_its_mean_and_never_has_zero_width(groups):
    found = estimate([np.array(group) for group in groups], surprise=5, floor=0)
    assert 0 <= found.low <= found.mean < found.high


@pytest.mark.parametrize("hands", [1, 300])
def test_a_run_with_no_mistake_still_has_an_interval(hands):
    ruleset = {"hands_per_session": hands}
    summary = showdown.run("holdem", "bot:optimal", episodes=1, ruleset=ruleset)
    assert summary.ev.low < summary.ev.mean <= summary.ev.high
    assert summary.realized.low < summary.realized.high


def test_the_decisions_of_a_hand_are_one_sample():
    summary = showdown.run("holdem", "bot:passive", episodes=2)
    by_hand = np.zeros((2, 30))
    for record in logged(summary.folder):
        by_hand[record["episode"], record["sample"]] += record["loss"]
    expected = estimate([by_hand.ravel()], surprise=5, floor=0)
    assert (summary.decisions, summary.samples) == (180, 60)
    assert summary.ev_loss.model_dump() == pytest.approx(expected.model_dump())
