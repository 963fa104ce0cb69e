"""One seat's model: its name, server, sampling, limits and prices."""

import os
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from showdown._base.errors import InputError
from showdown._base.providers import provider_of
from showdown._base.validation import validated
from showdown._models.endpoints import checked_url
from showdown._models.secrets import HIDDEN, public_url, split_body
from showdown.games import Usage

DEFAULT_MAX_RETRIES = 8  # their waits add up to over a minute, the window of most rate limits
_CACHE_WRITE_FACTOR = 1.25  # what Anthropic and OpenAI charge, as a multiple of the input price

# These are meant for one server, and can hold its secrets.
_FOR_ONE_SERVER = {"base_url", "api_key_var", "api", "extra_body", "extra_headers"}


def _stored_if_set(default: object) -> Any:
    """A setting that the first release lacked. Storing its default would rename default folders."""
    return Field(default=default, exclude_if=lambda value: value == default)


class ModelSettings(BaseModel):
    """Each name is also a flag and a keyword of `run`. docs/running.md describes them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    model: Annotated[str, Field(min_length=1)]
    deadline: Annotated[float, Field(gt=0, le=86_400)] | None = None

    base_url: str | None = None
    api_key_var: str | None = None
    api: Literal["chat", "responses", "messages"] = _stored_if_set("chat")
    extra_headers: dict[str, str] = _stored_if_set({})
    requests_per_minute: Annotated[float, Field(gt=0)] | None = _stored_if_set(None)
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
    cached_input_price: Annotated[float, Field(ge=0)] | None = _stored_if_set(None)
    cache_write_price: Annotated[float, Field(ge=0)] | None = _stored_if_set(None)

    @model_validator(mode="before")
    @classmethod
    def _choose_api(cls, given: Any) -> Any:
        """Anthropic's Chat Completions endpoint takes these two settings, and ignores them."""
        match given:
            case {"model": str(name)} if provider_of(name) == "anthropic" and (
                given.get("structured_output") or given.get("reasoning_effort")
            ):
                return {"api": "messages", **given}
        return given

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give both --input-price and --output-price, or neither")
        cache_prices = (self.cached_input_price, self.cache_write_price)
        if self.input_price is None and cache_prices != (None, None):
            raise ValueError("a cache's price needs --input-price and --output-price")
        if taken := sorted(self.extra_body.keys() & {"model", "messages", "input", "stream"}):
            raise ValueError(f"--extra-body cannot set {taken[0]!r}, which the run sets itself")
        return self

    @property
    def token_limit(self) -> int | None:
        return self.max_completion_tokens or self.max_tokens

    @property
    def advice_if_silent(self) -> str:
        """What to do about a model that has stopped answering."""
        longer = " If the model is only slow, raise --deadline." if self.deadline else ""
        return f"Check that the server is still working.{longer}"

    def for_other_seat(self, name: str, own: Mapping[str, Any]) -> "ModelSettings":
        """The settings of another model at the table: its `own`, and these for the rest.

        A seat at another server inherits nothing that was meant for this one.
        """
        same_server = provider_of(name) in (None, provider_of(self.model)) and "base_url" not in own
        shared = set(ModelSettings.model_fields) - (set() if same_server else _FOR_ONE_SERVER)
        given = {**self.model_dump(include=shared), **own, "model": name}
        return validated(ModelSettings, given, f"the settings of seat {name!r}")

    def headers(self) -> dict[str, str]:
        """`extra_headers` as sent, with each ${NAME} taken from the environment."""
        headers = {name: os.path.expandvars(v).strip() for name, v in self.extra_headers.items()}
        for name, value in headers.items():
            if unset := re.search(r"\$\{(\w+)\}", value):
                raise InputError(f"--extra-headers needs the variable {unset[1]}, which is not set")
            if not (re.fullmatch(r"[\w.-]+", name, re.ASCII) and re.fullmatch("[ -~]*", value)):
                raise InputError("--extra-headers takes names such as X-Team, and ASCII values")
        return headers

    def cost(self, usage: Usage) -> float | None:
        """The cost at the user's prices, which are per million tokens."""
        if self.input_price is None or self.output_price is None:
            return None
        read, written = usage.cached_input_tokens or 0, usage.cache_write_tokens or 0
        read_price, write_price = self.cached_input_price, self.cache_write_price
        cost = usage.input_tokens * self.input_price + usage.output_tokens * self.output_price
        if read_price is not None:
            cost -= read * (self.input_price - read_price)
        if write_price is None:
            write_price = _CACHE_WRITE_FACTOR * self.input_price
        return (cost + written * (write_price - self.input_price)) / 1e6


def without_keys(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings by name, less those that can hold one server's key."""
    kept = {k: v for k, v in settings.items() if k not in ("api_key_var", "extra_headers")}
    if isinstance(body := kept.get("extra_body"), dict):
        kept["extra_body"] = {k: v for k, v in body.items() if not split_body({k: v})[1]}
    return kept


def without_secrets(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings by name, as they may be stored."""
    public = dict(settings)
    if public.get("base_url") is not None:
        public["base_url"] = public_url(checked_url(public["base_url"]))
    if "extra_body" in public:
        public["extra_body"] = split_body(public["extra_body"])[0]
    if public.get("extra_headers"):  # any header can be a key, whatever its name
        public["extra_headers"] = dict.fromkeys(public["extra_headers"], HIDDEN)
    return public
