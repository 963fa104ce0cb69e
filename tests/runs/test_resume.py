"""Nothing answered is lost, and nothing logged is asked again."""

import json
import os
import resource
import shutil
import signal
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

from showdown import InputError, RunStopped, report, run
from support.cli import COMMAND, logged, scores, showdown, showdown_json, start_showdown, wait_until
from support.models import served, whimsical

LOG = Path("run/decisions.jsonl")


def command_for(server, *more, episodes=2, out="run"):
    model = ("-m", "m", "--base-url", server.url)
    return ("run", "holdem", "-n", episodes, *model, "--out", out, *more)


def stalling_after(answers, go_on):
    """Answers this many requests, and holds the rest until `go_on` is set."""
    slots = threading.Semaphore(answers)

    def respond(request):
        if not slots.acquire(blocking=False):
            go_on.wait()
        return whimsical(request.messages)

    return respond


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_run_keeps_every_answer_and_resumes_to_the_same_totals(serve, stop, code):
    go_on = threading.Event()
    server = serve(stalling_after(40, go_on))
    process = start_showdown(*command_for(server))
    wait_until(lambda: len(logged("run")) == 40 and len(server.requests) == 48)
    process.send_signal(stop)
    _, errors = process.communicate(timeout=30)
    assert (process.returncode, "Traceback" in errors, len(logged("run"))) == (code, False, 40)
    assert not showdown_json("report", "run")["complete"]

    go_on.set()
    server.requests.clear()
    resumed = showdown_json(*command_for(server))
    asked = Counter(request.prompt for request in server.requests)
    assert asked == Counter(json.dumps(record["observation"]) for record in logged("run")[40:])
    assert scores(resumed) == scores(showdown_json(*command_for(server, out="unbroken")))


def test_a_second_process_on_the_folder_is_refused_but_may_report(serve):
    go_on = threading.Event()
    server = serve(stalling_after(5, go_on))
    first = start_showdown(*command_for(server))
    wait_until(lambda: len(logged("run")) == 5)
    assert "in use by another run" in showdown(*command_for(server), expect=2).stderr
    assert report("run").decisions == 5
    go_on.set()
    first.communicate(timeout=60)
    assert (first.returncode, report("run").complete) == (0, True)


def test_a_full_disk_keeps_the_replies_in_flight(serve):
    Path("disk").mkdir()
    mount = ["unshare", "-rm", "sh", "-c"]
    small_disk = "mount -t tmpfs -o size=1100k tmpfs disk"
    if not shutil.which("unshare") or subprocess.run([*mount, small_disk]).returncode:
        pytest.skip("this system does not let a test mount a small disk")
    server = serve(served(whimsical))
    script = f'{small_disk}; "$@"; code=$?; cp -r disk/run run; exit $code'
    arguments = map(str, command_for(server, episodes=6, out="disk/run"))
    done = subprocess.run([*mount, script, "sh", *COMMAND, *arguments], capture_output=True)
    assert (done.returncode, b"the disk is full" in done.stderr) == (1, True), done.stderr
    assert len(logged("run")) == len(server.requests) > 0
    resumed = showdown_json(*command_for(server, episodes=6))
    assert (resumed["complete"], resumed["decisions"]) == (True, len(server.requests))


def test_a_log_that_cannot_grow_stops_the_run_and_stays_whole():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20 + 100, resource.RLIM_INFINITY))

    arguments = ("run", "holdem", "-n", 50, "--out", "run")
    stopped = showdown_json(*arguments, expect=1, preexec_fn=limit_files)
    assert LOG.read_bytes().endswith(b"\n")
    assert stopped == showdown_json("report", "run")
    assert scores(showdown_json(*arguments)) == scores(run("holdem", episodes=50))


@pytest.fixture
def unbroken():
    return run("holdem", "bot:random", episodes=2, out="run")


@pytest.mark.parametrize("cut", [1, 2, 200])
def test_a_torn_last_line_is_dropped(unbroken, cut):
    whole = LOG.read_bytes()
    LOG.write_bytes(whole[:-cut])
    assert report("run").decisions == unbroken.decisions - (cut > 1)
    assert run("holdem", "bot:random", episodes=2, out="run") == unbroken
    assert LOG.read_bytes() == whole


def changed(line, **fields):
    return json.dumps(json.loads(line) | fields)


def legal_actions(line):
    return json.loads(line)["legal_actions"]


def values(line):
    return json.loads(line)["values"]


def with_the_worst_as_best(line):
    worst = min(values(line), key=values(line).get)
    return changed(line, action=worst, best_actions=[worst], loss=0.0)


