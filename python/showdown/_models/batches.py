"""The lines of a batch file: OpenAI's, which vLLM also reads, and Anthropic's Message Batches."""

import json
from typing import Any, NamedTuple

from showdown._base.errors import InputError
from showdown._base.providers import provider_of
from showdown._models.bodies import request_body
from showdown._models.endpoints import API_PATHS, server_name
from showdown._models.failures import Kind, RequestFailed, json_or_none, provider_failure
from showdown._models.responses import filtered_reply, read_response
from showdown._models.settings import ModelSettings
from showdown.games import Decision, Reply, ReplyFormat


class FileLimit(NamedTuple):
    requests: int
    bytes: int


OPENAI_LIMIT = FileLimit(50_000, 200_000_000)
# 256 MB, less room for the JSON array into which these lines are put when they are sent.
ANTHROPIC_LIMIT = FileLimit(100_000, 255_000_000)


class BatchFormat:
    """Writes one model's requests as its provider takes them."""

    def __init__(self, settings: ModelSettings, reply_format: ReplyFormat) -> None:
        self.api = api = _batch_api(settings)
        self._settings = settings.model_copy(update={"api": api, "stream": False})
        self._model = server_name(settings.model)
        self._reply_format = reply_format
        self.limit = ANTHROPIC_LIMIT if api == "messages" else OPENAI_LIMIT

    @staticmethod
    def sets_own_limit(settings: ModelSettings) -> bool:
        """Whether the token limit in these requests is ours, and not the user's."""
        given = settings.token_limit or settings.extra_body.get("max_tokens")
        return _batch_api(settings) == "messages" and not given

    def line(self, custom_id: str, decision: Decision) -> bytes:
        body = request_body(decision, self._model, self._settings, self._reply_format)
        row: dict[str, Any] = {"params": body}
        if self.api != "messages":
            row = {"method": "POST", "url": f"/v1{API_PATHS[self.api]}", "body": body}
        return json.dumps({"custom_id": custom_id, **row}).encode() + b"\n"


def _batch_api(settings: ModelSettings) -> str:
    """Anthropic answers Chat Completions live, but takes only Messages in a batch."""
    return "messages" if provider_of(settings.model) == "anthropic" else settings.api


def read_result(line: str) -> tuple[str, Reply | RequestFailed]:
    """A result's `custom_id`, and the model's reply or why there is none. Either format is read."""
    row = json_or_none(line)
    match row:
        case {"custom_id": str(custom_id)} if row.keys() & {"response", "error", "result"}:
            try:
                return custom_id, _reply(row)
            except RequestFailed as failure:
                is_filtered = failure.kind is Kind.FILTERED
                return custom_id, filtered_reply(failure) if is_filtered else failure
        case {"custom_id": str(), "body": _} | {"custom_id": str(), "params": _}:
            raise InputError("this is a request. Give the file of results that came back")
    raise InputError(
        "this is not a batch's result: a JSON object with a custom_id and a response. "
        f"It is {_described(row)}"
    )


def _reply(row: dict[str, Any]) -> Reply:
    match row:
        case {"result": {"type": "errored", "error": error}}:
            raise provider_failure(200, json.dumps(error))
        case {"result": {"type": "canceled" | "expired" as ending}}:
            raise RequestFailed(f"the request was not run ({ending})")
        case {"error": error} if error:
            wrapped = error if isinstance(error, dict) and "error" in error else {"error": error}
            raise provider_failure(200, json.dumps(wrapped))
        case {"response": {"status_code": int(status)} as response} if status != 200:
            raise provider_failure(status, json.dumps(response.get("body", response)))
        case {"result": {"type": "succeeded", "message": body}} | {"response": {"body": body}}:
            return _read_body(body)
    if row.keys() <= {"id", "custom_id", "response", "error"} and not row.get("response"):
        raise RequestFailed("the result has no response")
    return _read_body(row.get("response") or row.get("result") or row)


def _read_body(body: object) -> Reply:
    """An unknown format may hold a reply that was paid for, so it must not pass for a failure."""
    match body:
        case {"choices": [{"text": str()} as choice, *_]} if "message" not in choice:
            found = "a plain text completion"
        case None | {"choices": list()} | {"output": list()} | {"content": list()}:
            return read_response(json.dumps(body))
        case {"error": error} if error:
            return read_response(json.dumps(body))
        case _:
            found = _described(body)
    raise InputError(
        f"this result's format cannot be read: its response is {found}. "
        "Give responses of the Chat Completions, Responses or Messages API"
    )


def _described(value: object) -> str:
    """Its shape alone, because its values may hold a key."""
    if isinstance(value, dict):
        return f"an object with the fields {list(value)!a:.200}"
    return "not a JSON object"
