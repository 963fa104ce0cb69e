"""The one reply reader. It asks two things: can one action be read, and was the format kept?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from showdown._base.limits import MAX_REPLY_CHARS
from showdown.games._json_objects import Answer, Members, find_answer, whole_object
from showdown.games._record import FallbackKind, Reply, storable

_OPENS_WITH_OBJECT = re.compile(r"\s*+(?:```\w*+\s*+)?\{")


@dataclass(frozen=True, slots=True)
class TextField:
    """A required string in a reply. One that is too long is a fault, and is cut to the limit."""

    name: str
    max_chars: int | None = None

    def _schema(self) -> dict[str, Any]:
        limit = {} if self.max_chars is None else {"maxLength": self.max_chars}
        return {"type": "string", **limit}

    def _read(self, value: object) -> tuple[str | None, str | None]:
        if not isinstance(value, str):
            return None, "invalid"
        too_long = self.max_chars is not None and len(value) > self.max_chars
        return storable(value)[: self.max_chars], "too_long" if too_long else None


@dataclass(frozen=True, slots=True)
class NumberField:
    """A required number in a reply. One that is out of range is a fault, and is dropped."""

    name: str
    minimum: float
    maximum: float

    def _schema(self) -> dict[str, Any]:
        return {"type": "number", "minimum": self.minimum, "maximum": self.maximum}

    def _read(self, value: object) -> tuple[float | None, str | None]:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return None, "invalid"
        if not self.minimum <= value <= self.maximum:
            return None, "out_of_range"
        return float(value), None


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reply says. Exactly one of `action` and `fallback` is None."""

    action: str | None
    fallback: FallbackKind | None = None
    fields: dict[str, str | float] = field(default_factory=dict)
    faults: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ReplyFormat:
    """The JSON object that a game asks for: an action, and any other required fields."""

    action_field: str
    actions: tuple[str, ...]
    fields: tuple[TextField | NumberField, ...] = ()
    action_last: bool = False
    """Whether the schema asks for the other fields first, so that they can inform the action."""

    def schema(self, actions: Sequence[str] | None = None) -> dict[str, Any]:
        """The reply's JSON Schema, narrowed to `actions` if they are given."""
        action = {self.action_field: {"type": "string", "enum": list(actions or self.actions)}}
        others = {spec.name: spec._schema() for spec in self.fields}
        properties = others | action if self.action_last else action | others
        return {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }

    def read(
        self,
        reply: str | Reply | None,
        legal_actions: Sequence[str] | None = None,
        *,
        strict: bool = False,
    ) -> Reading:
        """Read a reply. With `strict`, any format fault takes the fallback.

        >>> bet_or_pass = ReplyFormat("action", ("bet", "pass"))
        >>> bet_or_pass.read("<think>Pass?</think> {'action': 'bet'}")
        Reading(action='bet', fallback=None, fields={}, faults=('not_json_only',))
        >>> bet_or_pass.read("I bet.").fallback
        'malformed'
        """
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        if reply.timed_out:
            return Reading(None, "timeout")
        if reply.refusal or reply.finish_reason == "content_filter":
            return Reading(None, "refusal")
        text, legal = reply.text or "", legal_actions or self.actions
        if len(text) > MAX_REPLY_CHARS:
            return Reading(None, "malformed", faults=("too_long:reply",))
        if reply.finish_reason == "schema_enforcement_failed":  # Anthropic says to discard these
            return Reading(None, "malformed")

        answer = find_answer(text, self.action_field, is_whole=reply.finish_reason == "stop")
        named = self._named_actions(answer.objects)
        if reply.finish_reason == "length" and (not named or _may_be_thinking(answer, reply)):
            return Reading(None, "truncated")
        if not answer.text.strip():
            return Reading(None, "empty", faults=self._misplaced_answer(reply))
        if len(named) != 1:
            return Reading(None, "malformed")

        [(action, members)] = named.items()
        fields, faults = self._read_fields(members, action)
        if whole_object(answer.text) is None:
            faults = ("not_json_only", *faults)
        if action not in legal:
            return Reading(None, "illegal", fields, faults)
        if strict and faults:
            return Reading(None, "malformed", fields, faults)
        return Reading(action, None, fields, faults)

    def _misplaced_answer(self, reply: Reply) -> tuple[str, ...]:
        """Where an empty reply's answer went. The summary turns this into advice on the server."""
        if reply.finish_reason == "tool_calls":
            return ("answer_in_tool_call",)
        thought = find_answer((reply.reasoning or "")[:MAX_REPLY_CHARS], self.action_field)
        return ("answer_in_reasoning",) if self._named_actions(thought.objects) else ()

    def _named_actions(self, objects: list[Members]) -> dict[str, Members]:
        """Each action that the objects name, with the last object that names it."""
        named = {
            value.strip().lower(): members
            for members in objects
            for name, value in members
            if name == self.action_field and isinstance(value, str)
        }
        # An echoed template, such as {"action": "bet | pass"}, does not contest a real answer.
        return {action: named[action] for action in named if action in self.actions} or named

    def _read_fields(
        self, members: Members, action: str
    ) -> tuple[dict[str, str | float], tuple[str, ...]]:
        given = dict(members)
        faults = [] if given.pop(self.action_field) == action else ["action_spelling"]
        if len(given) + 1 < len(members):
            faults.append("repeated_field")
        fields: dict[str, str | float] = {}
        for spec in self.fields:
            value, fault = (
                spec._read(given.pop(spec.name)) if spec.name in given else (None, "missing")
            )
            if value is not None:
                fields[spec.name] = value
            if fault:
                faults.append(f"{fault}:{spec.name}")
        if given:
            faults.append("extra_field")
        return fields, tuple(faults)


def _may_be_thinking(answer: Answer, reply: Reply) -> bool:
    """Whether a reply that was cut off may have been thinking still, so that its object is a draft.

    Some chat templates open the thinking themselves, and then no marker shows it. It is over if it
    was closed, or if the server set it apart. A reply that opens with its object never began any.
    """
    return not (answer.follows_thinking or reply.reasoning or _OPENS_WITH_OBJECT.match(answer.text))
