"""pytest-benchmark's timings of the Python interface and of rival packages. table.py reads them."""

from itertools import starmap

import eval7
import numpy as np
import pkrbot
import pytest
import treys
from phevaluator import _pheval

from showdown import _core, card_names, evaluate, evaluate_batch, holdem

SEED = 1  # the criterion benchmarks deal the same spots
BOARD_CARDS = {"flop": 3, "river": 5}
ROWS = {"flop": 100_000, "river": 2_000_000}
PEER_HANDS = 20_000


@pytest.fixture(scope="module")
def cards():
    return holdem.deal_batch(SEED, max(ROWS.values()))[:, :7].copy()


def measure(benchmark, name, rows, work, rounds=20):
    benchmark.extra_info.update(name=name, rows=rows)
    return benchmark.pedantic(work, rounds=rounds, warmup_rounds=1)


def spots(cards, street):
    rows = cards[: ROWS[street]]
    return rows[:, :2].copy(), rows[:, 2 : 2 + BOARD_CARDS[street]].copy()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("street", ROWS)
def test_ev_batch(benchmark, cards, street, threads):
    holes, boards = spots(cards, street)
    work = lambda: holdem.ev_batch(holes, boards, threads=threads)  # noqa: E731
    measure(benchmark, f"{street}/{threads}", len(holes), work)


@pytest.mark.parametrize("threads", [1, 2])
def test_solve(benchmark, threads):
    # Below `holdem.solve`, which would keep the first round's answer.
    rules = holdem.Ruleset(blind_paytable={"royal_flush": "200:1"})._engine
    measure(benchmark, f"solve/{threads}", 1, lambda: _core.solve(rules, threads, None), rounds=8)


def test_river_batch_of_int64(benchmark, cards):
    holes, boards = (part.astype(np.int64) for part in spots(cards, "river"))
    measure(benchmark, "river/int64", len(holes), lambda: holdem.ev_batch(holes, boards, threads=1))


def test_single_ev(benchmark, cards):
    names = [card_names(row) for row in cards[:PEER_HANDS]]
    flops = [("".join(row[:2]), "".join(row[2:5])) for row in names]
    measure(benchmark, "flop/single", len(flops), lambda: list(starmap(holdem.ev, flops)), rounds=8)


def test_evaluate_batch(benchmark, cards):
    measure(
        benchmark, "evaluate/1", len(cards), lambda: evaluate_batch(cards, threads=1), rounds=60
    )


def peer(name, hands):
    """A package's quickest call, on cards made beforehand, and which way its strengths run."""
    if name == "phevaluator":  # its documented wrapper is several times slower
        ids = hands.tolist()
        return lambda: list(starmap(_pheval.evaluate_7cards, ids)), -1
    if name == "treys":
        made = [[treys.Card.new(card) for card in card_names(hand)] for hand in hands]
        pairs, evaluator = [(hand[:2], hand[2:]) for hand in made], treys.Evaluator()
        return lambda: list(starmap(evaluator.evaluate, pairs)), -1
    if name == "showdown":
        texts = ["".join(card_names(hand)) for hand in hands]
        return lambda: list(map(evaluate, texts)), 1
    package = {"eval7": eval7, "pkrbot": pkrbot}[name]
    deck = [package.Card(card) for card in card_names(range(52))]
    made = [[deck[card] for card in hand] for hand in hands]
    return lambda: list(map(package.evaluate, made)), 1


@pytest.mark.parametrize("name", ["phevaluator", "eval7", "pkrbot", "treys", "showdown"])
def test_evaluate_one_at_a_time(benchmark, cards, name):
    hands = cards[:PEER_HANDS]
    work, direction = peer(name, hands)
    strengths = measure(benchmark, f"single/{name}", len(hands), work, rounds=8)
    ours, theirs = evaluate_batch(hands), direction * np.array(strengths, np.int64)
    assert np.array_equal(*(np.unique(each, return_inverse=True)[1] for each in (ours, theirs)))
