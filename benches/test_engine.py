"""Hold'em's queries and the evaluator. Each rival's answers are checked as it is timed."""

import ctypes
import json
import os
import subprocess
from functools import cache, partial
from importlib import import_module
from itertools import starmap
from pathlib import Path

import numpy as np
import pytest

from showdown import _core, card_names, evaluate, evaluate_batch, holdem
from showdown.holdem._solver import solve_table

HERE = Path(__file__).parent
CARDS = {"flop": 5, "river": 7}
ROWS = {"flop": 100_000, "river": 2_000_000}
HANDS = 2_000_000
SINGLE_CALLS = 10_000
# In the order in which benches/rust numbers them.
EVALUATORS = ["our evaluator", "aya_poker", "rs_poker"]
IN_A_BATCH = "Seven cards, `evaluate_batch`"
ONE_BY_ONE = "Seven cards, one call from Python"
SOLVE = "Solving Hold'em"


@cache
def deals(rows, cards):
    return holdem.deal_batch(1, rows)[:, :cards].copy()


def ev_batch(street, rows=None, threads=1):
    holes, boards = map(np.copy, np.hsplit(deals(rows or ROWS[street], CARDS[street]), [2]))
    return partial(holdem.ev_batch, holes, boards, threads=threads)


def solve(threads=1, **rules):
    """Below `holdem.solve`, which would keep its first answer."""
    return partial(solve_table, holdem.Ruleset(**rules), threads)


def call(function, *arguments):
    """A call of a C function on arrays and sizes."""
    converted = [a.ctypes if isinstance(a, np.ndarray) else ctypes.c_size_t(a) for a in arguments]
    return partial(function, *converted)


def assert_same_order(hands, strengths):
    ours, theirs = (
        np.unique(s, return_inverse=True)[1] for s in (evaluate_batch(hands), strengths)
    )
    assert np.array_equal(ours, theirs)


@pytest.fixture(scope="session")
def rust():
    build = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = subprocess.check_output(build, cwd=HERE / "rust").splitlines()
    return ctypes.CDLL(json.loads(messages[-2])["filenames"][0])


@pytest.fixture(scope="session")
def ompeval(tmp_path_factory):
    """OMPEval has been built already in its checkout, and this compiles only our loop."""
    checkout = Path(os.environ.get("OMPEVAL") or pytest.skip("OMPEVAL is not set"))
    built = tmp_path_factory.mktemp("ompeval") / "loop.so"
    flags = ["-O3", "-march=native", "-DNDEBUG", "-shared", "-fPIC", "-Wl,-Bsymbolic"]
    sources = [HERE / "ompeval_loop.cpp", checkout / "omp/HandEvaluator.o"]
    subprocess.run(["g++", *flags, "-I", checkout, *sources, "-o", built], check=True)
    return ctypes.CDLL(built)


@pytest.fixture(params=["Showdown", "Showdown, 128-bit vectors"])
def path(request):
    _core.keep_to_portable(request.param != "Showdown")
    yield request.param
    _core.keep_to_portable(False)


@pytest.mark.parametrize("street", CARDS)
def test_ev_batch(measure, street, path):
    measure(f"A {street}, `ev_batch`", path, ev_batch(street), ROWS[street])


@pytest.mark.parametrize("street", CARDS)
@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_brute_force(measure, rust, street, evaluator):
    spots = deals({"flop": 16, "river": 16_384}[street], CARDS[street])
    chips = np.zeros((len(spots), 2), np.int64)
    work = call(rust.chip_sums, EVALUATORS.index(evaluator), spots, *spots.shape[::-1], chips)
    measure(f"A {street}, `ev_batch`", f"Brute force on {evaluator}", work, len(spots))
    assert np.array_equal(chips, holdem.chip_sums_batch(spots[:, :2], spots[:, 2:]).chips)


