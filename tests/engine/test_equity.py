"""Ranges and equity from Python. The Rust tests hold exact equity against a plain enumerator."""

import copy
import csv
import pickle
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from showdown import InputError, Range, card_names, endgame, equity, equity_batch, holdem

with Path(__file__).parents[1].joinpath("data", "equity.csv").open() as file:
    KEY = list(csv.DictReader(file))
CARDS = holdem.deal_batch(5, 3000)


@pytest.mark.parametrize("row", KEY, ids=lambda row: f"{row['ranges'][:20]} {row['board']}")
def test_equities_agree_with_independent_programs(row):
    players = row["ranges"].split("|")
    expected = pytest.approx(list(map(float, row["equities"].split("|"))), abs=1e-9)
    found = equity(players, row["board"], row["dead"])
    assert (list(found.equities), found.standard_error, found.samples) == (expected, 0, 0)
    assert equity_batch(players, row["board"], dead=row["dead"])[0].tolist() == expected


def test_wins_and_ties_against_a_random_hand_are_those_of_the_holdem_engine():
    for row in CARDS[:20]:
        for board in (row[:0], row[4:7], row[4:]):
            counts, found = holdem.outcomes(row[:2], board), equity([row[:2], "random"], board)
            chances = counts.wins / counts.deals, counts.ties / counts.deals
            assert (found.wins[0], found.ties[0]) == pytest.approx(chances, abs=1e-12)


def test_each_hand_of_a_range_has_the_equity_that_it_has_alone():
    found = equity(["AK,QQ:0.5,KhKd", "JJ+,AQs:0.3"], "Kh9d2h", by_hand=True)
    shares, frequencies = found.hand_equities[0], found.hand_frequencies[0]
    assert len(shares) == 12 + 6
    for hand, share in shares.items():
        assert share == pytest.approx(equity([hand, "JJ+,AQs:0.3"], "Kh9d2h").equities[0])
    assert sum(shares[h] * frequencies[h] for h in shares) == pytest.approx(found.equities[0])


def test_a_range_gives_its_hands_and_reads_back():
    strong = Range("aa, KK, QQ, AKs:0.5, 7h6h:0.333")
    assert str(strong) == "QQ+,AKs:0.5,7h6h:0.333"
    weights = dict(zip(strong.hands, strong.weights, strict=True))
    assert (len(strong), weights["QdQc"], weights["AhKh"], weights["7h6h"]) == (23, 1, 0.5, 0.333)
    for same in (Range(str(strong)), pickle.loads(pickle.dumps(strong)), copy.deepcopy(strong)):
        assert (same, hash(same), same.hands) == (strong, hash(strong), strong.hands)
    assert strong != Range("QQ+")
    assert Range("king of clubs, A♥") == Range("AhKc")
    assert len(Range("random")) == 1326


def test_the_solver_takes_a_range():
    game = {"board": "2c2d2h7s8s", "second_range": Range("KK"), "pot": 100, "stack": 100}
    solution = endgame.solve(**game, first_range=Range("AA,33"), bets=[100])
    assert solution.first_value == pytest.approx(75, abs=0.01)


SAMPLED = [
    (["AhKh", "QQ-TT,AQs:0.4", "T9s,55"], ""),
    (["TT+,AK", "JJ+,AQ+", "QQ+:0.2,AK", "KK+,AJs+"], "Qh7h2c"),  # they often need one card
    (["22+", "A2s+:0.5,KQ", "T9s-54s,AA:0.01"], "Td9d6hQc"),
    (["AQ+", "KK+,AK", "JJ-99", "AA,87s", "KQ"], "Qd9s6h4c2d"),
]


def test_sampled_answers_are_within_two_errors_95_times_in_100():
    misses = []
    for players, board in SAMPLED:
        exact = np.array(equity(players, board, exact_limit=float("inf")).equities)
        for seed in range(250):
            found = equity(players, board, exact_limit=0, samples=1000, seed=seed)
            assert found.samples == 1000
            seat = seed % len(players)
            if exact[seat] > 0:
                misses.append((found.equities[seat] - exact[seat]) / found.standard_errors[seat])
    assert 0.935 < np.mean(np.abs(misses) < 2) < 0.975
    assert abs(np.mean(misses)) < 0.1


def test_a_full_table_is_sampled_and_two_players_never_are():
    found = equity(["random"] * 9, samples=5000)
    assert found.equities == pytest.approx([1 / 9] * 9, abs=4 * found.standard_error)
    assert 0 < found.standard_error < 0.003
    assert found == equity(["random"] * 9, samples=5000, threads=1)
    assert found != equity(["random"] * 9, samples=5000, seed=1)
    assert equity(["random"] * 2, "Ks9d2h", exact_limit=0).samples == 0


def test_a_sample_that_never_varied_does_not_look_exact():
    players, board = ["AhAd", "random", "random"], "AsAc7s8s2d"
    found = equity(players, board, exact_limit=0, samples=100)
    assert found.equities[0] == pytest.approx(1)
    assert found.standard_error > 0.01


def test_a_table_of_tight_ranges_is_dealt():
    found = equity(["TT+"] * 9, samples=5000)
    assert found.equities == pytest.approx([1 / 9] * 9, abs=4 * found.standard_error)


