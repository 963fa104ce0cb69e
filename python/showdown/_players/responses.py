"""Reads a server's response, and tells the model's reply from the provider's failure."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from showdown._players.failures import RequestFailed, json_or_none, provider_failure
from showdown.games import Reply, Usage

# Each API's way to say why a reply ended, in the words of Chat Completions.
_FINISH_REASONS = {
    **dict.fromkeys(("end_turn", "stop_sequence", "completed"), "stop"),
    **dict.fromkeys(("max_tokens", "max_output_tokens", "model_length"), "length"),
    "model_context_window_exceeded": "length",
    **dict.fromkeys(("refusal", "sensitive"), "content_filter"),
}
# These say that the server gave up, not that the model finished.
_SERVER_GAVE_UP = (
    *("error", "abort", "aborted", "cancelled", "failed", "queued", "in_progress"),
    *("insufficient_system_resource", "network_error"),
)
# No request has this many tokens. A larger count is a server's bug, and would overflow a cost.
_MOST_TOKENS = 10**9


def read_response(status: int, body: str, headers: Mapping[str, str] | None = None) -> Reply:
    """The reply in a whole response of any of the three APIs. Raises `RequestFailed`."""
    if status != 200:
        raise provider_failure(status, body, headers)
    parts = ReplyParts()
    parts.add(body)
    return parts.reply(body)


def filtered_reply(failure: RequestFailed) -> Reply:
    """A filter's block as a refusal. It counts no tokens, so that a capped run can go on."""
    return Reply(None, refusal=str(failure), usage=Usage(input_tokens=0, output_tokens=0))


class ReplyParts:
    """Gathers a reply from one response, or from each event of a stream."""

    def __init__(self) -> None:
        self.finish_reason: str | None = None
        self._usage: object = None
        self._has_message = False
        self._pieces: dict[str, list[str]] = {"text": [], "thinking": [], "refusal": [], "tool": []}

    @property
    def has_content(self) -> bool:
        return any(map(any, self._pieces.values()))

    def add(self, text: str) -> None:
        response = json_or_none(text)
        if not isinstance(response, dict):
            raise RequestFailed(f"the response is not a model's reply: {text}", status=200)
        _raise_any_error(response)
        self._usage = response.get("usage") or _at(response, "x_groq", "usage") or self._usage
        match response:
            case {"choices": [dict() as choice, *_]}:  # Chat Completions
                content = choice.get("message") or choice.get("delta")
                reason = choice.get("finish_reason")
            case {"output": list() as content}:  # Responses
                reason = _at(response, "incomplete_details", "reason") or response.get("status")
            case {"content": list() as content}:  # Messages
                reason = response.get("stop_reason")
            case _:
                return
        if reason in _SERVER_GAVE_UP:
            raise RequestFailed(f"the server did not finish the request ({reason})")
        if reason and isinstance(reason, str):
            self.finish_reason = _FINISH_REASONS.get(reason, reason)
        self._has_message |= isinstance(content, dict | list)
        try:
            self._sort(content, "text")
        except RecursionError:
            raise RequestFailed("the response is nested too deeply") from None

    def reply(self, body: str = "") -> Reply:
        """What was gathered. `body` is shown if that is no reply."""
        if self.finish_reason != "content_filter":
            if not self._has_message:
                raise RequestFailed(f"the response has no choices with a message: {body}")
            if not self.has_content and _sent_and_received(self._usage) == (0, 0):
                raise RequestFailed("the response is empty and counts no token, so no model ran")
        text, thinking, refusal, tool = map("".join, self._pieces.values())
        only_a_call = tool and not text.strip() and self.finish_reason != "length"
        return Reply(
            text if self._pieces["text"] else None,
            reasoning=thinking + tool or None,  # a tool call is logged, and never played
            refusal=refusal or None,
            finish_reason="tool_calls" if only_a_call else self.finish_reason,
            usage=_usage(self._usage),
        )

    def _sort(self, content: object, kind: str) -> None:
        """File a string, a message or a list of typed parts under its kind of piece."""
        match content:
            case str():
                self._pieces[kind].append(content)
            case list():
                for part in content:
                    self._sort(part, kind)
            case {"type": "text" | "output_text" | "summary_text" | "reasoning_text", "text": text}:
                self._sort(text, kind)
            case {"type": "thinking" | "reasoning" as name, **rest}:
                fields = (name, "text", "summary", "content")
                self._sort(next(filter(None, map(rest.get, fields)), None), "thinking")
            case {"function": {"arguments": call}} | {"type": "function_call", "arguments": call}:
                self._sort(call, "tool")
            case {"type": "tool_use", "input": call}:
                self._sort(json.dumps(call), "tool")
            case dict():
                self._sort(content.get("content"), kind)
                self._sort(content.get("reasoning_content") or content.get("reasoning"), "thinking")
                self._sort(content.get("refusal"), "refusal")
                self._sort(content.get("tool_calls"), "tool")


def _raise_any_error(response: dict[str, Any]) -> None:
    """A 200 can carry an error: at its top, in its choice, or in Groq's own field."""
    choices = response.get("choices")
    choice = choices[0] if choices and isinstance(choices, list) else None
    for holder in (response, choice, response.get("x_groq")):
        if error := _at(holder, "error"):
            code = _at(error, "code")
            status = code if isinstance(code, int) and 400 <= code < 600 else 200
            raise provider_failure(status, json.dumps({"error": error}))


def _usage(usage: object) -> Usage | None:
    sent, received = _sent_and_received(usage)
    # Messages counts cached input apart from the rest. The others include it.
    cache_read = _count(usage, "cache_read_input_tokens")
    if sent is not None and _at(usage, "prompt_tokens") is None:
        sent += (cache_read or 0) + (_count(usage, "cache_creation_input_tokens") or 0)
    # No prompt is empty, so a server that counts none is not counting.
    if not sent or received is None:
        return None
    cached = (
        _count(usage, "prompt_tokens_details", "cached_tokens")
        or _count(usage, "input_tokens_details", "cached_tokens")
        or _count(usage, "prompt_cache_hit_tokens")  # DeepSeek
        or cache_read
    )
    details = (
        "completion_tokens_details" if _at(usage, "prompt_tokens") else "output_tokens_details"
    )
    return Usage(
        input_tokens=sent,
        # Some providers bill thinking but count it only in the total.
        output_tokens=max(received, (_count(usage, "total_tokens") or 0) - sent),
        reasoning_tokens=_count(usage, details, "reasoning_tokens"),
        cached_input_tokens=cached and min(cached, sent),
    )


def _sent_and_received(usage: object) -> tuple[int | None, int | None]:
    if _at(usage, "prompt_tokens") is None:
        return _count(usage, "input_tokens"), _count(usage, "output_tokens")
    return _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")


def _count(usage: object, *path: str) -> int | None:
    count = _at(usage, *path)
    return count if type(count) is int and 0 <= count <= _MOST_TOKENS else None


def _at(value: Any, *path: str) -> Any:
    """What stands at `path` in nested objects, or None. A server can put anything anywhere."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