@pytest.mark.parametrize("street", CARDS)
@pytest.mark.parametrize(("name", "shown", "dead"), [("a dealer card", 1, 0), ("10 dead", 0, 10)])
def test_seen_cards(measure, street, name, shown, dead):
    decks = np.random.default_rng(1).permuted(np.full((100_000, 52), range(52), "u1"), axis=1)
    ends = np.cumsum([2, CARDS[street] - 2, shown, dead])
    holes, boards, dealer, dead, _ = map(np.copy, np.hsplit(decks, ends))
    work = partial(holdem.ev_batch, holes, boards, dealer=dealer, dead=dead, threads=1)
    measure(f"A {street}, `ev_batch`", f"Showdown, with {name}", work, len(decks))


def test_flops_that_share_their_work(measure):
    work = ev_batch("flop", 10_000_000)
    measure("A flop, `ev_batch`", "Showdown, among ten million", work, 10_000_000, rounds=1)


def test_ev_on_text(measure):
    names = card_names(deals(SINGLE_CALLS, 5)).tolist()
    flops = [("".join(row[:2]), "".join(row[2:])) for row in names]
    work = lambda: list(starmap(holdem.ev, flops))  # noqa: E731
    measure("A flop, `ev_batch`", "Showdown, `ev` on text", work, len(flops))


def test_solve(measure, path):
    measure(SOLVE, path, solve(), rounds=3)


def test_solve_face_up(measure):
    measure(SOLVE, "Showdown, a dealer card face up", solve(dealer_cards_face_up=1), rounds=1)


def test_evaluate_batch(measure, path):
    measure(IN_A_BATCH, path, partial(evaluate_batch, deals(HANDS, 7), 1), HANDS)


def test_ompeval(measure, ompeval):
    hands, strengths = deals(HANDS, 7), np.zeros(HANDS, np.uint16)
    measure(IN_A_BATCH, "OMPEval", call(ompeval.evaluate, hands, HANDS, strengths), HANDS)
    assert_same_order(hands, strengths)


@pytest.mark.parametrize("crate", EVALUATORS[1:])
def test_rust_evaluators(measure, rust, crate):
    work = call(rust.evaluate, EVALUATORS.index(crate), deals(HANDS, 7), HANDS)
    measure(IN_A_BATCH, crate, work, HANDS)


def test_evaluate_on_text(measure):
    hands = ["".join(row) for row in card_names(deals(SINGLE_CALLS, 7)).tolist()]
    measure(ONE_BY_ONE, "Showdown", lambda: list(map(evaluate, hands)), SINGLE_CALLS)


@pytest.mark.parametrize("name", ["pkrbot", "phevaluator", "eval7", "treys"])
def test_python_evaluators(measure, name):
    """Each package's quickest call, on cards made beforehand."""
    package, hands = pytest.importorskip(name), deals(SINGLE_CALLS, 7)
    names = card_names(hands).tolist()
    if name == "phevaluator":  # its documented wrapper is slower
        inner = import_module("phevaluator._pheval").evaluate_7cards
        calls, direction = partial(starmap, inner, hands.tolist()), -1
    elif name == "treys":
        cards = [list(map(package.Card.new, hand)) for hand in names]
        pairs = [(hand[:2], hand[2:]) for hand in cards]
        calls, direction = partial(starmap, package.Evaluator().evaluate, pairs), -1
    else:
        cards = [list(map(package.Card, hand)) for hand in names]
        calls, direction = partial(map, package.evaluate, cards), 1
    strengths = measure(ONE_BY_ONE, name, lambda: list(calls()), SINGLE_CALLS)
    assert_same_order(hands, direction * np.array(strengths, np.int64))


@pytest.mark.parametrize("threads", [2, 1])
@pytest.mark.parametrize("name", ["A flop", "A river", SOLVE, "Arithmetic alone"])
def test_a_second_thread(measure, rust, name, threads):
    work, items = {
        "A flop": (ev_batch("flop", threads=threads), ROWS["flop"]),
        "A river": (ev_batch("river", threads=threads), ROWS["river"]),
        SOLVE: (solve(threads), 1),
        "Arithmetic alone": (call(rust.pure_compute, 10_000_000, threads), 1),
    }[name]
    contender = "Showdown" if threads == 2 else "One thread"
    measure(f"{name}, on two threads", contender, work, items, wall=True)
