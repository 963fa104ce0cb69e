"""Keeps keys out of files and messages."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

HIDDEN = "[hidden]"

# Local servers take placeholders such as "x" or "EMPTY". Hiding those would mangle replies.
_SHORTEST_SECRET = 8
# Some gateways carry a token as a step of the path. Ordinary steps are words such as "v1".
_SHORTEST_PATH_SECRET = 16
_SECRET_NAME = re.compile(
    r"api[-_]?key|secret|password|authorization|(^|[-_])key$|(^|(access|auth|api)[-_]?)token$",
    re.IGNORECASE,
)


def public_url(url: str) -> str:
    """`url` without its user, password and query, or any step of its path that may be a key."""
    parts = urlsplit(url)
    steps = (HIDDEN if len(s) >= _SHORTEST_PATH_SECRET else s for s in parts.path.split("/"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{'/'.join(steps)}"


def url_secrets(url: str) -> list[str]:
    """The pieces that `public_url` leaves out."""
    parts = urlsplit(url)
    steps = [step for step in parts.path.split("/") if len(step) >= _SHORTEST_PATH_SECRET]
    pieces = [unquote(piece or "") for piece in (parts.username, parts.password, *steps)]
    return pieces + [value for _, value in parse_qsl(parts.query)]


def split_body(body: Any) -> tuple[Any, list[str]]:
    """Extra body fields with each that is named like a key hidden, and the values hidden."""
    secrets: list[str] = []

    def hide(value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {key: hide(inner, key) for key, inner in value.items()}
        if isinstance(value, list):
            return [hide(inner, name) for inner in value]
        if isinstance(value, str) and _SECRET_NAME.search(name):
            secrets.append(value)
            return HIDDEN
        return value

    return hide(body), secrets


class Redactor:
    """Hides known secrets in text that a server or a library wrote."""

    def __init__(self, secrets: Iterable[str]) -> None:
        forms = {form for secret in secrets for form in (secret, quote(secret, safe=""))}
        long_enough = (form for form in forms if len(form) >= _SHORTEST_SECRET)
        self._secrets = sorted(long_enough, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return text
