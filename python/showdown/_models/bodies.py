"""The body of a request, in each API. Only what the user asked for is sent."""

from typing import Any
from urllib.parse import urlsplit

from showdown._base.errors import InputError
from showdown._base.providers import PROVIDERS, provider_of
from showdown._base.validation import merged
from showdown._models.player import request_messages
from showdown._models.settings import ModelSettings
from showdown.games import Decision, ReplyFormat

MESSAGES_MAX_TOKENS = 64_000
"""The Messages API has no default limit, and refuses a request without one."""

SCHEMA_LIMITS = ("maxLength", "minimum", "maximum")
"""Schema keywords that some providers refuse. The reply reader checks them whatever was sent."""

_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
# The fields that decide each setting, in any API. A server may prefer any of them to ours.
_FIELDS_OF_SETTING = {
    "max_tokens": _TOKEN_LIMITS,
    "max_completion_tokens": _TOKEN_LIMITS,
    "temperature": ("temperature",),
    "reasoning_effort": ("reasoning_effort", "reasoning.effort", "output_config.effort"),
    "structured_output": ("response_format", "text.format", "output_config.format"),
}


def check_flags_in_force(settings: ModelSettings) -> None:
    """Refuse settings under which a flag would be recorded, and something else sent."""
    if settings.api == "messages" and settings.system_role and "system" in settings.extra_body:
        raise InputError("--extra-body cannot set 'system', which the run sets itself")
    for setting, fields in _FIELDS_OF_SETTING.items():
        given = getattr(settings, setting)
        for field in () if given is None or given is False else fields:
            if _changes(settings.extra_body, field, given):
                flag = "--" + setting.replace("_", "-")
                raise InputError(f"--extra-body would override {flag} ({field}): give one of them")


def request_body(
    decision: Decision,
    model: str,
    settings: ModelSettings,
    reply_format: ReplyFormat,
    *,
    schema_limits: bool = True,
) -> dict[str, Any]:
    """`model` is the name that the server knows, without the provider's prefix."""
    messages = request_messages(decision, settings)
    limit = settings.token_limit
    effort = settings.reasoning_effort
    provider = _provider(settings)
    schema = None
    if settings.structured_output:
        schema = reply_format.schema(decision.legal_actions)
        if not schema_limits or settings.api == "messages" or "claude" in model.lower():
            for field in schema["properties"].values():
                for keyword in SCHEMA_LIMITS:
                    field.pop(keyword, None)
    named_schema = {"name": "reply", "strict": True, "schema": schema}

    fields: dict[str, Any]
    if settings.api == "responses":
        fields = {
            "input": messages,
            "max_output_tokens": limit,
            "reasoning": effort and {"effort": effort},
            "text": schema and {"format": {"type": "json_schema", **named_schema}},
            "store": False,  # OpenAI keeps each response unless it is told not to
        }
    elif settings.api == "messages":
        output = {"effort": effort, "format": schema and {"type": "json_schema", "schema": schema}}
        fields = {
            "system": messages[0]["content"] if settings.system_role else None,
            "messages": messages[-1:],
            "max_tokens": limit or MESSAGES_MAX_TOKENS,
            "output_config": _given(output) or None,
        }
    else:
        fields = {
            "messages": messages,
            "max_tokens": settings.max_tokens,
            "max_completion_tokens": settings.max_completion_tokens,
            "reasoning_effort": effort,
            "response_format": schema and {"type": "json_schema", "json_schema": named_schema},
        }
        # Ollama ignores max_completion_tokens, and most of OpenRouter's providers do not list it.
        if provider in ("ollama", "openrouter"):
            fields |= {"max_tokens": limit, "max_completion_tokens": None}
        if provider == "openrouter":  # only in this form does it translate an effort for any model
            fields |= {"reasoning": effort and {"effort": effort}, "reasoning_effort": None}
        if settings.stream:
            fields["stream_options"] = {"include_usage": True}
    # Otherwise OpenRouter drops whatever the provider that it picks does not support.
    if provider == "openrouter" and (schema or effort or settings.temperature is not None):
        fields["provider"] = {"require_parameters": True}
    fields |= {"temperature": settings.temperature, "stream": settings.stream or None}
    return merged(_given({"model": model, **fields}), settings.extra_body)


def _provider(settings: ModelSettings) -> str | None:
    """The provider whose address the base URL is, or else the one in the model's name."""
    host = urlsplit(settings.base_url or "").netloc.replace("127.0.0.1", "localhost")
    at_host = (name for name, known in PROVIDERS.items() if urlsplit(known.base_url).netloc == host)
    return next(at_host, provider_of(settings.model))


def _changes(extra: Any, field: str, given: object) -> bool:
    """Whether merging `extra` leaves the dotted `field` with a value other than `given`."""
    for name in field.split("."):
        if not isinstance(extra, dict):
            return True
        if name not in extra:
            return False
        extra = extra[name]
    return bool(extra != given)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
