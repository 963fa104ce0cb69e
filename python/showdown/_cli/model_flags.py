"""The flags for a model's server, requests and prices, which `run` and `benchmark` share."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from showdown._cli import arguments
from showdown._models import DEFAULT_MAX_RETRIES
from showdown._runs import DEFAULT_CONCURRENCY

_SERVER, _REQUEST, _COST = "Server", "Sent only if given", "Cost"


def _flag(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, metavar=metavar)


def _flags(
    deadline: Annotated[
        float | None,
        _flag(
            _SERVER,
            "Time for one reply. Only Hold'em's sessions have one by default.",
            metavar="SECONDS",
        ),
    ] = None,
    keep_going: Annotated[
        bool | None,
        _flag(_SERVER, "Score a streak of late, cut-off or empty replies.", "--keep-going"),
    ] = None,
    base_url: Annotated[
        str | None, _flag(_SERVER, "An OpenAI-style server.", metavar="URL")
    ] = None,
    api_key_var: Annotated[
        str | None, _flag(_SERVER, "The variable that holds the key.", metavar="NAME")
    ] = None,
    api: Annotated[
        str | None,
        _flag(_SERVER, "chat (Chat Completions), responses or messages.", metavar="NAME"),
    ] = None,
    allow_model_change: Annotated[
        bool | None,
        _flag(_SERVER, "Go on if the server names another model.", "--allow-model-change"),
    ] = None,
    extra_headers: Annotated[
        str | None, _flag(_SERVER, "More headers. Their values are never stored.", metavar="JSON")
    ] = None,
    requests_per_minute: Annotated[
        float | None, _flag(_SERVER, "Send no more than this to each model.")
    ] = None,
    concurrency: Annotated[
        int | None, _flag(_SERVER, f"Requests at a time. {DEFAULT_CONCURRENCY} by default.")
    ] = None,
    max_retries: Annotated[
        int | None, _flag(_SERVER, f"Retries of one request. {DEFAULT_MAX_RETRIES} by default.")
    ] = None,
    system_role: Annotated[
        bool | None, _flag(_SERVER, "Without it, the system prompt opens the user message.")
    ] = None,
    stream: Annotated[
        bool | None, _flag(_SERVER, "For servers that only stream.", "--stream")
    ] = None,
    temperature: Annotated[float | None, _flag(_REQUEST, "Sampling temperature.")] = None,
    max_tokens: Annotated[int | None, _flag(_REQUEST, "The token limit of most servers.")] = None,
    max_completion_tokens: Annotated[
        int | None, _flag(_REQUEST, "The token limit of OpenAI's reasoning models.")
    ] = None,
    reasoning_effort: Annotated[str | None, _flag(_REQUEST, "Such as low or high.")] = None,
    structured_output: Annotated[
        bool | None,
        _flag(_REQUEST, "Send the reply schema as response_format.", "--structured-output"),
    ] = None,
    extra_body: Annotated[
        str | None, _flag(_REQUEST, "More fields for the request's body.", metavar="JSON")
    ] = None,
    input_price: Annotated[float | None, _flag(_COST, "Per million input tokens.")] = None,
    output_price: Annotated[float | None, _flag(_COST, "Per million output tokens.")] = None,
    cached_input_price: Annotated[
        float | None, _flag(_COST, "Per million input tokens read from a cache.")
    ] = None,
    cache_write_price: Annotated[
        float | None, _flag(_COST, "Per million written to a cache. 1.25 times input by default.")
    ] = None,
    max_cost: Annotated[float | None, _flag(_COST, "Stop here, ready to resume.")] = None,
) -> None:
    """Only its signature is used."""


def with_model_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Tell Typer that the command's `**flags` are these."""
    *own, _ = inspect.signature(command).parameters.values()
    shared = inspect.signature(_flags).parameters.values()
    vars(command)["__signature__"] = inspect.Signature([*own, *shared])
    return command


def as_keywords(flags: dict[str, Any]) -> dict[str, Any]:
    """As `showdown.run` takes them."""
    return flags | {
        "extra_body": arguments.json_object(flags["extra_body"], "--extra-body"),
        "extra_headers": arguments.json_object(flags["extra_headers"], "--extra-headers"),
    }
