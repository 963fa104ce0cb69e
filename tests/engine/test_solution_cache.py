"""A new ruleset is solved once, and a cache that is damaged or read-only costs only time."""

import pytest

from showdown import holdem
from showdown.holdem import _solver

RULES = {"blind_paytable": {"royal_flush": "200:1"}}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOWDOWN_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def solve_anew(cache, monkeypatch):
    """Solves as a new process would, and gives the value and the progress reported."""

    def solve(rules):
        monkeypatch.setattr(_solver, "_solved", {})
        steps = []
        return round(holdem.solve(rules, progress=lambda *step: steps.append(step)).ev, 6), steps

    return solve


def test_the_default_needs_no_solve(solve_anew, cache):
    assert solve_anew({"ante": 50, "hands_per_session": 3}) == (-0.02185, [])
    assert not cache.exists()


def test_another_ruleset_is_solved_with_progress_and_then_read_back(solve_anew):
    value, steps = solve_anew(RULES)
    assert value == -0.031084
    assert steps == sorted(set(steps))
    assert (steps[0], steps[-1]) == ((0, 91), (91, 91))
    assert solve_anew(RULES | {"ante": 2}) == (value, [])


@pytest.mark.parametrize("damage", [lambda text: text[:500], lambda text: text.replace("7", "8")])
def test_a_damaged_solution_is_solved_again(solve_anew, cache, damage):
    solve_anew(RULES)
    (path,) = cache.iterdir()
    whole = path.read_text()
    path.write_text(damage(whole))
    assert solve_anew(RULES)[0] == -0.031084
    assert path.read_text() == whole


def test_a_cache_that_cannot_be_written_is_done_without(solve_anew, cache):
    cache.write_text("a file, not a folder")
    assert solve_anew(RULES)[0] == -0.031084
