"""Finds the JSON objects in a model's text, leaving out what it wrote while thinking."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

# A failed parse can cost a pass over the whole text, so bounding failures keeps reading linear.
MAX_BROKEN_OBJECTS = 100

_THINKING_ENDS = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_LANDMARK = re.compile(
    rf'(?P<object>\{{\s*+")|(?P<thinking><think(?:ing)?>)|{_THINKING_ENDS.pattern}', re.IGNORECASE
)


class Members(list[tuple[str, object]]):
    """An object's members in order. A dict would hide a name that is given twice."""


# Not strict: a raw line break in a string spoils the format, but the action can still be read.
_DECODER = json.JSONDecoder(object_pairs_hook=Members, strict=False)


@dataclass(frozen=True, slots=True)
class Answer:
    """The part of a reply that counts, and the outermost objects in it."""

    text: str
    objects: list[Members]


def find_answer(text: str) -> Answer:
    """Scan once from the left, so that a tag quoted inside an object is not taken for a tag."""
    objects: list[Members] = []
    start = position = broken = 0
    while landmark := _LANDMARK.search(text, position):
        position = landmark.end()
        if landmark["object"]:
            try:
                members, position = _DECODER.raw_decode(text, landmark.start())
            except (ValueError, RecursionError):
                broken += 1
                if broken > MAX_BROKEN_OBJECTS:
                    return Answer(text, [])
            else:
                objects.append(members)
        elif landmark["thinking"]:
            end = _THINKING_ENDS.search(text, position)
            if end is None:
                return Answer(text[start : landmark.start()], objects)
            position = end.start()
        else:
            objects.clear()
            start = position
    return Answer(text[start:], objects)


def is_json(text: str) -> bool:
    """Whether a strict parser takes the whole of `text`."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
