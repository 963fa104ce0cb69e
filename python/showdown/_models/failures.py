"""Sorts a provider's errors: which are transient, how long to wait, and what the real cause is."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any


class Kind(Enum):
    TRANSIENT = auto()
    RATE_LIMIT = auto()
    UNREACHABLE = auto()
    QUOTA_SPENT = auto()
    PERMANENT = auto()
    FILTERED = auto()
    """A content filter blocked this one prompt. It is read as a refusal, and the run goes on."""


class RequestFailed(Exception):
    """One request got no reply from the model. `wait` is the seconds that the server asked for."""

    def __init__(
        self, cause: str, kind: Kind = Kind.TRANSIENT, status: int | None = None, wait: float = 0.0
    ) -> None:
        super().__init__(cause)
        self.kind = kind
        self.status = status
        self.wait = wait


_QUOTA_SPENT = re.compile(r"insufficient_quota|billing_hard_limit|credit balance|PerDay")
# A code counts only as a code: a server's complaint about a field of that name is no filter.
_FILTERED = re.compile(
    r'"(code|type)\\?":\s*\\?"(content_filter|invalid_prompt|content_policy_violation'
    r"|bio_policy|data_inspection_failed)|flagged_input|Content Exists Risk|PROHIBITED_CONTENT"
    r"|content (filtering|management) policy"
)
_GEMINI_RETRY_DELAY = re.compile(r'retryDelay\\?":\s*\\?"(\d+(?:\.\d+)?)s')
_GROQ_AT_CAPACITY = 498


def provider_failure(
    status: int, body: str, headers: Mapping[str, str] | None = None
) -> RequestFailed:
    """The failure that an error's status and body stand for. Status 200 is an error with none."""
    wait = _asked_wait(headers or {}, body)
    if status in (200, 400, 403, 422, 451) and _FILTERED.search(body):
        kind = Kind.FILTERED
    elif (status == 402 and not wait) or (status < 500 and _QUOTA_SPENT.search(body)):
        kind = Kind.QUOTA_SPENT
    elif status in (402, 429, _GROQ_AT_CAPACITY):
        kind = Kind.RATE_LIMIT
    elif status in (200, 408, 409, 425) or status >= 500:
        kind = Kind.TRANSIENT
    else:
        kind = Kind.PERMANENT
    what = "the response is an error" if status == 200 else f"HTTP {status}"
    return RequestFailed(f"{what}: {_cause(body)}", kind, status, wait)


def json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _cause(body: str) -> str:
    match json_or_none(body):
        # OpenRouter's own message says only that the provider behind it failed.
        case {"error": {"message": str(text), "metadata": {"raw": raw}}}:
            return f"{text}: {_cause(raw if isinstance(raw, str) else json.dumps(raw))}"
        # Gemini wraps its error in a list.
        case {"error": {"message": str(text)}} | [{"error": {"message": str(text)}}]:
            return _cause(text)  # a gateway's message is often the JSON of another error
        case {"error": str(text)} | {"message": str(text)} | {"detail": str(text)}:
            return text
    return body


def _asked_wait(headers: Mapping[str, str], body: str) -> float:
    """In seconds, however the server says it. Zero if it does not."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    delay = _GEMINI_RETRY_DELAY.search(body)
    return float(delay[1]) if delay else 0.0
