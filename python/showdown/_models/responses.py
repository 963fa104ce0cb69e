"""Reads a server's response, and tells the model's reply from the provider's failure."""

import json
from typing import Any

from showdown._models.failures import RequestFailed, json_or_none, provider_failure
from showdown.games import Reply, Usage

# Each API's way to say why a reply ended, in the words of Chat Completions.
_FINISH_REASONS = {
    **dict.fromkeys(("end_turn", "stop_sequence", "completed", "eos", "eos_token"), "stop"),
    **dict.fromkeys(("max_tokens", "max_output_tokens", "model_length", "incomplete"), "length"),
    **dict.fromkeys(("model_context_window_exceeded", "max_messages"), "length"),
    **dict.fromkeys(("reasoning_deadline_exceeded", "server_timeout"), "length"),
    **dict.fromkeys(("refusal", "sensitive", "safety", "recitation", "spii"), "content_filter"),
    **dict.fromkeys(("prohibited_content", "blocklist", "guardrail_intervened"), "content_filter"),
    **dict.fromkeys(("function_call_filter", "malformed_function_call"), "tool_calls"),
}
# These say that the server gave up, not that the model finished.
_SERVER_GAVE_UP = (
    *("error", "abort", "aborted", "cancelled", "failed", "queued", "in_progress"),
    *("insufficient_system_resource", "network_error", "pause_turn", "compaction", "steered"),
)
# The kind of piece that each event of a Responses stream adds to.
_DELTAS = {
    "response.output_text.delta": "text",
    "response.reasoning_text.delta": "thinking",
    "response.reasoning_summary_text.delta": "thinking",
    "response.refusal.delta": "refusal",
    "response.function_call_arguments.delta": "tool",
}
# Where providers put each count in `usage`.
_REASONING_TOKENS = (
    "completion_tokens_details.reasoning_tokens",
    "output_tokens_details.reasoning_tokens",
    "output_tokens_details.thinking_tokens",  # Anthropic
    "reasoning_tokens",  # SGLang
)
_CACHE_READ_TOKENS = (
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "cache_read_input_tokens",  # Anthropic
    "prompt_cache_hit_tokens",  # DeepSeek
    "cached_tokens",  # Moonshot, Together
)
_CACHE_WRITE_TOKENS = (
    "prompt_tokens_details.cache_write_tokens",
    "input_tokens_details.cache_write_tokens",
    "cache_creation_input_tokens",  # Anthropic
    "prompt_tokens_details.cache_creation_input_tokens",  # Alibaba
    "prompt_tokens_details.cache_creation_tokens",  # LiteLLM
)
# No request has this many tokens. A larger count is a server's bug, and would overflow a cost.
_MOST_TOKENS = 10**9


def read_response(body: str) -> Reply:
    """The reply in a whole response of any of the three APIs. Raises `RequestFailed`."""
    parts = ReplyParts()
    parts.add(body)
    return parts.reply(body)


def filtered_reply(failure: RequestFailed) -> Reply:
    """A filter's block as a refusal. It counts no tokens, so that a capped run can go on."""
    return Reply(None, refusal=str(failure), usage=Usage(input_tokens=0, output_tokens=0))


