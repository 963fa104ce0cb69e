"""Finds the JSON objects in a model's text, leaving out what it wrote while thinking."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

# A failed parse can cost a pass over the whole text, so bounding failures keeps reading linear.
MAX_BROKEN_OBJECTS = 100
# The repair library can scan its whole input again at each punctuation mark, so both are bounded.
MAX_REPAIRED_CHARS = 20_000
MAX_REPAIRED_MARKS = 500

# The patterns with which each family of models opens and closes its thinking.
_THINKING_MARKERS = {
    "DeepSeek, Qwen, GLM": (r"(?i:<think(?:ing)?>)", r"(?i:</think(?:ing)?>)"),
    "Gemma, EXAONE": (r"(?i:<thought>)", r"(?i:</thought>)"),
    "Gemma's channels": (r"<\|channel>thought", r"<channel\|>"),
    "Magistral": (r"\[THINK\]", r"\[/THINK\]"),
    "Kimi": ("◁think▷", "◁/think▷"),
    "Seed": ("<seed:think>", "</seed:think>"),
    "Command": (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    "OpenThinker": (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    "gpt-oss": (r"<\|channel\|>analysis", r"<\|channel\|>final[^{]{0,30}?<\|message\|>"),
    "gpt-oss, special tokens stripped": (r"\Aanalysis(?=[A-Z{])", "assistantfinal"),
}
_OPENS, _CLOSES = ("|".join(markers) for markers in zip(*_THINKING_MARKERS.values(), strict=True))
_THINKING_END = re.compile(_CLOSES)
_LANDMARK = re.compile(
    rf"""(?P<object>\{{\s*+(?:"|(?P<not_json>['“]|\w++\s*+:)))|(?P<thinking>{_OPENS})|{_CLOSES}"""
)
# From a brace to its partner. Broken quotes are the usual fault, so strings cannot be told here.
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


def find_answer(text: str, field: str) -> Answer:
    """Read `text`. An object that is almost JSON is repaired if it names `field`."""
    # One scan from the left, so that a marker quoted inside an object is not taken for a marker.
    objects: list[Members] = []
    broken: list[int] = []
    start = position = failed_parses = 0
    end = len(text)
    while landmark := _LANDMARK.search(text, position):
        position = landmark.end()
        if landmark["not_json"]:
            broken.append(landmark.start())
        elif landmark["object"]:
            try:
                members, position = _LENIENT_DECODER.raw_decode(text, landmark.start())
                objects.append(members)
            except (ValueError, RecursionError):
                broken.append(landmark.start())
                failed_parses += 1
                if failed_parses > MAX_BROKEN_OBJECTS:
                    return Answer(text, [])
        elif not landmark["thinking"]:  # thinking has ended, so all before it was a draft
            objects, broken, start = [], [], position
        elif thinking_end := _THINKING_END.search(text, position):
            position = thinking_end.start()
        else:
            end = landmark.start()
            break

    repaired = _repair([_BRACED.match(text, at, end) for at in broken[:MAX_BROKEN_OBJECTS]], field)
    objects = [] if repaired is None or len(broken) > MAX_BROKEN_OBJECTS else repaired + objects
    return Answer(text[start:end], objects, follows_thinking=start > 0)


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

    An object that never closes is left alone, because it may have been cut off.
    """
    name = re.compile(rf"""\b{re.escape(field)}["'”]?\s*+:""")
    texts = [match[0] for match in braced if match and field in match[0]]
    if not texts:
        return []
    if sum(map(len, texts)) > MAX_REPAIRED_CHARS:
        return None
    if len(re.findall(r"[^\w\s.]", "".join(texts))) > MAX_REPAIRED_MARKS:
        return None
    # Of two values for one name the library keeps the last, which would be a guess.
    if any(len(name.findall(text)) > 1 for text in texts):
        return None
    import json_repair  # slow to import, and most runs never need it

    try:
        values = [json_repair.loads(text, skip_json_loads=True) for text in texts]
    except (ValueError, RecursionError):
        return None
    return [tuple(value.items()) for value in values if isinstance(value, dict)]
