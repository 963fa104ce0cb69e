"""How figures and other people's text are written on the page."""

from __future__ import annotations

import json
from typing import Any

from markupsafe import Markup

from showdown._text import counted, percent, spelled_out


def visible(value: object) -> object:
    """What every value goes through on its way into a template."""
    # Markup is the templates' own, and its text has been through here already.
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return spelled_out(value)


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


def whole(number: int) -> str:
    return f"{number:,}"


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


FILTERS = {
    function.__name__: function
    for function in (clipped, signed, plain, rough, percent, whole, counted, as_json)
}
