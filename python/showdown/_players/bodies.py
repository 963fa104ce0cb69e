"""The body of a request, in each API. Only what the user asked for is sent."""

from __future__ import annotations

from typing import Any

from showdown._players.player import request_messages
from showdown._players.settings import ModelSettings
from showdown._validation import merged
from showdown.games import Decision, ReplyFormat

MESSAGES_MAX_TOKENS = 64_000
"""The Messages API has no default limit, and refuses a request without one."""

SCHEMA_LIMITS = ("maxLength", "minimum", "maximum")
"""Schema keywords that some providers refuse. The reply reader checks them whatever was sent."""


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
    limit = settings.max_completion_tokens or settings.max_tokens
    effort = settings.reasoning_effort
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
        if settings.stream:
            fields["stream_options"] = {"include_usage": True}
    fields |= {"temperature": settings.temperature, "stream": settings.stream or None}
    return merged(_given({"model": model, **fields}), settings.extra_body)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
