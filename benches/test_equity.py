"""Exact equity on one thread. Each contender's answers are checked as it is timed."""

import csv
import ctypes
import os
import subprocess
from functools import partial
from pathlib import Path

import pytest

from showdown import Range, card_names, equity, equity_batch, holdem

HERE = Path(__file__).parent
STREETS = {0: "preflop", 3: "on a flop", 4: "on a turn", 5: "on a river"}
CONTENDERS = ["Showdown", "OMPEval", "xiapl"]


def group_of(row):
    sizes = [len(Range(player)) for player in row["ranges"].split("|")]
    street = STREETS[len(row["board"]) // 2]
    if max(sizes) == 1:
        return f"Equity of known hands {'after the flop' if row['board'] else street}"
    if len(sizes) > 2:
        return "Equity of three or four players with ranges"
    return f"Equity of two players with ranges {street}"


with (HERE.parent / "tests/data/equity.csv").open() as file:
    # The other rows have weights, which OMPEval does not take.
    SPOTS = sorted((row for row in csv.DictReader(file) if row["cpu_ms"]), key=group_of)


@pytest.fixture(scope="session")
def ompeval(tmp_path_factory):
    """OMPEval has been built already in its checkout, and this compiles only our call of it."""
    checkout = Path(os.environ.get("OMPEVAL") or pytest.skip("OMPEVAL is not set"))
    if not (checkout / "lib/ompeval.a").exists():
        pytest.skip("OMPEval's lib/ompeval.a is not built")
    built = tmp_path_factory.mktemp("ompeval") / "equity.so"
    flags = ["-O3", "-march=native", "-DNDEBUG", "-shared", "-fPIC", "-pthread", "-Wl,-Bsymbolic"]
    sources = [HERE / "ompeval_equity.cpp", checkout / "lib/ompeval.a"]
    subprocess.run(["g++", *flags, "-I", checkout, *sources, "-o", built], check=True)
    library = ctypes.CDLL(built)
    library.read_spot.restype, library.first_equity.restype = ctypes.c_void_p, ctypes.c_double
    return library


@pytest.fixture(params=CONTENDERS)
def contender(request):
    """Its name, and a function from a spot to a call that gives the first player's equity."""
    if request.param == "OMPEval":
        return request.param, partial(with_ompeval, request.getfixturevalue("ompeval"))
    return request.param, with_xiapl if request.param == "xiapl" else with_showdown


def with_showdown(players, board, dead):
    return lambda: equity(players, board, dead, threads=1).equities[0]


def with_ompeval(library, players, board, dead):
    ranges = " ".join(",".join(Range(player).hands) for player in players)
    spot = library.read_spot(ranges.encode(), board.encode(), dead.encode())
    return partial(library.first_equity, ctypes.c_void_p(spot))


def with_xiapl(players, board, dead):
    xiapl = pytest.importorskip("xiapl")
    simulation, hands = xiapl.simulation, [Range(player).hands for player in players]
    options = simulation.SimulationOptions.exact()
    options.threads = 1

    def mask(cards):
        names = [cards[at : at + 2] for at in range(0, len(cards), 2)]
        return xiapl.utils.cards_to_mask(list(map(xiapl.card.Card.from_string, names)))

    if dead:
        pytest.skip("xiapl takes no dead cards")
    if all(len(each) == 1 for each in hands):
        call = partial(simulation.calculate_equity, [mask(h[0]) for h in hands], mask(board))
        return lambda: call(options).players[0].equity
    if len(players) > 2:
        pytest.skip("xiapl takes ranges only for two players")
    ranges = [xiapl.range.Range.from_string(",".join(each)) for each in hands]
    mode = simulation.RangeEquityMode.AggregateOnly
    call = partial(simulation.calculate_range_equity, *ranges, mask(board), options, mode)
    try:
        call()
    except RuntimeError as error:  # ranges preflop need more memory than it allows itself
        pytest.skip(str(error))
    return lambda: call().hero_aggregate_equity


@pytest.mark.parametrize("place", range(len(SPOTS)))
def test_a_spot(measure, place, contender):
    row, (name, prepare) = SPOTS[place], contender
    work = prepare(row["ranges"].split("|"), row["board"], row["dead"])
    rounds = 1 if name != "Showdown" and float(row["cpu_ms"]) > 100 else None
    found = measure(group_of(row), name, work, rounds=rounds, case=str(place))
    assert found == pytest.approx(float(row["equities"].split("|")[0]), abs=1e-8)


@pytest.mark.parametrize("shown", [0, 3, 5])
def test_a_batch_of_hands(measure, shown, contender):
    """The rivals have no batch, so they are called for each of its first rows."""
    deals, (name, prepare) = holdem.deal_batch(1, 1_000_000), contender
    group = f"Two hands {STREETS[shown]}, `equity_batch`"
    *holes, boards = (deals[:, a:b].copy() for a, b in ((0, 2), (2, 4), (4, 4 + shown)))
    if name == "Showdown":
        measure(group, name, partial(equity_batch, holes, boards, threads=1), len(deals), rounds=3)
        return
    holes, boards = [each[:50] for each in holes], boards[:50]
    texts = (map("".join, map(card_names, cards)) for cards in (*holes, boards))
    calls = [prepare(players, board, "") for *players, board in zip(*texts, strict=True)]
    found = measure(group, name, lambda: [call() for call in calls], len(calls), rounds=3)
    assert found == pytest.approx(equity_batch(holes, boards)[:, 0].tolist(), abs=1e-8)
