"""A new ruleset is solved once, and a cache that is damaged or read-only costs only time."""

import os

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


@pytest.mark.parametrize("damage", [lambda data: data[:500], lambda data: data.replace(b"7", b"8")])
def test_a_damaged_solution_is_solved_again(solve_anew, cache, damage):
    solve_anew(RULES)
    (path,) = cache.iterdir()
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert solve_anew(RULES)[0] == -0.031084
    assert path.read_bytes() == whole


def test_another_games_file_under_this_name_is_not_used(solve_anew, cache):
    first, second = ({"removed_ranks": [*"2345678", rank]} for rank in "9A")
    second["raise_multiples_of_ante"] = {"preflop": [2]}
    value = solve_anew(first)[0]
    (own,) = cache.iterdir()
    assert solve_anew(second)[0] != value
    (other,) = set(cache.iterdir()) - {own}
    other.replace(own)
    assert solve_anew(first)[0] == value


def test_a_cache_that_cannot_be_written_is_done_without(solve_anew, cache):
    cache.write_text("a file, not a folder")
    assert solve_anew(RULES)[0] == -0.031084


def test_the_solutions_used_longest_ago_make_room(solve_anew, cache, monkeypatch):
    first, second, third = ({"removed_ranks": [*"2345678", rank]} for rank in "9TJ")
    solve_anew(first)
    solve_anew(second)
    sizes = [path.stat().st_size for path in cache.iterdir()]
    (cache / "holdem-notes.txt").write_bytes(bytes(10_000))
    for path in cache.iterdir():
        os.utime(path, (0, 0))
    monkeypatch.setattr(_solver._CACHE, "max_bytes", 1.25 * sum(sizes))
    was_solved = [bool(solve_anew(rules)[1]) for rules in (first, third, first, third, second)]
    assert was_solved == [False, True, False, False, True]
    assert len(list(cache.glob("*.zlib"))) == 2
    assert (cache / "holdem-notes.txt").exists()
