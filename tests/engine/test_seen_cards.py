"""Queries with the dealer's cards shown or with dead cards, and the face-up game's solution."""

import csv
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from showdown import InputError, holdem, parse_cards
from showdown.holdem import _solver

DATA = Path(__file__).parents[1] / "data"
SEEN, FACE_UP_KEYS = (
    list(csv.DictReader((DATA / name).read_text().splitlines()))
    for name in ("holdem_seen.csv", "holdem_face_up.csv")
)
FACE_UP = holdem.Ruleset(dealer_cards_face_up=1)
CARD_COLUMNS = ("hole", "board", "dealer", "dead")


def key(row):
    return [int(value) for name, value in row.items() if name.endswith("_chips")]


@pytest.mark.parametrize("portable", ["0", "1"])
def test_each_cpu_path_gives_every_key_to_the_integer(run_python, portable):
    code = """
        import csv, json, sys
        from showdown import holdem

        def sums(row):
            seen = {"dealer": row["dealer"], "dead": row.get("dead")}
            found = holdem.chip_sums(row["hole"], row.get("board", ""), **seen)
            return [found.deals, *found.chips.values()]

        seen, face_up = (list(csv.DictReader(open(path))) for path in sys.argv[1:])
        print(json.dumps(list(map(sums, seen + face_up[::40]))))
    """
    files = DATA / "holdem_seen.csv", DATA / "holdem_face_up.csv"
    found = json.loads(run_python(code, *files, SHOWDOWN_PORTABLE=portable))
    assert found == [[int(row["deals"]), *key(row)] for row in SEEN + FACE_UP_KEYS[::40]]


def test_every_kind_of_batch_follows_from_the_keys():
    by_shape = defaultdict(list)
    for row in SEEN:
        by_shape[tuple(len(row[name]) for name in CARD_COLUMNS)].append(row)
    assert len(by_shape) == 20
    for rows in by_shape.values():
        holes, boards, dealer, dead = (
            np.array([parse_cards(row[name]) for row in rows]) for name in CARD_COLUMNS
        )
        seen, keys = {"dealer": dealer, "dead": dead}, np.array([key(row) for row in rows])
        sums = holdem.chip_sums_batch(holes, boards, **seen)
        assert (sums.chips.tolist(), sums.deals) == (keys.tolist(), int(rows[0]["deals"]))
        assert np.array_equal(holdem.ev_batch(holes, boards, **seen), keys / (10 * sums.deals))
        best = holdem.grade_batch(holes, boards, **seen).best
        assert np.array_equal(best, keys == keys.max(axis=1, keepdims=True))
        counts = holdem.outcomes_batch(holes, boards, **seen)
        first = holdem.outcomes(holes[0], boards[0], dealer=dealer[0], dead=dead[0])
        assert (counts.wins[0], counts.deals) == (first.wins, sums.deals)
        assert set(counts.wins + counts.ties + counts.losses) == {sums.deals}


def test_the_face_up_solution_has_the_published_value_and_the_keys():
    solution = holdem.solve(FACE_UP)
    # Eliot Jacobson published 13.5922%.
    assert solution.ev == 75_610_316_768_800 / 556_276_200_480_000
    assert (len(solution.hands), solution.deals) == (5083, 839_028_960)
    holes, dealer = ([row[name] for row in FACE_UP_KEYS] for name in ("hole", "dealer"))
    for ruleset in (FACE_UP, None):
        sums = holdem.chip_sums_batch(holes, dealer=dealer, ruleset=ruleset)
        assert sums.chips.tolist() == list(map(key, FACE_UP_KEYS))
    assert solution.hands["AcKd 2c"] == holdem.ev("KsAh", dealer="2h", ruleset=FACE_UP)
    assert solution.hands["AcKd 2c"] == holdem.ev("KsAh", dealer="2h")


def test_the_face_up_game_is_solved_once_with_progress(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOWDOWN_CACHE_DIR", str(tmp_path))
    first, second = [], []
    for steps in (first, second):
        monkeypatch.setattr(_solver, "_solved", {})
        solution = holdem.solve(FACE_UP, threads=2, progress=lambda *s, to=steps: to.append(s))
        assert round(solution.ev, 9) == 0.135922257
    assert len(first) > 3
    assert (first[-1], second) == ((91, 91), [])


def test_preflop_batches_equal_single_queries():
    holes, dead = ["AhKd", "7c2c", "KsAd"], "2d3d4d5d6d7d8d9dTdJdQd2h3h4h5h6h7h8h9hTh"
    for seen in ({"dead": dead}, {"dealer": "QsQc", "dead": dead}, {"dealer": "Qs"}):
        values = [list(holdem.ev(hole, **seen).values()) for hole in holes]
        assert holdem.ev_batch(holes, **seen).tolist() == values
        wins = holdem.outcomes_batch(holes, **seen).wins.tolist()
        assert wins == [holdem.outcomes(hole, **seen).wins for hole in holes]


def test_the_last_cards_of_the_deck_make_one_deal():
    spot = {"hole": "AhKh", "board": "QhJh2c", "dealer": "2d2s"}
    dead = set(range(52)) - set(parse_cards("".join(spot.values()) + "Th3c"))
    assert holdem.chip_sums(**spot, dead=dead) == holdem.ChipSums(
        {"raise_2x": 5030, "check": 5020}, 1
    )


@pytest.mark.parametrize(
    ("seen", "named"),
    [
        ({"dealer": "2c3c4c"}, "at most 2 cards, not 3"),
        ({"dealer": "Ah"}, "Ah appears twice"),
        ({"dealer": "2c", "dead": "2c"}, "2c appears twice"),
        ({"dead": "9s"}, "9s appears twice"),
        ({"dead": "2x"}, "unknown card"),
        ({"dead": "".join(r + s for r in "23456789TJQ" for s in "cdhs")}, "too few to finish"),
        ({"ruleset": FACE_UP}, "give that card as dealer"),
    ],
)
def test_an_impossible_spot_is_refused(seen, named):
    with pytest.raises(InputError, match=named):
        holdem.ev("AhKd", "KsKc9s", **seen)
    with pytest.raises(InputError, match=named):
        holdem.ev_batch(["AhKd"], ["KsKc9s"], **seen)


def test_a_batch_names_a_bad_row_or_length():
    holes = [[0, 1], [2, 3]]
    with pytest.raises(InputError, match="row 1: the card 2h appears twice"):
        holdem.ev_batch(holes, dealer=[[9], [2]])
    with pytest.raises(InputError, match="row 1: unknown card 52"):
        holdem.ev_batch(holes, "AsKsQsJsTs", dead=[[9, 8], [7, 52]])
    with pytest.raises(InputError, match="holes has 2 rows, but dead has 1"):
        holdem.ev_batch(holes, "AsKsQs", dead=[[9]])


def test_only_a_face_up_ruleset_has_the_key():
    assert "dealer_cards_face_up" not in holdem.Ruleset(dealer_cards_face_up=0).to_dict()
    assert holdem.Ruleset.from_dict(FACE_UP.to_dict()) == FACE_UP != holdem.Ruleset()
    with pytest.raises(
        InputError, match="dealer_cards_face_up: must be a whole number from 0 to 1"
    ):
        holdem.Ruleset(dealer_cards_face_up=2)
