"""Wording that messages, the terminal and the report's page share."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

# Control characters, line separators, the marks that reorder text, and lone surrogates.
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def spelled_out(text: str) -> str:
    """Text with the characters that a terminal or a browser would hide or obey made visible."""
    lines = text.replace("\r\n", "\n")
    return _UNSEEN.sub(lambda match: match[0].encode("unicode_escape").decode(), lines)


def percent(share: float) -> str:
    """A share that never rounds to all or none unless it is."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:z.1%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def differences(before: Any, after: Any, name: str = "") -> Iterator[str]:
    """Name each place where two JSON values differ."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from differences(before.get(key), after.get(key), f"{name}.{key}".lstrip("."))
    elif before != after:
        shown = f"{json.dumps(before)} against {json.dumps(after)}"
        yield f"{name} differs ({shown})" if len(shown) <= 120 else f"{name} differs"
