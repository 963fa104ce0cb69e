"""Sends one request to the Responses or the Messages API, through the any-llm library."""

from __future__ import annotations

from collections.abc import Mapping
from contextvars import ContextVar
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from showdown._extras import require
from showdown._players.client import Client, connect_seconds, wait_for_provider
from showdown._players.deadline import Deadline
from showdown._players.endpoints import Endpoint
from showdown._players.failures import Kind, RequestFailed
from showdown._players.responses import read_response
from showdown.games import Reply

# The library's hooks are set for a whole client, so each request's deadline reaches them here.
_deadline: ContextVar[Deadline] = ContextVar("deadline")


class LibraryClient(Client):
    def __init__(
        self, api: str, endpoint: Endpoint, headers: Mapping[str, str], deadline: float
    ) -> None:
        any_llm = require("any_llm", "providers")
        self._api = api
        provider = "anthropic" if api == "messages" else "openai"
        self._sdk = import_module(provider)
        self._http = self._sdk.DefaultAsyncHttpxClient(
            follow_redirects=False,
            event_hooks={"request": [_drop_telemetry], "response": [self._on_response]},
        )
        url = urlsplit(endpoint.url_without_password)
        path = url.path.rstrip("/").removesuffix(f"/{api}")
        if api == "messages":
            path = path.removesuffix("/v1")  # Anthropic's SDK adds it
        self._library = any_llm.AnyLLM.create(
            provider,
            # Without a key the library would send the one in its provider's variable.
            api_key=endpoint.key() or "none",
            api_base=url._replace(path=path, query="").geturl(),
            default_query=dict(parse_qsl(url.query)),
            default_headers=headers,
            http_client=self._http,
            timeout=self._sdk.Timeout(None, connect=connect_seconds(deadline)),
            max_retries=0,
            unified_exceptions=True,
        )

    async def send(self, body: dict[str, Any], deadline: Deadline) -> Reply:
        _deadline.set(deadline)
        # As `extra_body`, every field is sent as it is, and so as a batch file would have it.
        try:
            if self._api == "messages":
                arguments = body["model"], body["messages"], body["max_tokens"]
                answer = await self._library.amessages(*arguments, extra_body=body)
            else:
                answer = await self._library.aresponses(body["model"], "-", extra_body=body)
        except Exception as wrapped:
            error = getattr(wrapped, "original_exception", None) or wrapped
            if isinstance(error, self._sdk.APIStatusError):
                return read_response(error.status_code, error.response.text, error.response.headers)
            if type(error.__cause__).__name__ == "ConnectError":
                cause = f"cannot connect ({error.__cause__})"
                raise RequestFailed(cause, Kind.UNREACHABLE) from None
            raise RequestFailed(f"{type(error).__name__}: {error}") from None
        return read_response(200, answer.model_dump_json(warnings=False))

    async def close(self) -> None:
        await self._http.aclose()

    async def _on_response(self, _response: object) -> None:
        self.has_answered = True
        wait_for_provider(_deadline.get())  # a body that stalls is not the model's slowness


async def _drop_telemetry(request: Any) -> None:
    """The providers' SDKs describe the user's system in these headers."""
    for name in [name for name in request.headers if name.startswith("x-stainless-")]:
        del request.headers[name]
