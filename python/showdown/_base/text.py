"""Wording that messages, the terminal and the report's page share."""

import json
import re
from collections.abc import Iterator, Sequence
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


def rate(share: float | None) -> str:
    return "-" if share is None else percent(share)


def span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def listed_ranks(ranks: Sequence[int]) -> str:
    """Rising ranks, in short.

    >>> listed_ranks([1, 3, 4, 5])
    '#1, #3-5'
    """
    firsts = (rank for rank in ranks if rank - 1 not in ranks)
    lasts = (rank for rank in ranks if rank + 1 not in ranks)
    return ", ".join(f"#{span(*ends)}" for ends in zip(firsts, lasts, strict=True))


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
