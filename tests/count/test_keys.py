"""The value of a bet, the equilibrium rate and the grid, against outside truth."""

import csv
import itertools
import math
import os
from fractions import Fraction
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import showdown
from showdown import count, games
from support.cli import showdown as command
from support.cli import showdown_json
from support.count import PlainCount, play_shoe
from support.pages import ROOT

GRID = ROOT / "tests" / "data" / "count_grid.csv"

chances = st.floats(0, 1)
stakes = st.fixed_dictionaries(
    {
        "seats": st.integers(2, 9),
        "pot": st.sampled_from([0.3, 1, 2.5, 6, 20]),
        "loss": st.sampled_from([0, 0.1, 1, 2, 7]),
    }
)


def test_the_solo_value_is_the_pot_or_the_loss():
    assert [count.solo_value(p) for p in (0, 0.25, 0.5, 1)] == [-2, 0, 2, 6]
    assert count.solo_value(Fraction(1, 5), pot=10, loss=1) == pytest.approx(1.2)


@given(chances, chances, stakes)
def test_the_crowded_value_is_the_mean_over_the_number_of_other_bettors(p, q, stakes):
    others = stakes["seats"] - 1
    share = sum(
        math.comb(others, m) * q**m * (1 - q) ** (others - m) / (m + 1) for m in range(others + 1)
    )
    expected = p * stakes["pot"] * share - (1 - p) * stakes["loss"]
    assert count.crowded_value(p, q, **stakes) == pytest.approx(expected, abs=1e-12)


def test_the_equilibrium_rate_at_the_defaults():
    assert [count.equilibrium_rate(p) for p in (0, 1 / 4, 2 / 3, 1)] == [0, 0, 1, 1]
    assert count.equilibrium_rate(1 / 2) == pytest.approx(0.4913, abs=5e-5)
    assert count.equilibrium_rate(0.2501) > 0
    assert count.equilibrium_rate(0.6666) < 1


@given(chances, stakes)
def test_no_seat_gains_by_leaving_the_equilibrium_rate(p, stakes):
    rate = count.equilibrium_rate(p, **stakes)
    value = count.crowded_value(p, rate, **stakes)
    assert 0 <= rate <= 1
    assert rate * value == pytest.approx(max(value, 0), abs=1e-9)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: count.solo_value(1.5), "p must be a number from 0 to 1"),
        (lambda: count.equilibrium_rate(math.nan), "p must be a number from 0 to 1"),
        (lambda: count.crowded_value(0.5, "half"), "q must be a number from 0 to 1"),
        (lambda: count.crowded_value(0.5, 0.5, seats=1), "seats: .* greater than or equal to 2"),
        (lambda: count.solve(winners=10**9), "520 cards at most"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises(showdown.InputError, match=cause):
        call()


def test_the_command_gives_the_grid_of_an_independent_solver():
    with GRID.open() as file:
        key = {row.pop("rule"): row for row in csv.DictReader(file)}
    grid = showdown_json("solve", "count")["grid"]
    assert list(grid) == list(key)
    for rule, row in key.items():
        assert grid[rule] == pytest.approx({t: float(v) for t, v in row.items()}, abs=1e-9)
    assert count.solve() == grid


def test_the_manual_shows_this_grid():
    page = (ROOT / "docs" / "count.md").read_text("utf-8")
    for rule, row in count.solve().items():
        assert f"| {rule} | {' | '.join(f'{take:.2f}' for take in row.values())} |" in page


def test_the_grid_is_printed_in_colour():
    in_colour = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""}
    lines = command("solve", "count", env=in_colour).stdout.splitlines()
    [best_reply] = [line for line in lines if line.startswith("best_reply")]
    [always] = [line for line in lines if line.startswith("always")]
    assert "39.97" in best_reply
    assert "32m" in best_reply
    assert "31m" not in best_reply
    assert "31m" in always


@settings(max_examples=25)
@given(stakes, st.integers(0, 4), st.integers(1, 4), st.data())
def test_any_grid_equals_a_plain_recursion(stakes, winners, losers, data):
    shoe = stakes | {"winners": winners, "losers": losers}
    size = stakes["seats"] - 1
    mixed = data.draw(
        st.lists(st.sampled_from([*count.RULES, "random"]), min_size=size, max_size=size)
    )
    tables = {rule: [rule] * size for rule in count.RULES} | {"mixed": mixed}
    plain = PlainCount(**shoe)
    for rule, row in games.make("count", shoe | {"table": mixed}).solve().data["grid"].items():
        expected = {name: plain.take(rule, others) for name, others in tables.items()}
        assert row == pytest.approx(expected, abs=1e-9)


def test_a_boundary_is_decided_in_exact_arithmetic():
    # In floats the solo value at p = 2/5 comes out positive, and counters would bet and lose.
    assert 0.4 * 0.9 - (1 - 0.4) * 0.6 > 0
    shoe = {"winners": 2, "losers": 3, "pot": 0.9, "loss": 0.6}
    expected = PlainCount(**shoe).take("counter", ["counter"] * 5)
    assert count.solve(**shoe)["counter"]["counter"] == pytest.approx(expected, abs=1e-12)
    dealt = games.make("count", shoe | {"table": "counter"}).episode()
    assert not any(play_shoe(dealt, lambda _: "pass").rounds[0].bets)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"seats": 3, "winners": 3, "losers": 6, "pot": 5, "loss": 1.5},
        {"seats": 9, "winners": 6, "losers": 3, "pot": 4, "loss": 3},
    ],
    ids=str,
)
def test_simulated_play_agrees_with_the_grid_within_its_error(options):
    grid, shoes, errors = count.solve(**options), 100, []
    for seed, (rule, table) in enumerate(itertools.product(grid, count.RULES)):
        game = games.make("count", options | {"table": table})
        bot = game.bots["optimal" if rule == "best_reply" else rule]
        takes = []
        for shoe in (game.episode(seed, index) for index in range(shoes)):
            while not shoe.done:
                [decision] = shoe.open_decisions()
                shoe.act(decision.id, bot(games.Turn(seed, shoe, decision))["action"])
            takes.append(shoe.winnings()[0])
        gap, error = fmean(takes) - grid[rule][table], stdev(takes) / math.sqrt(shoes)
        if error > 1e-9:
            errors.append(gap / error)
        else:
            assert gap == pytest.approx(0, abs=0.05), (rule, table)
    assert max(map(abs, errors)) < 4
    assert 0.4 < fmean(error**2 for error in errors) < 1.8
