"""A model's reply, and the graded record of it that becomes one line of the log."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from showdown.games._decision import Message

FallbackKind = Literal["malformed", "illegal", "empty", "truncated", "refusal", "timeout"]


class Usage(BaseModel):
    """The tokens of one request. `output_tokens` includes any reasoning tokens."""

    model_config = ConfigDict(frozen=True)

    input_tokens: NonNegativeInt
    output_tokens: NonNegativeInt
    reasoning_tokens: NonNegativeInt | None = None
    cached_input_tokens: NonNegativeInt | None = Field(
        default=None, exclude_if=lambda count: not count
    )
    """How many of `input_tokens` the provider read from its cache."""
    cache_write_tokens: NonNegativeInt | None = Field(
        default=None, exclude_if=lambda count: not count
    )
    """How many of `input_tokens` the provider wrote to its cache."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What came back from a model. A model function may return one in place of bare text."""

    text: str | None
    reasoning: str | None = None
    refusal: str | None = None
    finish_reason: str | None = None
    usage: Usage | None = None
    timed_out: bool = False
    latency: float | None = None
    """Seconds, for the attempt that was answered."""
    retries: int = 0
    model: str | None = None
    """The model that the server says answered."""


ModelFunction = Callable[[list[Message]], str | Reply | Awaitable[str | Reply | None] | None]
"""A model in Python: a function or coroutine from messages to text."""


class Record(BaseModel):
    """One graded decision. docs/run-folder.md describes each field."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    episode: NonNegativeInt
    id: str
    sample: int
    seat: int
    player: str | None
    stage: str
    observation: dict[str, Any]
    legal_actions: tuple[str, ...]

    reply: str | None
    reasoning: str | None
    refusal: str | None
    finish_reason: str | None

    action: str | None
    fields: dict[str, str | float]
    faults: tuple[str, ...]
    fallback: FallbackKind | None

    values: dict[str, float] | None
    best_actions: tuple[str, ...] | None
    standard_error: float | None
    loss: float | None
    beliefs: dict[str, float] | None = Field(default=None, exclude_if=lambda truths: not truths)
    worked_out: dict[str, Any] = Field(default_factory=dict, exclude_if=lambda found: not found)

    usage: Usage | None
    latency: float | None
    retries: int
    model: str | None = Field(default=None, exclude_if=lambda name: name is None)

    @property
    def correct(self) -> bool | None:
        """Whether the action played was a best one. None where there is no answer key."""
        return None if self.best_actions is None else self.action in self.best_actions

    @property
    def tied(self) -> bool:
        """Whether every legal action was a best one, so that no answer could be wrong."""
        return self.best_actions is not None and len(self.best_actions) == len(self.legal_actions)

    @property
    def kept_format(self) -> bool:
        """Whether the reply was exactly what the prompt asked for."""
        return self.fallback is None and not self.faults


def storable(text: str) -> str:
    """Spell out lone surrogates, which UTF-8 and most JSON readers cannot hold."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()
