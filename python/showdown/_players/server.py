"""A model behind a server: the pace of its requests, their retries, and what a failure says."""

from __future__ import annotations

import asyncio
import logging
import random
import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from showdown._errors import ProviderError
from showdown._players.bodies import SCHEMA_LIMITS, request_body
from showdown._players.client import Client
from showdown._players.deadline import within_deadline
from showdown._players.endpoints import Endpoint
from showdown._players.failures import Kind, RequestFailed
from showdown._players.player import Player
from showdown._players.responses import filtered_reply
from showdown._players.secrets import Redactor, public_url, split_body, url_secrets
from showdown._players.settings import ModelSettings
from showdown.games import Decision, Reply, ReplyFormat, Turn

LONGEST_WAIT = 120.0
_SHOWN_CHARS = 400

# What a server's complaint mentions, the setting that it is then about, and what to do.
_OPTION_ADVICE = (
    ("max_completion_tokens", "max_tokens", "Use --max-completion-tokens, not --max-tokens."),
    ("max_completion_tokens", "max_completion_tokens", "Lower it, or use --max-tokens instead."),
    ("max_tokens|max_output_tokens", "max_tokens", "Change --max-tokens."),
    ("temperature", "temperature", "Change --temperature, or leave it out."),
    ("effort", "reasoning_effort", "Change --reasoning-effort, or leave it out."),
    ("response_format|schema", "structured_output", "Leave out --structured-output."),
    ("v1/responses|responses api", "model", "This model needs --api responses."),
    ("system.? (role|message)|role.*system|developer instr", "model", "Try --no-system-role."),
)

log = logging.getLogger("showdown")


