"""Sends one Chat Completions request through aiohttp.

No provider's SDK is used: frameworks that import us pin those to versions that exclude each other,
and they add seconds to every start.
"""

from __future__ import annotations

import asyncio
import re
import ssl
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from showdown._players.client import Client, connect_seconds, proxy_for, wait_for_provider
from showdown._players.deadline import Deadline
from showdown._players.endpoints import Endpoint
from showdown._players.failures import Kind, RequestFailed, provider_failure
from showdown._players.responses import ReplyParts, read_response
from showdown.games import Reply

# A stream takes about 300 bytes a token, so this is past the longest reply of any model.
MAX_RESPONSE_BYTES = 64_000_000

_EVENT_DATA = re.compile(rb"^data:(.*)", re.MULTILINE)


class ChatClient(Client):
    def __init__(self, endpoint: Endpoint, headers: Mapping[str, str], deadline: float) -> None:
        self._url = endpoint.chat_url
        # aiohttp's trust_env would look this up, and read ~/.netrc, in a thread for each request.
        self._proxy = proxy_for(self._url)
        key = endpoint.key()
        own_authorization = "authorization" in map(str.lower, headers)
        bearer = {"Authorization": f"Bearer {key}"} if key and not own_authorization else {}
        self._headers = {**bearer, **headers}
        self._timeout = aiohttp.ClientTimeout(
            connect=connect_seconds(deadline), ceil_threshold=float("inf")
        )
        # Loading certificates takes 60 ms, which a local server has no use for.
        self._ssl = _trusted_roots() if urlsplit(self._url).scheme == "https" else True
        self._session: aiohttp.ClientSession | None = None

    async def send(self, body: dict[str, Any], deadline: Deadline) -> Reply:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=self._ssl), timeout=self._timeout
        )
        try:
            async with self._session.post(
                self._url,
                json=body,
                headers=self._headers,
                proxy=self._proxy,
                allow_redirects=False,
            ) as response:
                self.has_answered = True
                if response.status == 200 and response.content_type == "text/event-stream":
                    return await _read_stream(response, deadline)
                return await _read_whole(response, deadline)
        except aiohttp.ClientConnectorError as error:
            target = " to the proxy" if self._proxy else ""
            cause = f"cannot connect{target} ({error.os_error})"
            raise RequestFailed(cause, Kind.UNREACHABLE) from None
        except aiohttp.ConnectionTimeoutError:
            raise RequestFailed("cannot connect (timed out)") from None
        except ValueError as error:  # its text is left out, because it can hold a password
            cause = (
                f"a URL cannot be used ({type(error).__name__}): the server's host may be "
                "mistyped, or a proxy's password may not be Latin-1"
            )
            raise RequestFailed(cause, Kind.LASTING) from None
        except aiohttp.ClientError as error:
            raise RequestFailed(f"the connection broke ({type(error).__name__})") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()


async def _read_whole(response: aiohttp.ClientResponse, deadline: Deadline) -> Reply:
    """A body that has begun is the provider's to finish: an error, keep-alive lines or a reply."""
    if response.status != 200:
        stalled = provider_failure(response.status, "its body never came", response.headers)
        deadline.restart(connect_seconds(deadline.seconds), stalled)
    body = bytearray()
    async for chunk in response.content.iter_any():
        if not body and response.status == 200:
            wait_for_provider(deadline)
        body += chunk
        if len(body) > MAX_RESPONSE_BYTES:
            raise RequestFailed(f"the response is over {MAX_RESPONSE_BYTES:,} bytes")
    return read_response(response.status, body.decode(errors="replace"), response.headers)


async def _read_stream(response: aiohttp.ClientResponse, deadline: Deadline) -> Reply:
    """Read server-sent events as they come, so that only the reply's text is held."""
    parts, unread, size, has_begun = ReplyParts(), bytearray(), 0, False
    while size <= MAX_RESPONSE_BYTES:
        chunk = await response.content.readany()
        size += len(chunk)
        unread += chunk or b"\n"  # the last line may have no line break
        if chunk and b"\n" not in chunk:
            continue
        lines, _, unread = unread.rpartition(b"\n")
        for event in filter(None, (data.strip() for data in _EVENT_DATA.findall(lines))):
            if event == b"[DONE]":
                return parts.reply()
            parts.add(event.decode(errors="replace"))
            if deadline.failure:  # the request has left the queue, and the model's time starts
                deadline.restart(deadline.seconds)
            has_begun = True
        if not chunk:
            if parts.finish_reason is None:
                raise RequestFailed("the stream ended before the reply did")
            return parts.reply()
        if not (has_begun or deadline.failure):  # only keep-alive lines so far
            wait_for_provider(deadline)
        await asyncio.sleep(0)  # a fast stream must not keep other requests waiting
    if not parts.has_content:
        raise RequestFailed(f"the stream sent over {MAX_RESPONSE_BYTES:,} bytes and no reply")
    parts.finish_reason = "length"  # a model that never stops is cut off, as by a token limit
    return parts.reply()


@cache
def _trusted_roots() -> ssl.SSLContext:
    import certifi

    trusted = ssl.create_default_context()
    trusted.load_verify_locations(certifi.where())  # Python on macOS ships with no roots
    return trusted
