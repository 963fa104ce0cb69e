"""The engine against an independent enumerator's keys, and against published figures."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from showdown import _core, holdem, parse_cards
from showdown.holdem._solver import DEFAULT_TABLE, solve_table

DATA = Path(__file__).parents[1] / "data"
SPOTS, STARTING_HANDS = (
    list(csv.DictReader((DATA / name).read_text().splitlines()))
    for name in ("holdem_spots.csv", "holdem_preflop.csv")
)
PREFLOP_ACTIONS = ("raise_4x", "raise_3x", "check")


def chips(row):
    return [int(row["raise_chips"]), int(row["decline_chips"])]


def preflop_chips(row):
    return [int(row[f"{action}_chips"]) for action in PREFLOP_ACTIONS]


def hole_of(hand):
    return f"{hand[0]}h{hand[1]}{'h' if hand.endswith('s') else 'd'}"


def street_rows(board_cards):
    rows = [row for row in SPOTS if len(row["board"]) == 2 * board_cards]
    holes, boards = ([parse_cards(row[key]) for row in rows] for key in ("hole", "board"))
    return rows, np.array(holes), np.array(boards)


@pytest.mark.parametrize("portable", ["0", "1"])
def test_each_cpu_path_gives_every_key_to_the_integer(run_python, portable):
    code = """
        import csv, json, sys
        from showdown import _core, holdem, parse_cards
        from showdown.holdem._solver import solve_table

        spots = [(row["hole"], row["board"]) for row in csv.DictReader(open(sys.argv[1]))]
        batches = {}
        for size in (6, 10):
            cards = [list(map(parse_cards, spot)) for spot in spots if len(spot[1]) == size]
            batches[size // 2] = holdem.chip_sums_batch(*zip(*cards)).chips.tolist()
        singles = [holdem.chip_sums(*spot) for spot in spots]
        names = [name for name, _ in _core.STARTING_HANDS]
        solved = dict(zip(names, (5 * solve_table(holdem.Ruleset())[:, :3]).tolist()))
        singles = [[sums.deals, *sums.chips.values()] for sums in singles]
        print(json.dumps([_core.cpu_path(), singles, batches, solved]))
    """
    output = run_python(code, DATA / "holdem_spots.csv", SHOWDOWN_PORTABLE=portable)
    path, singles, batches, solved = json.loads(output)
    assert path == "portable" or portable == "0"
    assert singles == [[int(row["deals"]), *chips(row)] for row in SPOTS]
    assert batches == {str(size): list(map(chips, street_rows(size)[0])) for size in (3, 5)}
    assert solved == {row["hand"]: preflop_chips(row) for row in STARTING_HANDS}
    assert (len(singles), len(solved)) == (2008, 169)


def test_preflop_queries_give_the_keys():
    holes = [hole_of(row["hand"]) for row in STARTING_HANDS]
    batch = holdem.chip_sums_batch([parse_cards(hole) for hole in holes])
    assert batch.chips.tolist() == list(map(preflop_chips, STARTING_HANDS))
    assert batch.actions == PREFLOP_ACTIONS
    for hole, row in zip(holes, STARTING_HANDS, strict=True):
        expected = dict(zip(PREFLOP_ACTIONS, preflop_chips(row), strict=True))
        assert holdem.chip_sums(hole) == holdem.ChipSums(expected, int(row["deals"]))
    assert dict(_core.STARTING_HANDS) == {row["hand"]: int(row["combos"]) for row in STARTING_HANDS}


@pytest.mark.parametrize("board_cards", [3, 5])
def test_values_and_grades_follow_from_the_keys(board_cards):
    rows, holes, boards = street_rows(board_cards)
    keys, staked = np.array([chips(row) for row in rows]), 10 * int(rows[0]["deals"])
    assert np.array_equal(holdem.ev_batch(holes, boards), keys / staked)
    assert list(holdem.ev(rows[0]["hole"], rows[0]["board"]).values()) == list(keys[0] / staked)
    grades, best = holdem.grade_batch(holes, boards), keys.max(axis=1, keepdims=True)
    assert np.array_equal(grades.best, keys == best)
    assert np.array_equal(grades.loss, (best - keys) / staked)


def test_an_exact_tie_has_two_best_actions():
    grades = holdem.grade_batch([parse_cards("4h2d")], [parse_cards("Js8h6s2sKs")])
    assert grades.actions == ("raise_1x", "fold")
    assert grades.best.tolist() == [[True, True]]
    assert grades.loss.tolist() == [[0, 0]]


def test_the_shipped_table_is_what_the_solver_writes():
    rows = zip(dict(_core.STARTING_HANDS), solve_table(holdem.Ruleset()).tolist(), strict=True)
    assert DEFAULT_TABLE.read_text() == json.dumps(dict(rows)).replace("], ", "],\n") + "\n"


def game_value(choose):
    solution = holdem.solve()
    total = sum(count * choose(solution.chips[hand]) for hand, count in _core.STARTING_HANDS)
    return Fraction(total, 1326 * solution.deals * 10)


def test_the_value_of_best_play():
    value = game_value(lambda sums: max(sums.values()))
    assert value == Fraction(-607_723_787_676, 27_813_810_024_000)
    assert holdem.solve().ev == float(value)
    assert f"{holdem.solve().ev:.12f}" == "-0.021849713763"


def test_the_values_of_other_ways_to_play_and_other_rules():
    assert f"{float(game_value(lambda sums: sums['raise_4x'])):.6f}" == "-0.407047"
    assert f"{float(game_value(lambda sums: sums['check'])):.6f}" == "-0.154968"
    assert f"{holdem.solve({'raise_multiples_of_ante': {'preflop': [3]}}).ev:.6f}" == "-0.096655"
    assert f"{holdem.solve({'blind_paytable': {'royal_flush': '200:1'}}).ev:.6f}" == "-0.031084"


def test_the_range_that_the_ruleset_states_is_the_solved_one():
    ranks = "23456789TJQKA"
    stated = {rank * 2 for rank in ranks[1:]}
    for high, lowest_suited, lowest_offsuit in ("A22", "K25", "Q68", "J8T"):
        for lowest, suffix in ((lowest_suited, "s"), (lowest_offsuit, "o")):
            stated |= {
                high + low + suffix for low in ranks[ranks.index(lowest) : ranks.index(high)]
            }
    best = {hand: max(values, key=values.get) for hand, values in holdem.solve().hands.items()}
    assert {hand for hand, action in best.items() if action != "check"} == stated
    assert set(best.values()) == {"raise_4x", "check"}
    hint = holdem.Ruleset().to_dict()["reference"]["preflop"]
    assert "33+, any ace, K2s+, K5o+, Q6s+, Q8o+, J8s+, JTo" in hint
