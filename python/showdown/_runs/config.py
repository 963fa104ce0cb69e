"""A run's settings. One name serves as the flag, the keyword argument and the key in run.json."""

from __future__ import annotations

from typing import Annotated, Any, Self, TypedDict

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from showdown.games import Usage
from showdown.games._game import MAX_EPISODES, MAX_SEED

DEFAULT_CONCURRENCY = 8
DEFAULT_MAX_RETRIES = 6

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


class RunConfig(BaseModel):
    """Everything that a run was asked to do."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    game: str
    options: dict[str, Any]
    model: Annotated[str, Field(min_length=1)]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    episodes: Annotated[int, Field(ge=1, le=MAX_EPISODES)]
    deadline: Annotated[float, Field(gt=0, le=86_400)]
    strict: bool = False

    concurrency: Annotated[int, Field(ge=1, le=1024)] = DEFAULT_CONCURRENCY
    base_url: str | None = None
    api_key_var: str | None = None
    max_retries: Annotated[int, Field(ge=0, le=100)] = DEFAULT_MAX_RETRIES

    temperature: Annotated[float, Field(ge=0)] | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    max_completion_tokens: Annotated[int, Field(ge=1)] | None = None
    reasoning_effort: str | None = None
    structured_output: bool = False
    system_role: bool = True
    stream: bool = False
    extra_body: dict[str, JsonValue] = {}

    input_price: Annotated[float, Field(ge=0)] | None = None
    output_price: Annotated[float, Field(ge=0)] | None = None
    max_cost: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give both --input-price and --output-price, or neither")
        if self.max_cost is not None and self.input_price is None:
            raise ValueError("--max-cost needs --input-price and --output-price")
        if taken := sorted(self.extra_body.keys() & {"model", "messages", "stream"}):
            raise ValueError(f"--extra-body cannot set {taken[0]!r}, which the run sets itself")
        return self

    def cost(self, usage: Usage) -> float | None:
        """What these tokens cost at the user's prices, which are per million."""
        if self.input_price is None or self.output_price is None:
            return None
        return (
            usage.input_tokens * self.input_price + usage.output_tokens * self.output_price
        ) / 1e6
