"""A run's settings. One name serves as the flag, the keyword argument and the key in run.json."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Self, TypedDict

from pydantic import Field, model_validator

from showdown._players import ModelSettings
from showdown.games._game import MAX_EPISODES, MAX_SEED

DEFAULT_CONCURRENCY = 8

# These can change between the sittings of one run, because they change no question and no grade.
MAY_CHANGE = frozenset(
    {
        "episodes",
        "concurrency",
        "max_retries",
        "base_url",
        "api_key_var",
        "stream",
        "input_price",
        "output_price",
        "max_cost",
    }
)


class RunSettings(TypedDict, total=False):
    """The further keyword arguments of `run` and `arun`. docs/running.md describes each."""

    concurrency: int | None
    deadline: float | None
    strict: bool | None
    base_url: str | None
    api_key_var: str | None
    max_retries: int | None
    temperature: float | None
    max_tokens: int | None
    max_completion_tokens: int | None
    reasoning_effort: str | None
    structured_output: bool | None
    system_role: bool | None
    stream: bool | None
    extra_body: dict[str, Any] | None
    input_price: float | None
    output_price: float | None
    max_cost: float | None


class RunConfig(ModelSettings):
    """Everything that a run was asked to do: the settings of the model under test, and these."""

    game: str
    options: dict[str, Any]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    episodes: Annotated[int, Field(ge=1, le=MAX_EPISODES)]
    strict: bool = False
    concurrency: Annotated[int, Field(ge=1, le=1024)] = DEFAULT_CONCURRENCY
    max_cost: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _cap_needs_prices(self) -> Self:
        if self.max_cost is not None and self.input_price is None:
            raise ValueError("--max-cost needs --input-price and --output-price")
        return self

    def by_seat(self, other_players: Iterable[str]) -> dict[str | None, ModelSettings]:
        """The settings of each model at the table. None is the model under test."""
        return {None: self, **{name: self.for_other_seat(name, {}) for name in other_players}}
