"""Turns and flops: against another solver and a plain best response, and as saved files."""

import csv
import json
import logging
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest

import showdown
from endgame.plain_game import PlainGame
from showdown import InputError, endgame
from support.cli import showdown as command
from support.cli import showdown_json

# From b-inary/postflop-solver: the true value lies from value_low to value_high.
with (Path(__file__).parents[1] / "data" / "turns_and_flops.csv").open() as file:
    ROWS = list(csv.DictReader(file))
CHIPS = {"pot": 100, "stack": 250, "bets": ["50%"], "raises": [2]}
# Clubs and diamonds play alike in the first, so the solver deals only one of them.
TURN = {"board": "Ks7s2h4h", "first_range": "AA,QJs,65s:0.5", "second_range": "KQ,77,A5s"} | CHIPS
UNEVEN = TURN | {"first_range": "AcAd,QsJs,6c5c:0.5", "river_bets": [30, "100%"]}
FLOP = {"board": "Qh8h3h", "first_range": "AA,JTs", "second_range": "KQs,88", "pot": 100}
FLOP |= {"stack": 100, "bets": [], "turn_bets": [100], "river_bets": [100]}


def game_in(row):
    return {name: row[name] for name in ("board", "first_range", "second_range")} | {
        "pot": int(row["pot"]),
        "stack": int(row["stack"]),
        "bets": [size if "%" in size else int(size) for size in row["bets"].split()],
        "raises": [*map(float, row["raises"].split())],
    }


@pytest.fixture(scope="module")
def solution():
    return endgame.solve(**TURN)


@pytest.mark.parametrize("target", [0.05, pytest.param(0.001, marks=pytest.mark.slow)])
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["board"])
def test_the_tree_and_the_value_agree_with_another_solver(row, target):
    found = endgame.solve(**game_in(row), target=target)
    assert found.decision_nodes == int(row["decision_nodes"])
    low, high = found.value_bounds
    assert low <= found.first_value <= high <= low + 2 * target * found.pot
    assert low <= float(row["value_high"])
    assert high >= float(row["value_low"])


@pytest.mark.parametrize("game", [TURN, UNEVEN, FLOP], ids=["turn", "uneven suits", "flop"])
def test_a_plain_best_response_finds_the_reported_exploitability(game):
    found = endgame.solve(**game, target=0.01)
    plain = PlainGame(found)
    bounds = found.pot - plain.best_value(1), plain.best_value(0)
    assert found.value_bounds == pytest.approx(bounds, abs=1e-7)
    assert 0 < found.exploitability == pytest.approx((bounds[1] - bounds[0]) / 2, abs=1e-7)


def test_values_and_equities_after_a_card_that_the_solver_never_dealt(solution):
    plain, history = PlainGame(solution), ("check", "check", "9d", "check")
    turn, first = solution.turn(*history), solution.turn(*history[:3])
    came = dict(zip(first.hands, first.reach * first.strategy[:, 0], strict=True))
    deals = plain.deals * np.array([came.get(hand, 0) for hand in plain.hands[0]])[:, None]
    rows = [plain.hands[1].index(hand) for hand in turn.hands]
    met = deals.sum(axis=0)[rows]
    for column, chips in enumerate([0, 50]):
        sums = plain.walk(1, (*history, turn.actions[column]), [0, chips], deals, ("9d",))
        assert turn.values[:, column] == pytest.approx(sums[rows] / met, abs=1e-5)
    wins = deals * (1 - plain.share((*solution.board, "9d")))
    assert turn.equity == pytest.approx(wins.sum(axis=0)[rows] / met, abs=1e-6)
    ranges = TURN["first_range"], TURN["second_range"]
    assert solution.first_equity == pytest.approx(
        showdown.equity(ranges, TURN["board"]).equities[0]
    )


def test_the_best_response_to_a_strategy_that_tells_suits_apart(solution):
    def strategy(turn):
        bets_on_clubs = turn.player == 0 and turn.history and turn.history[-1] in ("9c", "Tc")
        return np.eye(2)[[1] * len(turn.hands)] if bets_on_clubs else turn.strategy

    response = solution.best_response(0, strategy)
    assert response.value == pytest.approx(PlainGame(solution, strategy).best_value(1))
    assert response.gain > 2 * solution.exploitability
    assert response.gain == pytest.approx(
        response.gain_without_adapting + sum(response.lines.values())
    )
    changed = [
        t for card in ("9c", "Tc") for t in solution.turns_after(card) if t.history[-1] == card
    ]
    by_history = solution.best_response(0, {turn.history: [0, 1] for turn in changed})
    assert by_history.value == pytest.approx(response.value)


def test_sizes_are_shares_of_the_pot_at_the_start_of_their_street(solution):
    assert solution.turn("bet_50", "call", "Qd").actions == ("check", "bet_100")
    assert solution.turn("bet_50", "raise_100", "call", "Qd").actions == ("check", "bet_150")
    assert solution.turn("bet_50", "raise_100", "call", "Qd", "bet_150").actions == ("fold", "call")
    own = endgame.solve(**UNEVEN | {"second_range": showdown.Range("KQ")}, target=1)
    assert own.turn("check", "check", "Qd").actions == ("check", "bet_30", "bet_100")


