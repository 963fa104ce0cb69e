"""How figures and other people's text are written on the page."""

import json
from typing import Any

from markupsafe import Markup

from showdown._base.text import counted, listed_ranks, percent, span, spelled_out


def with_controls_spelled_out(value: object) -> object:
    """Jinja passes every value through this, just before it escapes and writes it."""
    # Markup comes from other templates, whose values have been through here already.
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return spelled_out(value)


def clipped(text: str, limit: int) -> str:
    """Cuts long text in the middle, not at the end, since an answer usually comes last.

    >>> print(clipped("Let me think. I fold", 12))
    Let me
    [… 8 characters left out …]
    I fold
    """
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out …]\n{text[-half:]}"


def signed(number: float, digits: int = 4) -> str:
    return f"{number:+z,.{digits}f}"


def fixed(number: float, digits: int = 4) -> str:
    return f"{number:z,.{digits}f}"


def three_digits(number: float) -> str:
    """Three significant digits. From 100 up, the nearest whole number."""
    return f"{number:z,.0f}" if abs(number) >= 100 else f"{number:z.3g}"


def with_commas(number: int) -> str:
    return f"{number:,}"


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


FILTERS = {
    function.__name__: function
    for function in (
        *(clipped, signed, fixed, three_digits, percent, with_commas, counted, as_json),
        *(span, listed_ranks),
    )
}
