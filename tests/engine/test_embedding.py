"""Threads, forks, signals and pickling."""

import copy
import json
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from showdown import InputError, evaluate_batch, holdem
from showdown.holdem._solver import solve_table

CARDS = holdem.deal_batch(2, 20_000)


def every_batch(threads):
    holes, flops, rivers = CARDS[:, :2], CARDS[:, 4:7], CARDS[:, 4:]
    return np.column_stack(
        [
            holdem.deal_batch(2, len(CARDS), threads=threads),
            evaluate_batch(CARDS[:, 2:], threads=threads),
            holdem.ev_batch(holes, flops, threads=threads),
            holdem.ev_batch(holes, rivers, threads=threads),
            holdem.outcomes_batch(holes, flops, threads=threads).wins,
        ]
    )


@pytest.mark.parametrize("threads", [2, 3, 1000, None, np.int64(2)])
def test_batches_are_the_same_at_every_thread_count(threads):
    assert np.array_equal(every_batch(threads), every_batch(1))


def test_a_solve_is_the_same_at_every_thread_count():
    rules = holdem.Ruleset(blind_paytable={"flush": "2:1"})
    assert np.array_equal(solve_table(rules, 1), solve_table(rules))


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", 2**70])
def test_a_bad_number_of_threads_is_named(threads):
    with pytest.raises(InputError, match="threads must be a whole number"):
        holdem.ev_batch(CARDS[:, :2], CARDS[:, 4:], threads=threads)


@pytest.mark.skipif(not os.access("/proc/self/task", os.R_OK), reason="counts threads in /proc")
def test_threads_limits_the_threads_that_start(run_python):
    code = """
        import os, numpy
        from showdown import holdem

        before = len(os.listdir("/proc/self/task"))
        for _ in range(3):
            cards = holdem.deal_batch(0, 1000, threads=1)
            holdem.ev_batch(cards[:, :2], cards[:, 4:], threads=1)
        print(len(os.listdir("/proc/self/task")) - before)
    """
    assert run_python(code) == "1"


def test_python_threads_query_at_once():
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(every_batch, [None, 1, 2] * 4))
    alone = every_batch(1)
    assert all(np.array_equal(result, alone) for result in results)


def test_an_array_that_changes_during_a_batch_gives_values_or_an_input_error(run_python):
    code = """
        import threading
        import numpy as np
        from showdown import InputError, evaluate_batch, holdem

        dealt = holdem.deal_batch(0, 4096)
        hands, holes = dealt[:, :7].copy(), dealt[:, :2].copy()
        flops, rivers = dealt[:, 2:5].copy(), dealt[:, 2:7].copy()

        def spoil_and_mend():
            while True:
                for cards in hands, flops, rivers:
                    np.invert(cards, out=cards)
                    np.invert(cards, out=cards)

        threading.Thread(target=spoil_and_mend, daemon=True).start()
        queries = [
            lambda: evaluate_batch(hands),
            lambda: holdem.ev_batch(holes, flops),
            lambda: holdem.ev_batch(holes, rivers),
        ]
        for query in queries * 50:
            try:
                query()
            except InputError:
                pass
        print("no crash and no panic")
    """
    assert run_python(code) == "no crash and no panic"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_makes_parallel_calls_while_its_parent_is_in_one(run_python):
    code = """
        import os, signal, threading
        from showdown import holdem

        def query():
            cards = holdem.deal_batch(0, 20_000)
            return holdem.chip_sums_batch(cards[:, :2], cards[:, 4:7]).chips.sum()

        def keep_busy():
            while True:
                query()

        def in_a_child(depth):
            if (child := os.fork()) == 0:
                signal.alarm(120)  # a child that hangs must not outlive the test
                os._exit(int(query() != expected or (depth > 0 and in_a_child(depth - 1) != 0)))
            return os.waitpid(child, 0)[1]

        expected = query()
        threading.Thread(target=keep_busy, daemon=True).start()
        print({in_a_child(1) for _ in range(10)}, flush=True)
        os._exit(0)
    """
    assert run_python(code) == "{0}"


