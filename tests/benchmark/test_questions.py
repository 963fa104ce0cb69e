"""A version of the benchmark is its questions. If they change, it needs another number."""

import json
import os
from hashlib import sha256
from pathlib import Path

import pytest

from support.cli import logged, showdown_json

DIGESTS = {"1": "361688923197dd59"}
FIRST_TWELVE = {"1": "11a2f35836867e05"}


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
@pytest.mark.parametrize(("portable", "threads"), [("1", "3"), ("0", "1")])
def test_they_are_the_same_on_every_cpu_path_and_any_number_of_threads(portable, threads, tmp_path):
    machine = {"SHOWDOWN_PORTABLE": portable, "RAYON_NUM_THREADS": threads}
    nothing_cached = os.environ | machine | {"SHOWDOWN_CACHE_DIR": str(tmp_path)}
    result = showdown_json("benchmark", "-m", "bot:textbook", env=nothing_cached)
    assert digest(result) == DIGESTS[result["version"]]
