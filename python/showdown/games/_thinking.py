"""Knows the markers with which a model opens and ends its thinking."""

import re
from typing import NamedTuple

# gpt-oss and Gemma switch channels. A server may strip gpt-oss's special tokens.
_CHANNEL_OPENS = r"<\|channel\|>analysis|<\|channel>thought|\Aanalysis(?=[A-Z{])"
_CHANNEL_ENDS = r"<\|channel\|>final[^{]{0,30}?<\|message\|>|<channel\|>|assistantfinal"
# One name in any brackets: <think>, </seed:think>, [/THINK], ◁think▷, <|END_THINKING|>.
_BAR = "[|\N{FULLWIDTH VERTICAL LINE}]?"
_ATTRIBUTES = r"""(?: [\w-]{1,40}+=[^<>\n]{1,200}+)?"""
_TAG = rf"[<\[◁]{_BAR}(?P<slash>/)?(?P<name>[\w:.▁-]{{1,80}}+){_ATTRIBUTES} ?{_BAR}[>\]▷]"
MARKER = re.compile(rf"(?P<opens>{_CHANNEL_OPENS})|{_CHANNEL_ENDS}|{_TAG}")

_THINKING_WORD = re.compile("think|thought|reason|analys|reflect|scratch|monolog|deliberat|ponder")
_ENDING_WORD = re.compile(r"(?<![a-z])(?:end|stop)(?![a-z])|\Aend")
_ANSWER_WORD = re.compile("answer|final|output|respon|result|solution|json|action|decision|call")
_LEADING_ELEMENT = re.compile(r"\s*+<(?P<name>[\w:.-]{1,80}+)>.*?</(?P=name)>", re.DOTALL)


class Marker(NamedTuple):
    kind: str
    """Shared by a marker and its partner, and not by other tags inside the thinking."""
    opens: bool
    may_be_heading: bool = False
    """As in "[Reasoning] I hold...", which no partner ends."""


def read_marker(match: re.Match[str]) -> Marker | None:
    """What a match of `MARKER` says. None if it is a tag about something else."""
    if not match["name"]:
        return Marker("think", opens=bool(match["opens"]))
    name = match["name"].lower()
    if not (word := _THINKING_WORD.search(name)):
        return None
    return Marker(
        word[0].replace("thought", "think"),
        opens=not (match["slash"] or _ENDING_WORD.search(name)),
        may_be_heading=match[0].startswith("[") and match[0] != "[THINK]",
    )


def find_end(text: str, position: int, kind: str) -> int | None:
    """Where the text goes on after the next marker that ends thinking of this kind."""
    for match in MARKER.finditer(text, position):
        if (marker := read_marker(match)) and marker.kind == kind and not marker.opens:
            return match.end()
    return None


def after_leading_element(text: str, field: str) -> int:
    """Where the answer starts in `<any_name>...</any_name>{"field": ...}`, and otherwise 0.

    Its place shows such an element to be thinking, unless it is named as the answer or is one of
    a series.
    """
    element = _LEADING_ELEMENT.match(text)
    if not element or _THINKING_WORD.search(name := element["name"].lower()):
        return 0
    rest = text[element.end() :].lstrip()
    answer_follows = rest.startswith(("{", "```", "<")) and field in rest
    is_thinking = not _ANSWER_WORD.search(name) and f"<{element['name']}>" not in rest
    return element.end() if answer_follows and is_thinking else 0
