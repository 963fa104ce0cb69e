import asyncio
import copy
import json
import pickle
import signal
import sys
import threading
import time

import pytest

import showdown
from showdown import InputError, RunStopped
from showdown.games import Reply, Usage
from support.cli import logged, scores, start, wait_until
from support.models import always_4x, holdem_reply, whimsical


async def whimsical_coroutine(messages):
    await asyncio.sleep(0)
    return whimsical(messages)


class WhimsicalClient:
    async def __call__(self, messages):
        return whimsical(messages)


@pytest.mark.parametrize("model", [whimsical_coroutine, WhimsicalClient()])
def test_a_coroutine_plays_like_a_function(model):
    expected = scores(showdown.run("holdem", whimsical, episodes=2))
    found = scores(asyncio.run(showdown.arun("holdem", model, episodes=2)))
    assert found | {"model": "python:whimsical"} == expected


def test_run_works_inside_a_running_event_loop():
    async def notebook_cell():
        return showdown.run("holdem", whimsical_coroutine, episodes=1)

    assert asyncio.run(notebook_cell()).complete


def test_functions_are_called_as_many_at_a_time_as_asked():
    together, inside, most = threading.Barrier(15, timeout=30), [], []

    def model(messages):
        inside.append(None)
        together.wait()
        most.append(len(inside))
        together.wait()
        inside.pop()
        return always_4x(messages)

    showdown.run("holdem", model, episodes=1, concurrency=15)
    assert max(most) == 15


def test_the_last_hands_start_early_enough_to_keep_a_server_busy():
    streets = []

    async def checks_to_the_river(messages):
        seen = json.loads(messages[-1]["content"])
        streets.append(seen["street"])
        return holdem_reply(seen["legal_actions"][-1])

    showdown.run("holdem", checks_to_the_river, episodes=3, concurrency=8)
    assert len(streets) == 270
    assert "river" in streets[:64]  # until then, hands are finished before more are begun
    assert "preflop" not in streets[-16:]


def test_two_functions_of_one_name_never_share_a_folder():
    first = showdown.run("holdem", lambda messages: always_4x(messages), episodes=1)
    second = showdown.run("holdem", lambda messages: whimsical(messages), episodes=1)
    assert first.folder != second.folder
    assert first.ev != second.ev


@pytest.mark.parametrize("failure", [KeyError("choices"), TimeoutError(), StopIteration()])
def test_a_functions_error_stops_the_run_and_is_not_scored(failure):
    def model(messages):
        raise failure

    with pytest.raises(RunStopped, match=type(failure).__name__) as stop:
        showdown.run("holdem", model)
    assert stop.value.summary.decisions == 0


def test_a_function_that_returns_no_text_is_told_so():
    with pytest.raises(RunStopped, match="must return text, not dict"):
        showdown.run("holdem", lambda messages: {"action_type": "check"})


def test_a_function_that_hangs_misses_the_deadline():
    options = {"spots": ["AhKd"]}
    summary = showdown.run("holdem", lambda _: time.sleep(60), options=options, deadline=0.1)
    assert summary.fallbacks == {"timeout": 1}


def test_a_function_can_report_its_tokens():
    def model(messages):
        return Reply(always_4x(messages), usage=Usage(input_tokens=7, output_tokens=1))

    assert showdown.run("holdem", model, episodes=1).usage.input_tokens == 210


def test_progress_ends_at_the_total():
    told = []
    showdown.run("holdem", episodes=2, progress=lambda *report: told.append(report))
    assert (told[0], told[-1], sorted(told)) == ((0, 60), (60, 60), told)


def test_ctrl_c_reaches_the_caller_and_frees_the_folder():
    script = "import showdown; showdown.run('holdem', episodes=10**6, out='run')"
    process = start(sys.executable, "-c", script)
    wait_until(lambda: len(logged("run")) > 100)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1].rstrip().endswith("KeyboardInterrupt")
    assert showdown.run("holdem", episodes=1, out="run").complete


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"temprature": 1}, "unknown name 'temprature'"),
        ({"episodes": 0}, "episodes"),
        ({"seed": -1}, "seed"),
        ({"model": 3}, "model"),
        ({"options": {"chat": "perhaps"}}, "chat"),
        ({"options": ["chat"]}, "holdem options"),
        ({"ruleset": {"ante": 20}, "options": {"ruleset": {}}}, "given twice"),
    ],
)
def test_a_bad_argument_is_named(arguments, named):
    with pytest.raises(InputError, match=named):
        showdown.run("holdem", **arguments)


def test_results_and_errors_survive_pickle_and_deepcopy():
    a, b = (showdown.run("holdem", bot, episodes=1) for bot in ("bot:random", "bot:simple"))
    for clone in (copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))):
        for result in (a, showdown.compare(a.folder, b.folder)):
            assert clone(result) == result
        stop = clone(RunStopped("stopped", a))
        assert (str(stop), stop.summary) == ("stopped", a)
