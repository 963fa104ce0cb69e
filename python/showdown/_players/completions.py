"""Reads a Chat Completions response, and tells the model's reply from the provider's failure."""

from __future__ import annotations

import json
import re
from typing import Any

from showdown.games import Reply, Usage

_QUOTA_SPENT = re.compile(r"insufficient_quota|billing_hard_limit|credit balance|PerDay")
_PASSING_STATUSES = (408, 409, 425, 429)


class RequestFailed(Exception):
    """One request got no reply from the model."""

    def __init__(
        self, cause: str, *, status: int | None = None, retry: bool = True, wait: float = 0.0
    ) -> None:
        super().__init__(cause)
        self.status = status
        self.retry = retry
        self.wait = wait


def http_failure(status: int, body: str, wait: float = 0.0) -> RequestFailed:
    """The failure that an HTTP status and its body stand for."""
    if status == 429 and _QUOTA_SPENT.search(body):
        # 402 is the status that other providers give for the same thing.
        return RequestFailed(f"HTTP 429: {_error_text(body)}", status=402, retry=False)
    passing = status >= 500 or status in _PASSING_STATUSES
    return RequestFailed(
        f"HTTP {status}: {_error_text(body)}", status=status, retry=passing, wait=wait
    )


def read_completion(body: str) -> Reply:
    """The reply in a 200 response."""
    completion = _parse(body)
    choice = _first_choice(completion)
    if choice is None or not isinstance(choice.get("message"), dict):
        raise RequestFailed(f"the response has no choices with a message: {body}")
    return _reply([choice["message"]], choice.get("finish_reason"), completion.get("usage"))


def read_stream(body: str) -> Reply:
    """The reply in a 200 response of server-sent events."""
    events = re.findall(r"^data:(.*)$", body, re.MULTILINE)
    deltas, finish_reason, usage = [], None, None
    for event in events:
        if event.strip() != "[DONE]":
            chunk = _parse(event)
            choice = _first_choice(chunk) or {}
            if isinstance(choice.get("delta"), dict):
                deltas.append(choice["delta"])
            finish_reason = choice.get("finish_reason") or finish_reason
            usage = chunk.get("usage") or usage
    if finish_reason is None:
        raise RequestFailed(f"the stream ended before the reply did: {body}")
    return _reply(deltas, finish_reason, usage)


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _error_text(body: str) -> str:
    match _json(body):
        # Gemini wraps its error in a list.
        case {"error": {"message": str(text)}} | [{"error": {"message": str(text)}}]:
            return text
        case {"error": str(text)} | {"message": str(text)} | {"detail": str(text)}:
            return text
    return body


def _parse(text: str) -> dict[str, Any]:
    completion = _json(text)
    if not isinstance(completion, dict):
        raise RequestFailed(f"the response is not a chat completion: {text}", status=200)
    choice = _first_choice(completion) or {}
    error = completion.get("error") or choice.get("error")
    match error:
        case {"code": int(status)} if 400 <= status < 600:
            raise http_failure(status, json.dumps({"error": error}))
    if error or choice.get("finish_reason") in ("error", "insufficient_system_resource"):
        raise RequestFailed(
            f"the response is an error: {_error_text(text)}", retry=not _QUOTA_SPENT.search(text)
        )
    return completion


def _first_choice(completion: dict[str, Any]) -> dict[str, Any] | None:
    match completion.get("choices"):
        case [dict() as choice, *_]:
            return choice
    return None


def _reply(messages: list[dict[str, Any]], finish_reason: object, usage: object) -> Reply:
    """Join a whole message, or a stream's pieces of one."""
    pieces: dict[str, list[str]] = {"text": [], "thinking": [], "refusal": []}
    for message in messages:
        reasoning = message.get("reasoning_content") or message.get("reasoning")
        _sort_content(message.get("content"), "text", pieces)
        _sort_content(reasoning, "thinking", pieces)
        _sort_content(message.get("refusal"), "refusal", pieces)
    return Reply(
        "".join(pieces["text"]) if pieces["text"] else None,
        reasoning="".join(pieces["thinking"]) or None,
        refusal="".join(pieces["refusal"]) or None,
        finish_reason=finish_reason if isinstance(finish_reason, str) else None,
        usage=_usage(usage),
    )


def _sort_content(content: object, kind: str, pieces: dict[str, list[str]]) -> None:
    """File a string, or a list of typed parts, under the reply's text, thinking or refusal."""
    match content:
        case str():
            pieces[kind].append(content)
        case list():
            for part in content:
                _sort_content(part, kind, pieces)
        case {"type": "text" | "output_text", "text": text}:
            _sort_content(text, kind, pieces)
        case {"type": "thinking" | "reasoning" as name, **rest}:
            _sort_content(rest.get(name) or rest.get("text"), "thinking", pieces)
        case {"type": "refusal", "refusal": text}:
            _sort_content(text, "refusal", pieces)


def _usage(usage: object) -> Usage | None:
    if not isinstance(usage, dict):
        return None
    sent, received = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    if sent is None or received is None:
        return None
    # Some providers bill thinking but count it only in the total.
    billed = max(received, (_count(usage, "total_tokens") or 0) - sent)
    reasoning = _count(usage.get("completion_tokens_details"), "reasoning_tokens")
    return Usage(input_tokens=sent, output_tokens=billed, reasoning_tokens=reasoning)


def _count(counts: object, name: str) -> int | None:
    count = counts.get(name) if isinstance(counts, dict) else None
    return count if isinstance(count, int) and count >= 0 else None