DAMAGE = {
    "cut": lambda lines: lines[4][:50],
    "zeros": lambda lines: "\0" * 80,
    "repeated": lambda lines: lines[3],
    "another loss": lambda lines: changed(lines[4], loss=9.5),
    "illegal action": lambda lines: changed(lines[4], action="all_in"),
    "other cards": lambda lines: changed(lines[4], observation={"hole_cards": ["As", "As"]}),
    "no values, and a gain": lambda lines: changed(lines[4], values=None, loss=-9.5),
    "no grade at all": lambda lines: changed(lines[4], values=None, best_actions=None, loss=None),
    "other best actions": lambda lines: changed(lines[4], best_actions=legal_actions(lines[4])),
    "a worse action as best": lambda lines: with_the_worst_as_best(lines[4]),
    "a value too many": lambda lines: changed(lines[4], values=values(lines[4]) | {"all_in": -9}),
    "no observation": lambda lines: changed(lines[4], observation={}),
    "no such episode": lambda lines: changed(lines[4], episode=2),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_elsewhere_is_named_by_its_line_and_left_alone(unbroken, kind):
    lines = LOG.read_text().splitlines()
    lines[4] = DAMAGE[kind](lines)
    LOG.write_text(damaged := "\n".join(lines) + "\n")
    with pytest.raises(InputError, match="line 5, is damaged"):
        run("holdem", "bot:random", episodes=2, out="run")
    with pytest.raises(InputError, match="line 5, is damaged"):
        report("run")
    assert LOG.read_text() == damaged


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"model": "bot:simple"}, 'model differs ("bot:random" against "bot:simple")'),
        ({"system_prompt": "Play well."}, "system prompt differs"),
        ({"ruleset": {"ante": 20}}, "options.ruleset.ante differs (10 against 20)"),
        ({"options": {"hints": False}}, "options.hints differs"),
        ({"temperature": 0.7}, "temperature differs (null against 0.7)"),
        ({"seed": 1}, "seed differs"),
        ({"strict": True}, "strict differs"),
        ({"game": "count"}, "game differs"),
    ],
)
def test_another_experiment_is_refused_by_name(unbroken, change, named):
    before = {path.name: path.read_bytes() for path in Path("run").iterdir()}
    with pytest.raises(InputError) as refusal:
        run(**{"game": "holdem", "model": "bot:random", "episodes": 3, "out": "run"} | change)
    assert named in str(refusal.value)
    assert {path.name: path.read_bytes() for path in Path("run").iterdir()} == before


def test_more_episodes_extend_a_run_and_fewer_lose_nothing(unbroken):
    first_two = LOG.read_bytes()
    longer = run("holdem", "bot:random", episodes=3, concurrency=2, out="run")
    assert LOG.read_bytes().startswith(first_two)
    assert scores(longer) == scores(run("holdem", "bot:random", episodes=3))
    assert run("holdem", "bot:random", episodes=2, out="run") == unbroken
    assert report("run") == longer


def test_the_same_command_finds_its_own_folder():
    folder = run("holdem", "bot:random", episodes=1).folder
    assert folder.startswith(str(Path("runs/holdem-bot-random-")))
    assert showdown_json("run", "holdem", "-m", "bot:random", "-n", 2)["folder"] == folder
    assert run("holdem", "bot:random", episodes=1, seed=1).folder != folder


@pytest.mark.parametrize("game", ["holdem", "poker"])
def test_another_process_and_thread_count_give_the_same_log(game):
    """The engine starts a thread for each core it may use, and shares a poker key among them."""
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    if len(cores) < 2:
        pytest.skip("needs two cores, and a way to hold a process to one")
    command = ("run", game, "-m", "bot:random", "-n", 4)
    showdown(*command, "--out", "run")
    showdown(
        *(*command, "--concurrency", 1, "--out", "again"),
        env=os.environ | {"PYTHONHASHSEED": "7"},
        preexec_fn=lambda: os.sched_setaffinity(0, {min(cores)}),
    )
    assert sorted(map(str, logged("again"))) == sorted(map(str, logged("run"))) != []


def test_a_stopped_run_does_not_favour_the_hands_that_finish_first():
    """Hand 2 hangs on its first decision while many later ones end. Only 0 and 1 may count."""
    third_hand = logged(run("holdem", "bot:aggressive", episodes=1).folder)[2]["observation"]

    def model(messages):
        if json.loads(messages[1]["content"]) == third_hand:
            wait_until(lambda: len(logged("run")) > 40)
            raise ConnectionError
        time.sleep(0.002)
        return whimsical(messages)

    with pytest.raises(RunStopped) as stop:
        run("holdem", model, episodes=2, out="run")
    summary = stop.value.summary
    first_two = [r["loss"] for r in logged("run") if (r["episode"], r["sample"]) < (0, 2)]
    assert (summary.samples, summary.ev_loss.mean) == (2, pytest.approx(sum(first_two) / 2))
    assert summary.decisions > 40
    assert any("Unfinished" in note for note in summary.notes)