@pytest.mark.parametrize(
    ("history", "cause"),
    [
        (["check", "check"], "a card comes next"),
        (["check", "check", "Ks"], "Ks appears twice"),
        (["bet_60"], "are check, bet_50"),
        (["bet_50", "raise", "call", "Qd"], "no one acts"),
    ],
)
def test_a_history_that_is_not_in_the_tree_is_refused(solution, history, cause):
    with pytest.raises(InputError, match=cause):
        solution.turn(*history)


@pytest.mark.parametrize(
    ("changes", "save", "cause"),
    [
        ({"history": ["bet_50%"]}, "turn.zip", "are check, bet_50"),
        ({"history": ["check", "check", "Ks"]}, "turn.zip", "Ks"),
        ({"history": ["check", "check", "As"], "first_range": "AsAd"}, "turn.zip", "no hand"),
        ({}, "a file/turn.zip", "not a folder"),
    ],
)
def test_a_mistake_in_the_command_is_found_before_the_solve(changes, save, cause, monkeypatch):
    monkeypatch.delattr("showdown._core.solve_endgame")
    Path("a file").touch()
    arguments = "solve", "endgame", "-a", json.dumps(TURN | changes), "--save", save
    assert cause in command(*arguments, expect=2).stderr


@pytest.mark.parametrize("strategy", [[1, 0], {"check": [1, 0]}])
def test_a_strategy_of_another_kind_is_refused(solution, strategy):
    with pytest.raises(InputError, match="a function of a turn, or a dict"):
        solution.best_response(1, strategy)


def test_threads_and_cpu_paths_do_not_change_a_bit():
    for threads in (1, None):
        endgame.solve(**UNEVEN, threads=threads).save(f"{threads}.zip")
    arguments = "solve", "endgame", "-a", json.dumps(UNEVEN), "--save", "portable.zip"
    command(*arguments, env=os.environ | {"SHOWDOWN_PORTABLE": "1"})
    assert len({Path(f"{name}.zip").read_bytes() for name in (1, None, "portable")}) == 1


def test_a_tree_past_the_memory_limit_is_refused_and_a_large_one_announced(caplog):
    wide = "22+,A2+,K2+,Q2+,J2+"
    huge = {"board": "Ks7d2c", "first_range": wide, "second_range": wide, "pot": 100}
    huge |= {"stack": 3000, "bets": ["30%", "70%", "150%"], "raises": [3]}
    with pytest.raises(InputError, match=f"needs {endgame.memory_gb(**huge):.3g} GB .* is 8 GB"):
        endgame.solve(**huge)
    large = game_in(ROWS[-3])
    with pytest.raises(InputError, match="raise max_memory_gb"):
        endgame.solve(**large, max_memory_gb=0.05)
    with caplog.at_level(logging.INFO, "showdown"), pytest.raises(InputError, match="target"):
        endgame.solve(**large, target=0)
    assert "needs 0.098 GB" in caplog.text


def test_progress_is_told_the_exploitability_and_can_end_the_solve():
    def give_up(iterations, chips):
        raise StopIteration(iterations, chips)

    with pytest.raises(StopIteration) as told:
        endgame.solve(**game_in(ROWS[6]), target=1e-8, progress=give_up)
    assert told.value.args[0] >= 12
    assert 0 < told.value.args[1] < 100


def test_a_saved_solution_opens_as_it_was(solution):
    solution.save("turn.zip")
    opened, history = endgame.open_solution("turn.zip"), ["bet_50", "call", "9d"]
    assert (opened.value_bounds, opened.iterations) == (solution.value_bounds, solution.iterations)
    assert np.array_equal(opened.turn(*history).strategy, solution.turn(*history).strategy)
    data = showdown_json(
        "solve", "endgame", "-a", json.dumps({"saved": "turn.zip", "history": history})
    )
    assert (data["first_value"], data["turns"][0]["history"]) == (solution.first_value, history)


def test_a_stored_file_of_the_first_format_keeps_its_meaning():
    # Its floats are in the solver's order of boards and hands, so that order must never change.
    opened = endgame.open_solution(Path(__file__).parents[1] / "data/solutions/format-1.zip")
    assert (opened.first_value, opened.exploitability) == pytest.approx((6.0320727, 0.0704764))
    river = opened.turn("bet_50", "call", "9d")
    assert river.strategy_of("QsJs")["bet_100"] == pytest.approx(0.7374917)


def repacked(name, change):
    def damage(path):
        with zipfile.ZipFile(path) as archive:
            members = {each: archive.read(each) for each in archive.namelist()}
        with zipfile.ZipFile(path, "w") as archive:
            for each, data in members.items():
                archive.writestr(each, change(data) if each == name else data)

    return damage


def rewritten(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (Path.unlink, "No such file"),
        (rewritten(lambda data: b"board,pot\n"), "not a saved solution"),
        (rewritten(lambda data: data[: len(data) // 2]), "only the start of one"),
        (rewritten(lambda data: data[:5000] + b"damage" + data[5006:]), "damaged: Bad CRC"),
        (repacked("solution.json", lambda data: b'{"format": "other"}'), "another program's"),
        (
            repacked("solution.json", lambda d: d.replace(b'"version": 1', b'"version": 2')),
            "format 2",
        ),
        (repacked("solution.json", lambda data: data.replace(b"AA,", b"")), "do not fit"),
        (repacked("first.f32", lambda data: b"\xff" * len(data)), "do not fit"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(solution, damage, cause):
    solution.save("turn.zip")
    damage(Path("turn.zip"))
    with pytest.raises(InputError, match=f"cannot open turn.zip: .*{cause}"):
        endgame.open_solution("turn.zip")
