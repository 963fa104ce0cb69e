"""Folders written in each released format. They are never regenerated: later releases adapt."""

import json
import re
import shutil
from pathlib import Path

import pytest

from showdown import InputError, report, run
from showdown._runs.config import RunConfig
from showdown._runs.folder import Header
from showdown.games import Record, Usage
from support.cli import showdown
from support.models import served, whimsical
from support.pages import ROOT
from support.releases import assert_holds

SAMPLES = sorted((ROOT / "tests/data/runs").glob("v*/*"))


def test_each_game_has_a_sample():
    assert {"holdem", "count", "poker"} <= {sample.name for sample in SAMPLES}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_stored_run_opens_whole_and_can_be_extended(sample, serve):
    stored = json.loads((sample / "summary.json").read_text())
    corrected = {"accuracy"} if sample.name == "count" else set()  # it took ties for right answers
    assert_holds(report(sample).model_dump(mode="json"), stored, corrected)

    shutil.copytree(sample, "run")
    config = json.loads((sample / "run.json").read_text())["config"]
    config |= {"episodes": config["episodes"] + 1, "base_url": serve(served(whimsical)).url}
    extended = run(**config, out="run")
    assert extended.complete
    assert extended.decisions > stored["decisions"]
    log = Path("run/decisions.jsonl").read_bytes()
    assert log.startswith((sample / "decisions.jsonl").read_bytes())


def test_a_newer_format_is_refused_by_name():
    run("holdem", episodes=1, out="run")
    Path("run/run.json").write_text(newer := '{"format_version": 2, "everything": "else"}')
    for command in (("report", "run"), ("run", "holdem", "--out", "run")):
        assert "format version 2" in showdown(*command, expect=2).stderr
    assert Path("run/run.json").read_text() == newer


def test_someone_elses_run_json_is_not_replaced():
    Path("run.json").write_text('{"my": "settings"}')
    with pytest.raises(InputError, match=r"run\.json"):
        run("holdem", episodes=1, out=".")
    assert Path("run.json").read_text() == '{"my": "settings"}'


@pytest.mark.parametrize("model", [Header, RunConfig, Record, Usage])
def test_the_manual_names_every_stored_field(model):
    named = re.findall(r"`(\w+)`", (ROOT / "docs/run-folder.md").read_text("utf-8"))
    assert set(model.model_fields) <= set(named)
