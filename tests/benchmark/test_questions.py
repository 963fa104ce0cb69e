"""A version of the benchmark is its questions. If they change, it needs another number."""

import json
import os
import subprocess
import sys
from functools import partial
from hashlib import sha256
from pathlib import Path

import pytest

from support.cli import COMMAND, logged, showdown_json

DIGESTS = {"1": "fdbf37d7925cebd4"}
FIRST_TWELVE = {"1": "a6b2603f7355b0ba"}


def digest(result):
    """Of all that a model is sent and graded by. A weight's last bits may differ by machine."""
    asked = sha256()
    for part in result["textbook"]["parts"].values():
        header = json.loads(Path(part["folder"], "run.json").read_bytes())
        asked.update(header["system_prompt"].encode())
        for question in logged(part["folder"], "questions.jsonl"):
            decision, key = question["decision"], question["key"]
            facts = decision["prompt"], decision["legal_actions"], key["best_actions"]
            numbers = [question["weight"], *key["values"].values()]
            asked.update(json.dumps([facts, [f"{x:z.5f}" for x in numbers]]).encode())
    return asked.hexdigest()[:16]


def test_the_first_questions_are_those_of_this_version():
    result = showdown_json("benchmark", "-n", 12)
    assert digest(result) == FIRST_TWELVE[result["version"]]
    assert result["models"][0]["score"]["mean"] == 100


@pytest.mark.slow
def test_all_of_them_are_and_the_bots_mark_the_scale():
    result = showdown_json("benchmark")
    assert digest(result) == DIGESTS[result["version"]]
    best, textbook, chance = (each["score"] for each in result["models"])
    assert best["mean"] == 100
    assert chance["low"] < 0 < chance["high"] < textbook["low"] < textbook["high"] < 50
    assert [each["questions"] for each in result["models"]] == [1200] * 3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it keeps a process to one core")
def test_they_are_the_same_on_the_portable_path_and_one_thread(tmp_path):
    uncached = os.environ | {"SHOWDOWN_PORTABLE": "1", "SHOWDOWN_CACHE_DIR": str(tmp_path)}
    one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
    command = [*COMMAND, "benchmark", "-m", "bot:textbook", "--json"]
    result = json.loads(subprocess.check_output(command, env=uncached, preexec_fn=one_core))
    assert digest(result) == DIGESTS[result["version"]]
