"""The arguments that every game takes in verifiers, beside its own options."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from showdown import games
from showdown._base.limits import MAX_SEED

MAX_ROWS = 1_000_000  # verifiers holds a dataset in memory

BENCHMARK = "benchmark"
"""Accepted in place of a game's name."""

FILTERS = {
    "stages",
    "min_margin",
    "max_margin",
    "split",
    "test_fraction",
    "played_by",
    "unique",
    "balance",
}


class Arguments(games.Options):
    """docs/frameworks/verifiers.md describes each."""

    dataset_size: Annotated[int, Field(ge=1, le=MAX_ROWS)] | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    system_prompt: str | None = None
    strict: bool = False
    exam: bool = False
    single_decisions: bool = False
    stages: list[str] | None = None
    min_margin: float | None = None
    max_margin: float | None = None
    split: Literal["train", "test"] | None = None
    test_fraction: float | None = None
    played_by: str | None = None
    unique: bool | None = None
    balance: Literal["stage", "action"] | None = None
    belief_weight: Annotated[float, Field(ge=0)] = 0.0

    @model_validator(mode="after")
    def _filters_need_single_decisions(self) -> Self:
        if self.exam and self.filters:
            raise ValueError(f"an exam chooses its questions, so it takes no {min(self.filters)}")
        # Whole hands and shoes have a training side too, but no test side.
        picks = self.filters.keys() - ({"split"} if self.split == "train" else set())
        if picks and not self.single_decisions:
            raise ValueError(f"{min(picks)} picks decisions, so it needs single_decisions")
        return self

    @property
    def one_decision_a_row(self) -> bool:
        return self.exam or self.single_decisions

    @property
    def filters(self) -> dict[str, Any]:
        """The keyword arguments of `Recipe` that were given."""
        return self.model_dump(include=FILTERS, exclude_none=True)


def option_fields(game: str) -> dict[str, Any]:
    """The fields of a game's options. Where a name is also ours, ours does the same job."""
    if game == BENCHMARK:
        return {}
    fields = games.make(game).options_type.model_fields
    return {name: field for name, field in fields.items() if name not in Arguments.model_fields}


def picked(given: Mapping[str, Any], names: Mapping[str, Any]) -> dict[str, Any]:
    """Those of these names that were given. None asks for the default."""
    return {name: given[name] for name in names if given.get(name) is not None}
