"""The functions that showdown.yaml names."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from showdown import games
from showdown._base.extras import require
from showdown._base.statistics import gamma_interval
from showdown._base.validation import validated
from showdown._play.questions import DEFAULT_QUESTIONS
from showdown._play.rows import grade
from showdown.datasets import Recipe
from showdown.games import Options


class _Arguments(Options):
    game: str = "holdem"
    episodes: int = DEFAULT_QUESTIONS
    seed: int | None = None
    options: dict[str, Any] | None = None
    system_prompt: str | None = None


def questions(showdown: Mapping[str, Any] | None = None, **_: Any) -> dict[str, Any]:
    """The harness passes its `--metadata` mixed with the model's arguments, so ours have a key."""
    given = validated(_Arguments, showdown or {}, "the metadata for showdown")
    recipe = Recipe(exam=True, **given.model_dump(exclude={"episodes"}))
    game, documents = games.make(given.game, given.options), []
    for row in recipe.rows(given.episodes):
        system, user = (message["content"] for message in row["messages"])
        # The row is kept as text, because its fields differ by stage and a column's cannot.
        group = game.situation(row["observation"]).group
        rest = json.dumps({**row, "messages": None, "group": group})
        documents.append(
            {"system": system, "prompt": user, "best": row["best_actions"][0], "row": rest}
        )
    return {"test": require("datasets", "lm-eval").Dataset.from_list(documents)}


def graded(document: Mapping[str, str], replies: Sequence[str | None]) -> dict[str, Any]:
    """What one answer adds to each metric."""
    row = json.loads(document["row"])
    record = grade(row, replies[0])
    loss = row["weight"] * (record.loss or 0.0)
    stake = row["weight"] * (max(row["values"].values()) - min(row["values"].values()))
    return {
        "ev_loss": loss,
        "ev_loss_low": (loss, stake, row["group"]),
        "ev_loss_high": (loss, stake, row["group"]),
        "format_rate": float(record.kept_format),
        "fallback_rate": float(record.fallback is not None),
    }


def low_end(answers: Sequence[tuple[float, float, str]]) -> float:
    return gamma_interval(*zip(*answers, strict=True)).low


def high_end(answers: Sequence[tuple[float, float, str]]) -> float:
    return gamma_interval(*zip(*answers, strict=True)).high
