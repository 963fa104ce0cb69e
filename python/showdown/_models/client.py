"""Sends one request to any of the three APIs, through aiohttp.

No provider's SDK is used: frameworks that import us pin those to versions that exclude each other,
and they add seconds to every start.
"""

import asyncio
import re
import ssl
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi

from showdown._base.errors import InputError
from showdown._models.failures import Kind, RequestFailed, provider_failure
from showdown._models.responses import ReplyParts, read_response
from showdown._models.timing import Call
from showdown.games import Reply

# A stream takes about 300 bytes a token, so this is past the longest reply of any model.
MAX_RESPONSE_BYTES = 64_000_000
_CONNECT_SECONDS = 10.0

_EVENT_DATA = re.compile(rb"^data:(.*)", re.MULTILINE)


class Client:
    """Sends a request once. Retries, pacing and secrets are `ServerPlayer`'s business."""

    def __init__(self, url: str, headers: Mapping[str, str], deadline: float | None) -> None:
        self.has_answered = False
        """Whether any response has come. A server that then goes away is probably restarting."""
        self._url = url
        # aiohttp's trust_env would look this up, and read ~/.netrc, in a thread for each request.
        self._proxy = _proxy_for(url)
        self._headers = headers
        # Connecting gives up before the deadline can, so a dead network is never a slow model.
        connect_seconds = min(_CONNECT_SECONDS, deadline / 2) if deadline else _CONNECT_SECONDS
        self._timeout = aiohttp.ClientTimeout(connect=connect_seconds, ceil_threshold=float("inf"))
        # Loading certificates takes 60 ms, which a local server has no use for.
        self._ssl = _trusted_roots() if urlsplit(url).scheme == "https" else True
        self._session: aiohttp.ClientSession | None = None

    async def send(self, body: dict[str, Any], call: Call) -> Reply:
        """The model's reply. Raises `RequestFailed`."""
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
                    return await _read_stream(response, call)
                return await _read_whole(response, call)
        except aiohttp.ClientConnectorCertificateError as error:
            cause = f"its certificate is not trusted ({error.certificate_error})"
            raise RequestFailed(cause, Kind.PERMANENT) from None
        except aiohttp.ClientHttpProxyError as error:
            raise provider_failure(error.status, "the proxy refused to connect") from None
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
            raise RequestFailed(cause, Kind.PERMANENT) from None
        except aiohttp.ClientError as error:
            raise RequestFailed(f"the connection broke ({type(error).__name__})") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()


async def _read_whole(response: aiohttp.ClientResponse, call: Call) -> Reply:
    """Once a body has begun, further waiting is the provider's, so the model's clock stops."""
    if response.status != 200:
        call.on_hold = True
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                cause = await _read_body(response, call)
        except TimeoutError:
            cause = "its body never came"
        raise provider_failure(response.status, cause, response.headers)
    return read_response(await _read_body(response, call))


async def _read_body(response: aiohttp.ClientResponse, call: Call) -> str:
    body = bytearray()
    async for chunk in response.content.iter_any():
        call.on_hold = True
        body += chunk
        if len(body) > MAX_RESPONSE_BYTES:
            raise RequestFailed(f"the response is over {MAX_RESPONSE_BYTES:,} bytes")
    return body.decode(errors="replace")


async def _read_stream(response: aiohttp.ClientResponse, call: Call) -> Reply:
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
            call.heard_from_model()
            has_begun = True
        if not chunk:
            if parts.finish_reason is None:
                raise RequestFailed("the stream ended before the reply did")
            return parts.reply()
        call.on_hold = not has_begun  # only keep-alive lines so far
        await asyncio.sleep(0)  # a fast stream must not keep other requests waiting
    if not parts.has_content:
        raise RequestFailed(f"the stream sent over {MAX_RESPONSE_BYTES:,} bytes and no reply")
    parts.finish_reason = "length"  # a model that never stops is cut off, as by a token limit
    return parts.reply()


def _proxy_for(url: str) -> str | None:
    """The proxy that the environment names for `url`."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    scheme, separator, _ = proxy.partition("://")
    if separator and scheme.lower() not in ("http", "https"):
        variable = f"{parts.scheme if parts.scheme in proxies else 'all'}_proxy".upper()
        raise InputError(
            f"{variable} names a {scheme} proxy, and only HTTP proxies work: "
            f"name one, or add {parts.hostname} to NO_PROXY"
        )
    return proxy if separator else f"http://{proxy}"


@cache
def _trusted_roots() -> ssl.SSLContext:
    trusted = ssl.create_default_context()
    trusted.load_verify_locations(certifi.where())  # Python on macOS ships with no roots
    return trusted
