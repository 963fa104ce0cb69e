"""A run's settings. One name serves as the flag, the keyword argument and the key in run.json."""

from collections.abc import Sequence
from typing import Annotated, Any, Self, TypedDict

from pydantic import Field, JsonValue, model_validator

from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES, MAX_SEED
from showdown._models import ModelSettings, without_secrets

DEFAULT_CONCURRENCY = 8

# A resumed run may change these, because they change no question and no grade.
MAY_CHANGE = frozenset(
    {
        "episodes",
        "concurrency",
        "max_retries",
        "base_url",
        "api_key_var",
        "stream",
        "extra_headers",
        "requests_per_minute",
        "cached_input_price",
        "cache_write_price",
        "input_price",
        "output_price",
        "max_cost",
        "keep_going",
        "allow_model_change",
    }
)
# It may raise these, and then asks again whatever they had cut short.
LIMITS = frozenset({"deadline", "max_tokens", "max_completion_tokens"})


class RunSettings(TypedDict, total=False):
    """The further keyword arguments of `run` and `arun`. docs/running.md describes each."""

    exam: bool | None
    concurrency: int | None
    deadline: float | None
    strict: bool | None
    keep_going: bool | None
    allow_model_change: bool | None
    base_url: str | None
    api_key_var: str | None
    api: str | None
    extra_headers: dict[str, str] | None
    requests_per_minute: float | None
    cached_input_price: float | None
    cache_write_price: float | None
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
    seats: dict[str, dict[str, Any]] | None


class RunConfig(ModelSettings):
    """Everything that a run was asked to do: the settings of the model under test, and these."""

    game: str
    options: dict[str, Any]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    episodes: Annotated[int, Field(ge=1, le=MAX_EPISODES)]
    exam: bool = Field(default=False, exclude_if=lambda exam: not exam)
    spots_digest: str | None = Field(default=None, exclude_if=lambda digest: not digest)
    """Of the file of spots, unless the options hold them."""
    strict: bool = False
    keep_going: bool = Field(default=False, exclude_if=lambda given: not given)
    allow_model_change: bool = Field(default=False, exclude_if=lambda given: not given)
    concurrency: Annotated[int, Field(ge=1, le=1024)] = DEFAULT_CONCURRENCY
    max_cost: Annotated[float, Field(gt=0)] | None = None
    seats: dict[str, dict[str, JsonValue]] = Field({}, exclude_if=lambda seats: not seats)
    """The other models' own settings, by their name."""

    @model_validator(mode="after")
    def _cap_needs_prices(self) -> Self:
        if self.max_cost is not None and self.input_price is None:
            raise ValueError("--max-cost needs --input-price and --output-price")
        return self

    def by_seat(self, other_players: Sequence[str]) -> dict[str | None, ModelSettings]:
        """The settings of each model at the table. None is the model under test."""
        if strangers := sorted(self.seats.keys() - set(other_players)):
            seated = ", ".join(other_players) or "none"
            raise InputError(f"--seats names {strangers[0]!r}, and the other models are: {seated}")
        settings: dict[str | None, ModelSettings] = {None: self}
        for name in other_players:
            settings[name] = self.for_other_seat(name, self.seats.get(name, {}))
        return settings

    def experiment(self, leaving_out: frozenset[str] = frozenset()) -> dict[str, Any]:
        """The settings that can change a question or a grade, as JSON.

        They are hashed to name a run's default folder. So a setting that is newer than the first
        release is left out until it is used, and a command keeps the folder that it had.
        """
        left_out = {"seats", *MAY_CHANGE, *leaving_out}
        seats = {
            name: fixed
            for name, own in self.seats.items()
            if (fixed := {key: value for key, value in own.items() if key not in left_out})
        }
        settings = self.model_dump(mode="json", exclude=left_out)
        return settings | ({"seats": seats} if seats else {})

    def without_secrets(self) -> Self:
        """The copy that may be stored."""
        seats = {name: without_secrets(own) for name, own in self.seats.items()}
        return self.model_copy(update=without_secrets(dict(self)) | {"seats": seats})
