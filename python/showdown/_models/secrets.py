"""Keeps keys out of files and messages."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html.entities import html5
from typing import Any
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from showdown.games import Reply

HIDDEN = "[hidden]"

# Local servers take placeholders such as "x" or "EMPTY". Hiding those would mangle replies.
_SHORTEST_SECRET = 8
# Some gateways carry a token as a step of the path. Ordinary steps are words such as "v1".
_SHORTEST_PATH_SECRET = 16
_SECRET_NAME = re.compile(
    r"api[-_]?key|secret|password|authorization|(^|[-_])key$|(^|(access|auth|api)[-_]?)token$",
    re.IGNORECASE,
)
# The marks of an escape, which each gateway that passes the text on may escape again.
_BACKSLASH = r"(?:\\|%5c){1,16}"
_PERCENT = "%(?:25){0,3}"
_SEMICOLON = "(?:;|%3b)"
_AMPERSAND = rf"(?:&|%26|\\{{1,16}}u0026)(?:amp{_SEMICOLON}){{0,3}}"


def public_url(url: str) -> str:
    """`url` without its user, password and query, or any step of its path that may be a key."""
    parts = urlsplit(url)
    steps = (HIDDEN if len(s) >= _SHORTEST_PATH_SECRET else s for s in parts.path.split("/"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{'/'.join(steps)}"


def basic_credentials(url: str) -> str:
    """The URL's user and password as an Authorization header holds them: in UTF-8, as curl's."""
    parts = urlsplit(url)
    return b64encode(unquote_to_bytes(f"{parts.username or ''}:{parts.password or ''}")).decode()


def url_secrets(url: str) -> list[str]:
    """The pieces that `public_url` leaves out, in each form that they are sent in."""
    parts = urlsplit(url)
    steps = [step for step in parts.path.split("/") if len(step) >= _SHORTEST_PATH_SECRET]
    values = [pair.split("=", 1)[-1] for pair in parts.query.split("&")]
    pieces = filter(None, (parts.username, parts.password, basic_credentials(url), *steps, *values))
    return [form for piece in pieces for form in (piece, unquote(piece))]


def split_body(body: Any) -> tuple[Any, list[str]]:
    """`body` with the value of each field that is named like a key hidden, and those values."""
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
    """Hides known secrets in text that a server or a library wrote, however it escaped them."""

    def __init__(self, secrets: Iterable[str]) -> None:
        long_enough = {secret for secret in secrets if len(secret) >= _SHORTEST_SECRET}
        self._patterns = [
            re.compile("".join(map(_spellings, secret)))
            for secret in sorted(long_enough, key=len, reverse=True)
        ]

    def __call__(self, text: str) -> str:
        for pattern in self._patterns:
            text = pattern.sub(HIDDEN, text)
        return text

    def reply(self, reply: Reply) -> Reply:
        return replace(
            reply,
            text=reply.text and self(reply.text),
            reasoning=reply.reasoning and self(reply.reasoning),
            refusal=reply.refusal and self(reply.refusal),
            finish_reason=reply.finish_reason and self(reply.finish_reason),
            model=reply.model and self(reply.model),
        )


def _spellings(character: str) -> str:
    """A pattern for `character` as it is, and as JSON, a URL or HTML can write it."""
    alike = " +" if character in " +" else character  # a query reads a plus as a space
    escapes = "|".join(escape for each in alike for escape in _escapes(each))
    # Escapes come first, or a secret that ends in & would leave "amp;" behind.
    pattern = f"(?:(?i:{escapes})|[{re.escape(alike)}])"
    return pattern if character.isalnum() else f"(?i:{_BACKSLASH})?{pattern}"


def _escapes(character: str) -> Iterator[str]:
    code = ord(character)
    if not (character.isascii() and character.isalnum()):
        names = (name for name, meant in html5.items() if meant == character and name[-1] == ";")
        yield from (_AMPERSAND + name[:-1] + _SEMICOLON for name in names)
    if character in "\b\f\n\r\t":
        yield _BACKSLASH + json.dumps(character)[2]
    yield f"{_AMPERSAND}(?:#|%23)(?:0*{code}|x0*{code:x}){_SEMICOLON}"
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    yield "".join(f"{_BACKSLASH}u{unit}" for unit in units)
    yield "".join(f"{_PERCENT}{byte:02x}" for byte in character.encode("utf-8", "surrogatepass"))
