"""A model behind an OpenAI-style server: the request, its deadline and its retries.

This speaks Chat Completions through aiohttp, not a provider's SDK. Frameworks that import us pin
that SDK to versions that exclude each other, and it adds retries and headers of its own.
"""

from __future__ import annotations

import asyncio
import logging
import ssl
import time
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from functools import cache, cached_property
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
import tenacity

from showdown._errors import InputError, ProviderError
from showdown._players.completions import RequestFailed, http_failure, read_completion, read_stream
from showdown._players.endpoints import Endpoint
from showdown._players.player import Player, request_messages
from showdown._players.secrets import Redactor, public_url, split_body, url_secrets
from showdown._players.settings import ModelSettings
from showdown.games import Decision, Reply, ReplyFormat, Turn

LONGEST_WAIT = 120.0
_CONNECT_SECONDS = 10.0
_SHOWN_CHARS = 300
_backoff = tenacity.wait_exponential(multiplier=0.5, max=30) + tenacity.wait_random(0, 0.25)

log = logging.getLogger("showdown")


class ServerPlayer(Player):
    def __init__(
        self, endpoint: Endpoint, settings: ModelSettings, reply_format: ReplyFormat
    ) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._reply_format = reply_format
        self._key = endpoint.key()
        if self._key and "@" in urlsplit(endpoint.base_url).netloc:
            raise InputError(f"give a password in the URL or a key in {endpoint.key_var}, not both")
        self._redact = Redactor(
            [self._key or "", *url_secrets(endpoint.base_url), *split_body(settings.extra_body)[1]]
        )
        self._session: aiohttp.ClientSession | None = None
        self._has_answered = False
        self._stopping = asyncio.Event()

    async def ask(self, turn: Turn) -> Reply:
        attempts = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(self._worth_retrying),
            stop=tenacity.stop_after_attempt(self._settings.max_retries + 1),
            wait=_wait,
            sleep=self._sleep,
            before_sleep=self._announce_retry,
            reraise=True,
        )
        try:
            reply: Reply = await attempts(self._attempt, self._body(turn.decision))
        except RequestFailed as failure:
            raise ProviderError(self._explain(failure)) from None
        return replace(
            reply,
            text=reply.text and self._redact(reply.text),
            reasoning=reply.reasoning and self._redact(reply.reasoning),
            refusal=reply.refusal and self._redact(reply.refusal),
            retries=attempts.statistics["attempt_number"] - 1,
        )

    def stop_retrying(self) -> None:
        self._stopping.set()

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    def _body(self, decision: Decision) -> dict[str, Any]:
        """Only what the user asked for is sent, because servers differ in what they refuse."""
        settings = self._settings
        body = {
            "model": self._endpoint.model,
            "messages": request_messages(decision, settings),
            **settings.model_dump(
                include={"temperature", "max_tokens", "max_completion_tokens", "reasoning_effort"},
                exclude_none=True,
            ),
        }
        if settings.structured_output:
            schema = self._reply_format.schema(decision.legal_actions)
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            }
        if settings.stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        return body | settings.extra_body

    async def _attempt(self, body: dict[str, Any]) -> Reply:
        """One request. Each has the whole deadline, so waiting to retry costs the model nothing."""
        session = self._session = self._session or self._open_session()
        started = time.perf_counter()
        try:
            async with asyncio.timeout(self._settings.deadline):
                reply = await self._post(session, body)
        except aiohttp.ClientConnectorError as error:
            # A server that has answered before is likely to be restarting.
            cause = f"cannot connect ({error.os_error})"
            raise RequestFailed(cause, status=0, retry=self._has_answered) from None
        except aiohttp.ConnectionTimeoutError:
            raise RequestFailed("cannot connect (timed out)", status=0) from None
        except aiohttp.ClientError as error:
            raise RequestFailed(f"the connection broke ({type(error).__name__})") from None
        except TimeoutError:
            reply = Reply(None, timed_out=True)
        return replace(reply, latency=round(time.perf_counter() - started, 6))

    async def _post(self, session: aiohttp.ClientSession, body: dict[str, Any]) -> Reply:
        async with session.post(
            self._endpoint.chat_url, json=body, proxy=self._proxy, allow_redirects=False
        ) as response:
            self._has_answered = True
            text = await response.text("utf-8", errors="replace")
        if response.status != 200:
            raise http_failure(response.status, text, _seconds(response.headers.get("Retry-After")))
        streamed = response.content_type == "text/event-stream"
        return read_stream(text) if streamed else read_completion(text)

    def _open_session(self) -> aiohttp.ClientSession:
        # Connecting gives up before the deadline can, so a dead network is never a slow model.
        connect = min(_CONNECT_SECONDS, self._settings.deadline / 2)
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=_trusted_roots()),
            timeout=aiohttp.ClientTimeout(connect=connect, ceil_threshold=float("inf")),
            headers={"Authorization": f"Bearer {self._key}"} if self._key else None,
        )

    @cached_property
    def _proxy(self) -> str | None:
        # aiohttp's trust_env would look this up, and read ~/.netrc, in a thread for each request.
        url = urlsplit(self._endpoint.base_url)
        return None if proxy_bypass(url.hostname or "") else getproxies().get(url.scheme)

    def _worth_retrying(self, error: BaseException) -> bool:
        return isinstance(error, RequestFailed) and error.retry and error.wait <= LONGEST_WAIT

    async def _sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)
        if self._stopping.is_set():
            raise RequestFailed("the run stopped before a retry", retry=False)

    def _announce_retry(self, state: tenacity.RetryCallState) -> None:
        # One failed request is routine. A second in a row is worth telling.
        level = logging.INFO if state.attempt_number == 1 else logging.WARNING
        cause = self._shown(_failure(state))
        log.log(
            level, "%s: %s; retrying in %.1f s", self._endpoint.model, cause, state.upcoming_sleep
        )

    def _shown(self, failure: RequestFailed) -> str:
        """Hide before cutting, or half of a key could survive."""
        return " ".join(self._redact(str(failure))[:_SHOWN_CHARS].split()).rstrip(".")

    def _explain(self, failure: RequestFailed) -> str:
        place = f"{self._endpoint.model} at {public_url(self._endpoint.base_url)}"
        return f"{place}: {self._shown(failure)}. {self._advice(failure)}"

    def _advice(self, failure: RequestFailed) -> str:
        match failure.status:
            case 0:
                return "Check that the server is running, and --base-url."
            case 401 | 403 if self._key:
                return f"Check the key in {self._endpoint.key_var}, and that it may use this model."
            case 401 | 403:
                return "The server wants a key: name its variable with --api-key-var."
            case 402:
                return "The account's quota or credit is spent: add to it, or wait for it to renew."
            case int(status) if status in (200, 404, 405) or 300 <= status < 400:
                return "Check the model's name, and --base-url, which usually ends in /v1."
            case _ if failure.wait > LONGEST_WAIT:
                return f"The server asks for a wait of {failure.wait:.0f} s."
            case _ if failure.retry:
                return f"Gave up after {self._settings.max_retries} retries (--max-retries)."
        return "Check the model's name and the options sent with it."


@cache
def _trusted_roots() -> ssl.SSLContext:
    trusted = ssl.create_default_context()
    trusted.load_verify_locations(certifi.where())  # Python on macOS ships with no roots
    return trusted


def _failure(state: tenacity.RetryCallState) -> RequestFailed:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, RequestFailed)  # nothing else is retried
    return failure


def _wait(state: tenacity.RetryCallState) -> float:
    return _failure(state).wait or _backoff(state)


def _seconds(retry_after: str | None) -> float:
    """A Retry-After header, which is seconds or a date, as seconds from now."""
    if retry_after:
        with suppress(ValueError):
            return max(0.0, float(retry_after))
        with suppress(ValueError):
            return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0.0
