"""Finds the JSON objects in a model's text, leaving out what it wrote while thinking."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from showdown.games._thinking import MARKER, after_leading_element, find_end, read_marker

# A failed parse can cost a pass over the whole text, so bounding failures keeps reading linear.
MAX_BROKEN_OBJECTS = 100
# The repair library can scan its whole input again at each punctuation mark, so both are bounded.
MAX_REPAIRED_CHARS = 20_000
MAX_REPAIRED_MARKS = 500

_OBJECT_START = r"""(?P<object>\{\s*+(?:"|(?P<not_json>['“]|\w++\s*+:)))"""
_LANDMARK = re.compile(f"{_OBJECT_START}|{MARKER.pattern}")
# From a brace to its partner. It ignores strings, because broken quotes are the usual fault.
_BRACED = re.compile(r"\{(?:[^{}]++|\{[^{}]*+\})*+\}")

Members = tuple[tuple[str, object], ...]
"""An object's members in order. A dict would hide a name that is given twice."""

_STRICT_DECODER = json.JSONDecoder(object_pairs_hook=tuple)
# A raw line break in a string spoils the format, but the action can still be read.
_LENIENT_DECODER = json.JSONDecoder(object_pairs_hook=tuple, strict=False)


class Answer(NamedTuple):
    """The part of a reply that counts, and the outermost objects in it."""

    text: str
    objects: list[Members]
    follows_thinking: bool = False


@dataclass
class _Passage:
    """Text between two stretches of thinking. `broken` is where its broken objects start."""

    start: int
    end: int
    objects: list[Members]
    broken: list[int]
    follows_stray_end: bool = False


def find_answer(text: str, field: str, *, is_whole: bool = False) -> Answer:
    """Read `text`. An object that is almost JSON is repaired if it names `field`.

    `is_whole` says that the model stopped by itself, so that nothing was cut off.
    """
    passages = _passages(text, after_leading_element(text, field))
    if not passages:
        return Answer(text, [])
    # What comes after more thinking replaces an answer. If nothing does, the answer stands.
    first = len(passages) - 1
    for index, each in enumerate(passages):
        has_words = each.follows_stray_end and MARKER.sub("", text[each.start : each.end]).strip()
        if each.objects or each.broken or has_words:
            first = index
    answer = passages[first]

    braced = {at: _BRACED.match(text, at, answer.end) for at in answer.broken[:MAX_BROKEN_OBJECTS]}
    repaired = _repair(list(braced.values()), field)
    if repaired is None or len(answer.broken) > MAX_BROKEN_OBJECTS:
        objects = []
    else:
        unclosed = (text[at : answer.end] for at in braced if is_whole and not braced[at])
        closed = filter(None, (_with_last_brace(each, field) for each in unclosed))
        objects = [*repaired, *closed, *answer.objects]
    said = "".join(text[each.start : each.end] for each in passages[first:])
    return Answer(said, objects, follows_thinking=answer.start > 0)


def _passages(text: str, position: int) -> list[_Passage]:
    """What stands outside thinking, from `position` on. Nothing, if too many objects are broken."""
    # One scan from the left, so that a marker quoted inside an object is not taken for a marker.
    passages = [_Passage(position, len(text), [], [])]
    ended: set[str] = set()
    never_ended: set[str] = set()
    failed_parses = 0
    while landmark := _LANDMARK.search(text, position):
        passage, position = passages[-1], landmark.end()
        if landmark["not_json"]:
            passage.broken.append(landmark.start())
        elif landmark["object"]:
            try:
                members, position = _LENIENT_DECODER.raw_decode(text, landmark.start())
                passage.objects.append(members)
            except (ValueError, RecursionError):
                passage.broken.append(landmark.start())
                failed_parses += 1
                if failed_parses > MAX_BROKEN_OBJECTS:
                    return []
        elif marker := read_marker(landmark):
            if marker.opens:
                end = None if marker.kind in never_ended else find_end(text, position, marker.kind)
                if end is None and marker.may_be_heading:
                    never_ended.add(marker.kind)
                    continue
                if end is None:
                    passage.end = landmark.start()
                    break
                position = end
            elif marker.kind not in ended:  # the chat template opened it, so all before is a draft
                passages.clear()
            ended.add(marker.kind)
            passage.end = landmark.start()
            passages.append(_Passage(position, len(text), [], [], not marker.opens))
    return passages


def _with_last_brace(text: str, field: str) -> Members | None:
    """The object that `text` starts with, if it lacks only its last brace."""
    try:
        _LENIENT_DECODER.raw_decode(text)
    except json.JSONDecodeError as error:
        if field not in text[error.pos :]:
            with suppress(ValueError):
                members: Members = _LENIENT_DECODER.decode(text[: error.pos].rstrip(", \r\n") + "}")
                return members
    except (ValueError, RecursionError):
        pass
    return None


def whole_object(text: str) -> Members | None:
    """The members of `text`, if it is one valid object and nothing else."""
    text = text.strip(" \t\r\n")
    try:
        value, end = _STRICT_DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return None
    return value if end == len(text) and isinstance(value, tuple) else None


def _repair(braced: list[re.Match[str] | None], field: str) -> list[Members] | None:
    """The broken objects that name `field`, repaired. None if one cannot be read with certainty.

    An object that never closes is left alone, because the library would guess how it ends.
    """
    texts = [match[0] for match in braced if match and field in match[0]]
    if not texts:
        return []
    if sum(map(len, texts)) > MAX_REPAIRED_CHARS:
        return None
    if len(re.findall(r"[^\w\s.]", "".join(texts))) > MAX_REPAIRED_MARKS:
        return None
    name = re.compile(rf"""\b{re.escape(field)}["'”]?\s*+:""")
    # Of two values for one name the library keeps the last, which would be a guess.
    if any(len(name.findall(text)) > 1 for text in texts):
        return None
    import json_repair  # slow to import, and most runs never need it

    try:
        values = [json_repair.loads(text, skip_json_loads=True) for text in texts]
    except (ValueError, RecursionError):
        return None
    return [tuple(value.items()) for value in values if isinstance(value, dict)]
