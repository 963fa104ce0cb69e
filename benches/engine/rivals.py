"""What the engine is measured against. Each rival's answers are checked before it is timed."""

import ctypes
import json
import subprocess
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path

import eval7
import numpy as np
import pkrbot
import treys
from phevaluator import _pheval
from timings import HANDS, SINGLE_CALLS, Work, deals

from showdown import card_names, evaluate_batch, holdem

HERE = Path(__file__).parent
RUST = HERE.parent / "rust"
EVALUATORS = ("showdown", "aya_poker", "rs_poker")
PACKAGES = ("phevaluator", "pkrbot", "eval7", "treys")


def in_rust() -> Iterator[Work]:
    build = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = subprocess.check_output(build, cwd=RUST).splitlines()
    library = ctypes.CDLL(json.loads(messages[-2])["filenames"][0])
    for street, cards, rows in (("flop", 5, 16), ("river", 7, 16_384)):
        spots = deals(rows)[:, :cards].copy()
        expected = holdem.chip_sums_batch(spots[:, :2], spots[:, 2:]).chips
        for method, name in enumerate((*EVALUATORS, "reference")):
            chips = np.zeros_like(expected)
            work = _call(library.chip_sums, method, spots, cards, rows, chips)
            work()
            assert np.array_equal(chips, expected), name
            yield Work(f"{street}/{name}", rows, work)
    hands = deals(HANDS)[:, :7].copy()
    for method in (1, 2):
        work = _call(library.evaluate, method, hands, HANDS)
        yield Work(f"evaluate/{EVALUATORS[method]}", HANDS, work)
    for threads in (1, 2):
        yield Work(f"compute/{threads}", 1, _call(library.pure_compute, 10_000_000, threads))


def ompeval(checkout: Path, folder: Path) -> Work:
    """OMPEval has been built already in its checkout, and this compiles only our loop."""
    source, built = HERE / "ompeval_loop.cpp", folder / "ompeval_loop.so"
    flags = ["-O3", "-march=native", "-DNDEBUG", "-shared", "-fPIC", "-Wl,-Bsymbolic"]
    command = ["g++", *flags, "-I", checkout, source, checkout / "omp/HandEvaluator.o", "-o", built]
    subprocess.run(command, check=True)
    hands, strengths = deals(HANDS)[:, :7].copy(), np.zeros(HANDS, np.uint16)
    work = _call(ctypes.CDLL(built).evaluate, hands, HANDS, strengths)
    work()
    _check_order(hands, strengths)
    return Work("evaluate/OMPEval", HANDS, work)


def in_python() -> Iterator[Work]:
    """Each package's quickest call, on cards made beforehand."""
    hands = deals(SINGLE_CALLS)[:, :7]
    ids, names = hands.tolist(), card_names(hands).tolist()
    made = [[treys.Card.new(card) for card in hand] for hand in names]
    pairs, evaluator = [(hand[:2], hand[2:]) for hand in made], treys.Evaluator()
    for_eval7, for_pkrbot = (
        [[package.Card(card) for card in hand] for hand in names] for package in (eval7, pkrbot)
    )
    # The second item is the way that strengths run. phevaluator's documented wrapper is slower.
    calls = {
        "phevaluator": (lambda: list(starmap(_pheval.evaluate_7cards, ids)), -1),
        "treys": (lambda: list(starmap(evaluator.evaluate, pairs)), -1),
        "eval7": (lambda: list(map(eval7.evaluate, for_eval7)), 1),
        "pkrbot": (lambda: list(map(pkrbot.evaluate, for_pkrbot)), 1),
    }
    for name, (work, direction) in calls.items():
        _check_order(hands, direction * np.array(work(), np.int64))
        yield Work(f"single/{name}", len(hands), work)


def _call(function, *arguments):
    def convert(value):
        return value.ctypes if isinstance(value, np.ndarray) else ctypes.c_size_t(value)

    return lambda: function(*map(convert, arguments))


def _check_order(hands, strengths) -> None:
    ours, theirs = (
        np.unique(s, return_inverse=True)[1] for s in (evaluate_batch(hands), strengths)
    )
    assert np.array_equal(ours, theirs)
