"""Sends one request to the Responses or the Messages API, through the any-llm library."""

from __future__ import annotations

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from showdown._extras import require
from showdown._players.client import Client, connect_seconds, proxy_for, wait_for_provider
from showdown._players.deadline import Deadline
from showdown._players.endpoints import Endpoint
from showdown._players.failures import Kind, RequestFailed
from showdown._players.responses import read_response
from showdown.games import Reply


@dataclass
class _Exchange:
    deadline: Deadline
    response: Any = None


# The library's hooks are set for a whole client, so each request's own state reaches them here.
_exchange: ContextVar[_Exchange] = ContextVar("exchange")


class LibraryClient(Client):
    def __init__(
        self, api: str, endpoint: Endpoint, headers: Mapping[str, str], deadline: float
    ) -> None:
        any_llm = require("any_llm", "providers")
        self._api = api
        provider = "anthropic" if api == "messages" else "openai"
        sdk = import_module(provider)
        proxy_for(endpoint.url_without_password)  # the SDK finds it too, but cannot name a fault
        self._http = sdk.DefaultAsyncHttpxClient(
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
            timeout=sdk.Timeout(None, connect=connect_seconds(deadline)),
            max_retries=0,
            unified_exceptions=True,
        )

    async def send(self, body: dict[str, Any], deadline: Deadline) -> Reply:
        _exchange.set(exchange := _Exchange(deadline))
        # As `extra_body`, every field is sent as it is, and so as a batch file would have it.
        try:
            if self._api == "messages":
                arguments = body["model"], body["messages"], body["max_tokens"]
                await self._library.amessages(*arguments, extra_body=body)
            else:
                await self._library.aresponses(body["model"], "-", extra_body=body)
        except Exception as wrapped:
            if exchange.response is None:
                error = getattr(wrapped, "original_exception", None) or wrapped
                if type(error.__cause__).__name__ == "ConnectError":
                    cause = f"cannot connect ({error.__cause__})"
                    raise RequestFailed(cause, Kind.UNREACHABLE) from None
                raise RequestFailed(f"{type(error).__name__}: {error}") from None
        # The library refuses a response that strays from its types, such as one with no usage.
        # So it is read as it came, by the same rules as any other.
        response = exchange.response
        return read_response(response.status_code, response.text, response.headers)

    async def close(self) -> None:
        await self._http.aclose()

    async def _on_response(self, response: Any) -> None:
        self.has_answered = True
        exchange = _exchange.get()
        wait_for_provider(exchange.deadline)  # a body that stalls is not the model's slowness
        await response.aread()
        exchange.response = response


async def _drop_telemetry(request: Any) -> None:
    """The providers' SDKs describe the user's system in these headers."""
    for name in [name for name in request.headers if name.startswith("x-stainless-")]:
        del request.headers[name]