class ReplyParts:
    """Gathers a reply from one response, or from each event of a stream, in any of the APIs."""

    def __init__(self) -> None:
        self.finish_reason: str | None = None
        self._model: str | None = None
        self._usage: dict[str, Any] = {}
        self._has_message = False
        self._in_commentary = False
        self._pieces: dict[str, list[str]] = {"text": [], "thinking": [], "refusal": [], "tool": []}

    @property
    def has_content(self) -> bool:
        return any(map(any, self._pieces.values()))

    def add(self, text: str) -> None:
        response = json_or_none(text)
        if not isinstance(response, dict):
            raise RequestFailed(f"the response is not a model's reply: {text}", status=200)
        try:
            self._add(response)
        except RecursionError:
            raise RequestFailed("the response is nested too deeply") from None

    def reply(self, body: str = "") -> Reply:
        """What was gathered. `body` is shown if that is no reply."""
        if self.finish_reason != "content_filter":
            if not self._has_message and self.finish_reason not in ("length", "tool_calls"):
                raise RequestFailed(f"the response has no choices with a message: {body}")
            if not self.has_content and _sent_and_received(self._usage) == (0, 0):
                raise RequestFailed("the response is empty and counts no token, so no model ran")
        text, thinking, refusal, tool = map("".join, self._pieces.values())
        only_a_call = tool and not text.strip() and self.finish_reason != "length"
        return Reply(
            text if self._pieces["text"] else None,
            reasoning=thinking + tool or None,  # a tool call is logged, and never played
            refusal=refusal or None,
            finish_reason="tool_calls" if only_a_call else self.finish_reason,
            usage=_usage(self._usage),
            model=self._model,
        )

    def _add(self, response: dict[str, Any]) -> None:
        _raise_any_error(response)
        self._note_model_and_usage(response)
        match response:
            # Chat Completions, whole or streamed
            case {"choices": [dict() as choice, *_]}:
                self._note_model_and_usage(choice)  # Moonshot streams its usage here
                self._add_message(choice.get("message") or choice.get("delta"))
                self._finish(choice.get("finish_reason"))
            # Messages
            case {"content": list() as content}:
                self._add_message(content)
                self._finish(response.get("stop_reason"))
            case {"type": "message_start", "message": dict() as message}:
                self._add(message)
            case {"type": "content_block_start" | "content_block_delta"}:
                self._add_message(response.get("content_block") or response.get("delta"))
            case {"type": "message_delta"}:
                self._finish(_at(response, "delta", "stop_reason"))
            # Responses
            case {"output": list() as output}:
                if output:  # a stream's last event repeats what its deltas gave
                    self._pieces = {kind: [] for kind in self._pieces}
                self._add_message(output)
                self._finish(
                    _at(response, "incomplete_details", "reason") or response.get("status")
                )
            case {
                "type": "response.completed" | "response.incomplete" | "response.failed" as ending,
                "response": dict() as whole,
            }:
                status = whole.get("status") or ending.removeprefix("response.")
                self._add(whole | {"output": whole.get("output") or [], "status": status})
            case {"type": "response.created", "response": dict() as begun}:
                self._note_model_and_usage(begun)
            case {"type": "response.output_item.added"}:
                self._has_message = True
                self._in_commentary = _at(response, "item", "phase") == "commentary"
            case {"type": str(event), "delta": str(piece)} if event in _DELTAS:
                self._keep(piece, "thinking" if self._in_commentary else _DELTAS[event])

    def _note_model_and_usage(self, response: dict[str, Any]) -> None:
        if (model := response.get("model")) and isinstance(model, str):
            self._model = model
        usage = response.get("usage") or _at(response, "x_groq", "usage")
        if isinstance(usage, dict):  # a Messages stream counts its input first and its output last
            self._usage |= {name: count for name, count in usage.items() if count is not None}

    def _finish(self, reason: object) -> None:
        if reason and isinstance(reason, str):
            # Gemini writes in capitals, or adds a detail: "content_filter: PROHIBITED_CONTENT".
            name = reason.partition(":")[0].lower()
            if name in _SERVER_GAVE_UP:
                raise RequestFailed(f"the server did not finish the request ({reason})")
            self.finish_reason = _FINISH_REASONS.get(name, name)

    def _add_message(self, content: object) -> None:
        self._has_message |= isinstance(content, dict | list)
        self._keep(content, "text")

    def _keep(self, content: object, kind: str) -> None:
        """Add a string, a message or a list of typed parts to the pieces of its kind."""
        match content:
            case str():
                self._pieces[kind].append(content)
            case list():
                for part in content:
                    self._keep(part, kind)
            case {
                "type": "text" | "text_delta" | "output_text" | "summary_text" | "reasoning_text",
                "text": text,
            }:
                self._keep(text, kind)
            case {"type": "thinking" | "thinking_delta" | "reasoning", **rest}:
                fields = ("thinking", "reasoning", "text", "summary", "content")
                self._keep(next(filter(None, map(rest.get, fields)), None), "thinking")
            case {"phase": "commentary", "content": remarks}:  # said on the way to the answer
                self._keep(remarks, "thinking")
            case (
                {"function": {"arguments": call}}
                | {"type": "function_call", "arguments": call}
                | {"type": "input_json_delta", "partial_json": call}
            ):
                self._keep(call, "tool")
            case {"type": "tool_use", "input": call}:  # in a stream it starts empty
                self._keep(json.dumps(call) if call else None, "tool")
            case dict():
                self._keep(content.get("content"), kind)
                self._keep(content.get("reasoning_content") or content.get("reasoning"), "thinking")
                self._keep(content.get("refusal"), "refusal")
                self._keep(content.get("tool_calls"), "tool")


def _raise_any_error(response: dict[str, Any]) -> None:
    """A 200 can carry an error: at its top, in its choice, in Groq's own field, or as an event."""
    choices = response.get("choices")
    choice = choices[0] if choices and isinstance(choices, list) else None
    errors = [_at(holder, "error") for holder in (response, choice, response.get("x_groq"))]
    if response.get("type") == "error":
        errors.append(response)
    for error in filter(None, errors):
        code = _at(error, "code")
        status = code if isinstance(code, int) and 400 <= code < 600 else 200
        raise provider_failure(status, json.dumps({"error": error}))


def _usage(usage: object) -> Usage | None:
    sent, received = _sent_and_received(usage)
    # Messages counts cached input apart from the rest. The others include it.
    if sent is not None and _at(usage, "prompt_tokens") is None:
        sent += _count(usage, "cache_read_input_tokens") or 0
        sent += _count(usage, "cache_creation_input_tokens") or 0
    # No prompt is empty, so a server that counts none is not counting.
    if not sent or received is None:
        return None
    read = min(_count(usage, *_CACHE_READ_TOKENS) or 0, sent)
    written = min(_count(usage, *_CACHE_WRITE_TOKENS) or 0, sent - read)
    return Usage(
        input_tokens=sent,
        # Some providers bill thinking but count it only in the total.
        output_tokens=max(received, (_count(usage, "total_tokens") or 0) - sent),
        reasoning_tokens=_count(usage, *_REASONING_TOKENS),
        cached_input_tokens=read or None,
        cache_write_tokens=written or None,
    )


def _sent_and_received(usage: object) -> tuple[int | None, int | None]:
    if _at(usage, "prompt_tokens") is None:
        return _count(usage, "input_tokens"), _count(usage, "output_tokens")
    return _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")


def _count(usage: object, *places: str) -> int | None:
    """The largest count at any of `places`, since a gateway writes 0 in those that it leaves."""
    counts = (_at(usage, *place.split(".")) for place in places)
    return max((n for n in counts if type(n) is int and 0 <= n <= _MOST_TOKENS), default=None)


def _at(value: Any, *path: str) -> Any:
    """What stands at `path` in nested objects, or None. A server can put anything anywhere."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
