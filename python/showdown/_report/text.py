"""How figures and other people's text are written on the page."""

from __future__ import annotations

import json
import re
from typing import Any

from markupsafe import Markup

# Control characters, the marks that reorder text, and lone surrogates.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def spelled_out(value: object) -> object:
    """Text with the characters that a browser would hide or obey made visible."""
    # Markup is the templates' own, and its text has been through here already.
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return _UNSEEN.sub(lambda match: match[0].encode("unicode_escape").decode(), value)


def clipped(text: str, limit: int) -> str:
    """Long text without its middle, since an answer usually comes last."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out …]\n{text[-half:]}"


def signed(number: float, digits: int = 4) -> str:
    return f"{number:+z,.{digits}f}"


def plain(number: float, digits: int = 4) -> str:
    return f"{number:z,.{digits}f}"


def rough(number: float) -> str:
    """Three significant digits, or all of the whole ones."""
    return f"{number:z,.0f}" if abs(number) >= 100 else f"{number:z.3g}"


def percent(share: float) -> str:
    """A share that never rounds to all or none unless it is."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:z.1%}"


def whole(number: int) -> str:
    return f"{number:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


FILTERS = {
    function.__name__: function
    for function in (clipped, signed, plain, rough, percent, whole, counted, as_json)
}
