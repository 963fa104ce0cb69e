"""Hugging Face `datasets` reads our files, and its rows feed our rewards."""

import json
import os
from pathlib import Path

import pytest

# Without this, loading even a local file reports to the hub.
os.environ["HF_HUB_OFFLINE"] = "1"

from datasets import load_dataset

from showdown import grade
from showdown._play.rows import legal_values, read_rows
from showdown.datasets import Recipe
from showdown.integrations.trl import ev_reward
from support.pages import ROOT, run_page

FORMATS = {"json": "rows.jsonl", "parquet": "rows.parquet"}


def loaded(recipe, builder, n):
    recipe.write(FORMATS[builder], n)
    return load_dataset(builder, data_files=FORMATS[builder], split="train", cache_dir="cache")


@pytest.mark.parametrize("builder", FORMATS)
@pytest.mark.parametrize(
    ("game", "options", "n"),
    [
        ("holdem", {}, 6000),  # several of the loader's chunks, and two row groups
        ("holdem", {"ruleset": {"ante": 20}}, 50),
        ("count", {}, 200),
        ("count", {"memory": "notes"}, 50),
        ("poker", {}, 50),
    ],
)
def test_every_row_comes_back(builder, game, options, n):
    recipe = Recipe(game, options=options)
    for theirs, ours in zip(loaded(recipe, builder, n), recipe.rows(n), strict=True):
        assert legal_values(theirs.pop("values")) == pytest.approx(ours.pop("values"), abs=1e-9)
        for name in ("margin", "standard_error", "beliefs"):
            assert theirs.pop(name, 0) == pytest.approx(ours.pop(name, 0), abs=1e-9)
        if builder == "parquet":
            theirs |= {name: json.loads(theirs[name]) for name in ("observation", "options")}
        assert theirs == ours


@pytest.mark.parametrize("builder", FORMATS)
@pytest.mark.parametrize("game", ["holdem", "count", "poker", "endgame"])
def test_loaded_columns_feed_the_reward(builder, game):
    recipe = Recipe(game, supervised=True)
    columns = loaded(recipe, builder, 40)[:]
    targets = [messages[-1:] for messages in columns["messages"]]
    rewards = ev_reward(prompts=columns.pop("messages"), completions=targets, **columns)
    grades = [grade(row, row["messages"][-1]["content"]) for row in recipe.rows(40)]
    assert rewards == pytest.approx([-record.loss for record in grades], abs=1e-9)
    # The Count's targets do not know the hidden table, which its keys do.
    assert game == "count" or rewards == pytest.approx([0] * 40, abs=1e-9)


@pytest.mark.parametrize("builder", FORMATS)
@pytest.mark.parametrize(("save", "name"), [("to_json", "b.jsonl"), ("to_parquet", "b.parquet")])
def test_we_read_what_it_saves_again(builder, save, name):
    recipe = Recipe("holdem")
    getattr(loaded(recipe, builder, 30).filter(lambda row: row["margin"] < 1), save)(name)
    close = [row for row in recipe.rows(30) if row["margin"] < 1]
    assert len(close) > 5
    for read, row in zip(read_rows(Path(name)), close, strict=True):
        assert read["values"] == pytest.approx(row["values"], abs=1e-9)
        assert (read["messages"], read["observation"]) == (row["messages"], row["observation"])


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    run_page(ROOT / "docs/frameworks/trl.md", tmp_path)