@pytest.mark.parametrize("shown", [0, 3, 4, 5])
@pytest.mark.parametrize("others", [[], ["7c7d"], ["QQ+,AKs:0.5,7h6h"], ["A2s+"], ["AK", "TT"]])
def test_a_batch_gives_what_single_calls_give(shown, others):
    rows = CARDS[~np.isin(CARDS, [20, 21]).any(axis=1)][:25]
    columns = [rows[:, :2]] if len(others) == 1 else [rows[:, :2], rows[:, 2:4]]
    boards, dead = rows[:, 4 : 4 + shown], rows[:, 8:] if shown < 5 else rows[:, :0]
    found = equity_batch([*others, *columns], boards, dead=dead)
    for row, shares in enumerate(found):
        alone = equity([*others, *(each[row] for each in columns)], boards[row], dead[row])
        assert shares.tolist() == pytest.approx(alone.equities, abs=1e-12)


def test_many_preflop_rows_give_what_single_calls_give():
    rows = holdem.deal_batch(1, 100_000)
    found = equity_batch([rows[:, :2], rows[:, 2:4]])
    for row, shares in zip(rows[::200], found[::200], strict=True):
        assert shares.tolist() == pytest.approx(equity([row[:2], row[2:4]]).equities, abs=1e-12)


def test_a_batch_takes_text_and_any_integers():
    holes, boards = CARDS[:50, :2], CARDS[:50, 4:7]
    texts = [list(map("".join, card_names(cards))) for cards in (holes, boards)]
    expected = equity_batch([holes, "QQ+"], boards)
    for kind in (list, np.array, pa.array):
        assert np.array_equal(
            equity_batch([kind(texts[0]), Range("QQ+")], kind(texts[1])), expected
        )
    assert np.array_equal(equity_batch([holes.astype(np.int64), "QQ+"], boards), expected)
    assert equity_batch([holes[:0], "QQ+"], boards[:0]).shape == (0, 2)


def test_a_sampled_batch_gives_its_errors_or_warns():
    players, options = [CARDS[:3, :2], "random", "random"], {"samples": 500, "exact_limit": 0}
    equities, errors = equity_batch(players, with_errors=True, **options)
    assert equities.shape == (3, 3)
    assert ((errors > 0.001) & (errors < 0.03)).all()
    with pytest.warns(UserWarning, match="some rows were sampled"):
        assert np.array_equal(equity_batch(players, **options), equities)


def test_answers_have_the_same_bits_on_any_number_of_threads():
    def answers(threads):
        return [
            equity(["22+,A2+:0.3", "K2s+:0.7,QT+"], by_hand=True, threads=threads),
            equity(["22+:0.9", "A2+:0.3", "K2s+:0.7,QT+"], "Ks9d2d", threads=threads),
            equity_batch([CARDS[:, :2], CARDS[:, 2:4]], threads=threads).tolist(),
            equity_batch([CARDS[:300, :2], "TT+:0.3,AK"], threads=threads).tolist(),
        ]

    assert answers(1) == answers(2)


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (["AA"], {}, "2 to 9 players, not 1"),
        (["random"] * 10, {}, "2 to 9 players, not 10"),
        ("AA", {}, "players must be a list"),
        (["AhKd", "AhQd"], {}, "Ah.*twice"),
        (["AhKd", "QQ"], {"board": "Ah2c3d"}, "Ah.*twice"),
        (["AK", "QQ"], {"board": "Ah2c3d", "dead": "2c"}, "2c.*twice"),
        (["AhAh", "QQ"], {}, "player 1: .*one card twice"),
        (["AK", "QQ,98s+"], {}, "player 2: .*programs disagree"),
        (["AK", [1, 2, 3]], {}, "player 2: there must be 2 hole cards, not 3"),
        (["AK", "QQ"], {"board": "2c3d"}, "a board has 0, 3, 4 or 5 cards, not 2"),
        (["AK", "QQ"], {"dead": range(44)}, "44 dead cards"),
        (["KK", "AA"], {"board": "AhAdAc"}, "no deal is possible: every hand of player 2"),
        (["AA"] * 3, {}, "no deal is possible"),
        (["A2+,AA"] * 5 + ["random"] * 4, {}, "no deal is possible"),
        (["A2+,K2+"] * 9, {}, "no deal is possible"),
        (["JJ+,AJ+,KJ+,QJ"] * 9, {}, "no deal is possible"),
        (["AK", "QQ"], {"samples": 1}, "samples must be a whole number from 100"),
        (["AK", "QQ"], {"seed": -1}, "seed must be"),
        (["AK", "QQ"], {"exact_limit": float("nan")}, "exact_limit must be"),
    ],
)
def test_a_bad_spot_is_refused(players, options, message):
    with pytest.raises(InputError, match=message):
        equity(players, **options)


@pytest.mark.parametrize(
    ("players", "boards", "message"),
    [
        ([["AhKd", "2c3d"], ["QsQc", "2c4d"]], None, "row 1: .*2c.*twice"),
        ([["2c3d", "AhKd"], "AA"], ["4c5d6h", "AcAd2h"], "row 1: no deal is possible"),
        ([["AhKd", "Zz"], "AA"], None, "player 1, row 1: "),
        ([[[0, 1], [2, 300]], "AA"], None, "row 1: .*300"),
        ([["AhKd"], ["2c3d", "4c5d"]], None, "differ in length"),
        ([["AhKdQs"], "AA"], None, "2 hole cards"),
    ],
)
def test_a_bad_batch_is_refused(players, boards, message):
    with pytest.raises(InputError, match=message):
        equity_batch(players, boards)