class ServerPlayer(Player):
    def __init__(
        self, endpoint: Endpoint, settings: ModelSettings, reply_format: ReplyFormat
    ) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._body = partial(
            request_body, model=endpoint.model, settings=settings, reply_format=reply_format
        )
        headers = endpoint.password_header() | settings.headers()
        self._client = _open_client(endpoint, settings, headers)
        self._redact = Redactor(
            [
                endpoint.key() or "",
                *url_secrets(endpoint.base_url),
                *split_body(settings.extra_body)[1],
                *(value.split()[-1] for value in headers.values() if value.strip()),
            ]
        )
        self._schema_limits = True
        self._replies = 0
        self._next_start = 0.0
        self._pacing = asyncio.Lock()
        self._stopping = asyncio.Event()
        if settings.max_completion_tokens and settings.model.startswith("ollama:"):
            log.warning("Ollama ignores --max-completion-tokens: its limit is --max-tokens")

    async def ask(self, turn: Turn) -> Reply:
        """Each attempt has the whole deadline, so waiting costs the model nothing."""
        failures = retries = 0
        while True:
            replies_before = self._replies
            try:
                reply = await self._attempt(turn.decision)
                break
            except RequestFailed as failure:
                failures += 1
                if not self._worth_retrying(failure) or failures > self._settings.max_retries:
                    raise ProviderError(self._explain(failure)) from None
                await self._wait_to_retry(failure, failures)
                retries += 1
                # While other requests get through a rate limit, this one only awaits its turn.
                if failure.kind is Kind.RATE_LIMIT and self._replies > replies_before:
                    failures -= 1
        self._replies += 1
        return replace(
            reply,
            text=reply.text and self._redact(reply.text),
            reasoning=reply.reasoning and self._redact(reply.reasoning),
            refusal=reply.refusal and self._redact(reply.refusal),
            retries=retries,
        )

    def stop_retrying(self) -> None:
        self._stopping.set()

    async def close(self) -> None:
        await self._client.close()

    async def _attempt(self, decision: Decision) -> Reply:
        await self._keep_pace()
        body = self._body(decision, schema_limits=self._schema_limits)
        try:
            return await within_deadline(self._settings.deadline, partial(self._client.send, body))
        except RequestFailed as failure:
            if failure.kind is Kind.FILTERED:
                return filtered_reply(failure)
            refused_a_limit = failure.kind is Kind.LASTING and any(
                keyword in str(failure) for keyword in SCHEMA_LIMITS
            )
            if not refused_a_limit or body == self._body(decision, schema_limits=False):
                raise
        self._schema_limits = False
        return await self._attempt(decision)

    async def _keep_pace(self) -> None:
        """Space requests evenly, because providers enforce a minute's limit over shorter spans."""
        if per_minute := self._settings.requests_per_minute:
            async with self._pacing:
                await self._sleep(self._next_start - time.monotonic())
                self._next_start = time.monotonic() + 60 / per_minute

    def _worth_retrying(self, failure: RequestFailed) -> bool:
        if failure.kind is Kind.UNREACHABLE:
            return self._client.has_answered
        return failure.kind in (Kind.PASSING, Kind.RATE_LIMIT) and failure.wait <= LONGEST_WAIT

    async def _wait_to_retry(self, failure: RequestFailed, failures: int) -> None:
        backoff = min(0.25 * 2**failures, 30) + random.uniform(0, 0.25)
        seconds = failure.wait or backoff
        # Short waits that keep proving too short would use up the retries within the minute.
        if failure.kind is Kind.RATE_LIMIT and failures > 2:
            seconds = max(seconds, backoff)
        # One failed request is routine. A second in a row is worth telling.
        level = logging.INFO if failures == 1 else logging.WARNING
        cause = self._shown(failure)
        log.log(level, "%s: %s; retrying in %.1f s", self._endpoint.model, cause, seconds)
        await self._sleep(seconds)

    async def _sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)
        if self._stopping.is_set():
            raise ProviderError("the run stopped before this request was sent")

    def _shown(self, failure: RequestFailed) -> str:
        """Hide before cutting, or half of a key could survive."""
        return " ".join(self._redact(str(failure))[:_SHOWN_CHARS].split()).rstrip(".")

    def _explain(self, failure: RequestFailed) -> str:
        place = f"{self._endpoint.model} at {public_url(self._endpoint.base_url)}"
        return f"{place}: {self._shown(failure)}. {self._advice(failure)}"

    def _advice(self, failure: RequestFailed) -> str:
        if failure.kind is Kind.UNREACHABLE:
            return "Check that the server is running, and --base-url."
        if failure.kind is Kind.QUOTA_SPENT:
            return "The account's quota or credit is spent: add to it, or wait for it to renew."
        if failure.status in (401, 403):
            if self._endpoint.key():
                return f"Check the key in {self._endpoint.key_var}, and that it may use this model."
            return "The server wants a key: name its variable with --api-key-var."
        if failure.kind is Kind.LASTING:
            for mention, setting, advice in _OPTION_ADVICE:
                given = getattr(self._settings, setting)
                is_given = given is not None and given is not False
                if is_given and re.search(mention, self._shown(failure), re.IGNORECASE):
                    return advice
            if failure.status in (400, 422):
                return "Check the model's name and the options sent with it."
        if failure.kind is Kind.LASTING or failure.status == 200:
            return "Check the model's name, and --base-url, which usually ends in /v1."
        if failure.wait > LONGEST_WAIT:
            return f"The server asks for a wait of {failure.wait:.0f} s."
        gave_up = f"Gave up after {self._settings.max_retries} retries (--max-retries)."
        slow_down = " --requests-per-minute keeps under a limit."
        return gave_up + (slow_down if failure.kind is Kind.RATE_LIMIT else "")


def _open_client(endpoint: Endpoint, settings: ModelSettings, headers: dict[str, str]) -> Client:
    # Each of these is slow to import, and a run needs only one.
    if settings.api == "chat":
        from showdown._players.chat_client import ChatClient

        return ChatClient(endpoint, headers, settings.deadline)
    from showdown._players.library_client import LibraryClient

    return LibraryClient(settings.api, endpoint, headers, settings.deadline)