LONG_WORK = [
    "holdem.ev_batch(cards[:, :2], cards[:, 2:5], threads=1)",
    "holdem.ev_batch(cards[:, :2], cards[:, 2:5], dealer=cards[:, 5:6], threads=1)",
    "holdem.ev_batch(cards[:, :2], cards[:, 2:7], threads=1)",
    "holdem.ev_batch(cards[:, :2], cards[:, 2:7], dead=cards[:, 7:], threads=1)",
    "holdem.ev_batch(cards[:10_000, :2], dead=cards[:10_000, 2:7], threads=1)",
    "holdem.outcomes_batch(cards[:, :2], cards[:, 2:5], threads=1)",
    "evaluate_batch(cards[:, :7], threads=1)",
    "holdem.deal_batch(0, len(cards), threads=1)",
    "holdem.policy_value({}, threads=1)",
    "holdem.solve({'dealer_cards_face_up': 1}, threads=1)",
    "equity(['random'] * 2, dead='2c3d4h', threads=1)",
    "equity(['random'] * 9, samples=10**9, threads=1)",
    "equity([wide] * 6, 'Kh8d2c', exact_limit=1e18, threads=1)",
    "equity_batch([cards[:, :2], cards[:, 2:4]], cards[:, 4:7], threads=1)",
    "equity_batch([cards[:, :2], 'random', wide], cards[:, 4:7], threads=1)",
    "endgame.solve(**river, bets=range(5, 300, 5), target=1e-6)",
    "endgame.solve(**river | {'board': 'Kh8d2c', 'stack': 100}, bets=[100], target=1e-6)",
    "endgame.solve_batch([river | {'bets': [50, 100]}] * 40, target=1e-6, threads=1)",
]


@pytest.mark.parametrize("portable", ["0", "1"])
def test_ctrl_c_ends_long_work_soon(run_python, tmp_path, portable):
    # All is in this process's CPU time, and against the time in which it counts every flop.
    code = f"""
        import json, signal, threading, time
        import numpy as np
        from showdown import endgame, equity, equity_batch, evaluate_batch, holdem

        def interrupt(due):  # It can run only if the work has released the GIL.
            while time.process_time() < due:
                time.sleep(0.001)
            signal.raise_signal(signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        cards = np.broadcast_to(np.arange(40), (50_000_000, 40))
        wide = "22+,A2+,K2+,Q2+,J2+,T2+,92+,82+,72+,62+"
        river = dict(board="Kh8dKdAhQh", first_range=wide, second_range=wide, pot=100, stack=400)
        holdem.ev_batch(cards[:1, :2], cards[:1, 2:7])
        started = time.process_time()
        holdem.ev_batch(cards[:300_000, :2], cards[:300_000, 2:5], threads=1)
        all_flops, delays = time.process_time() - started, {{}}
        for work in {LONG_WORK!r}:
            due = time.process_time() + all_flops / 20
            try:
                threading.Thread(target=interrupt, args=[due]).start()
                eval("lambda: " + work)()  # an interrupt inside eval would set the exit code
                raise SystemExit(f"finished: {{work}}")
            except KeyboardInterrupt:
                delays[work] = time.process_time() - due
        print(json.dumps([all_flops, delays]))
    """
    cache = tmp_path / "cache"
    printed = run_python(code, SHOWDOWN_PORTABLE=portable, SHOWDOWN_CACHE_DIR=str(cache))
    all_flops, delays = json.loads(printed)
    # The engine looks for a signal every 20 ms by the clock, on a fast machine as on a slow one.
    assert {work: delay for work, delay in delays.items() if delay > 0.05 + all_flops / 3} == {}
    assert not cache.exists()


def public_objects():
    holes, boards = CARDS[:3, :2], CARDS[:3, 4:]
    rules = holdem.Ruleset(ante=20, chat={"max_chars": 9}, raise_multiples_of_ante={"flop": [3]})
    return [
        holdem.chip_sums("AhKd", "2c3c4c", ruleset=rules),
        rules,
        holdem.chip_sums_batch(holes, boards),
        holdem.grade_batch(holes, boards),
        holdem.outcomes("AhKd", "2c3c4c"),
        holdem.outcomes_batch(holes, boards),
        holdem.policy_value({"preflop": "raise_3x"}),
        holdem.solve(),
    ]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_every_public_object_and_error_can_be_copied(clone):
    objects = public_objects()
    classes = {
        value
        for value in (getattr(holdem, name) for name in holdem.__all__)
        if isinstance(value, type)
    }
    assert set(map(type, objects)) == classes
    for value in objects:
        state = holdem.Ruleset.to_dict if isinstance(value, holdem.Ruleset) else vars
        np.testing.assert_equal(state(clone(value)), state(value))
    assert "raise_3x" in holdem.ev("AhKd", "2c3c4c", ruleset=clone(objects[1]))

    with pytest.raises(InputError) as raised:
        holdem.ev("AhAh")
    assert repr(clone(raised.value)) == repr(raised.value)
