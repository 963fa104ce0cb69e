"""A model behind a server: the pace of its requests, their retries, and what a failure says."""

import asyncio
import logging
import random
import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from showdown._base.errors import InputError, ProviderError
from showdown._base.providers import provider_of
from showdown._models.bodies import SCHEMA_LIMITS, request_body
from showdown._models.client import Client
from showdown._models.endpoints import Endpoint
from showdown._models.failures import Kind, RequestFailed
from showdown._models.player import Player
from showdown._models.redaction import redactor_for
from showdown._models.responses import filtered_reply
from showdown._models.secrets import public_url
from showdown._models.settings import ModelSettings
from showdown._models.timing import AskAgain, NoAnswer, ServerQueue
from showdown.games import Decision, Reply, ReplyFormat, Turn

LONGEST_WAIT = 120.0
_SHOWN_CHARS = 400
# The Messages API needs a token limit. We begin above any model's own, which a refusal then names.
_HIGHEST_LIMIT, _LOWEST_LIMIT = 1_000_000, 1024
_REFUSES_LIMIT = re.compile(r"max_tokens|context (length|limit|window)", re.IGNORECASE)
_REFUSES_SCHEMA = re.compile("|".join([*SCHEMA_LIMITS, "grammar"]))  # llama.cpp names no keyword

# What a server's complaint mentions, the setting that it is then about, and what to do.
_OPTION_ADVICE = (
    ("certificate is not", "model", "To trust its issuer, name that certificate in SSL_CERT_FILE."),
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
        self,
        endpoint: Endpoint,
        settings: ModelSettings,
        reply_format: ReplyFormat,
        queue: ServerQueue,
    ) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._sent = _as_first_sent(settings)
        """The user's settings, with the changes that this server has turned out to need."""
        self._schema_limits = True
        self._body = partial(request_body, model=endpoint.model, reply_format=reply_format)
        self._queue = queue
        self._client = Client(
            endpoint.url(settings.api), _headers(endpoint, settings), settings.deadline
        )
        self._redact = redactor_for(settings, endpoint.key() or "")
        self._replies = 0
        self._next_start = 0.0
        self._pacing = asyncio.Lock()
        self._stopping = asyncio.Event()

    async def ask(self, turn: Turn) -> Reply:
        """Each attempt has the whole deadline, so waiting costs the model nothing."""
        failures = retries = 0
        while True:
            replies_before = self._replies
            try:
                reply = await self._attempt(turn.decision)
                break
            except AskAgain as again:
                raise AskAgain(self._redact.reply(again.reply)) from None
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
        return replace(self._redact.reply(reply), retries=retries)

    def stop_retrying(self) -> None:
        self._stopping.set()
        self._queue.stop()

    async def close(self) -> None:
        await self._queue.close()
        await self._client.close()

    async def _attempt(self, decision: Decision) -> Reply:
        await self._keep_pace()
        sent = self._sent
        body = self._body(decision, settings=sent, schema_limits=self._schema_limits)
        try:
            reply = await self._queue.timed(partial(self._client.send, body), sent.deadline)
        except NoAnswer as silence:
            if silence.may_retry:
                raise RequestFailed(str(silence)) from None
            raise ProviderError(f"{self._place}: {silence}. {sent.advice_if_silent}") from None
        except RequestFailed as failure:
            if failure.kind is Kind.FILTERED:
                return filtered_reply(failure)
            self._adapt_to(failure, sent)
            if body == self._body(decision, settings=self._sent, schema_limits=self._schema_limits):
                raise
            return await self._attempt(decision)
        limit = not sent.max_tokens and sent.max_completion_tokens
        if limit and sent.api == "chat" and reply.usage and reply.usage.output_tokens > limit:
            # This server knows only the older name for the limit.
            self._send_with(max_tokens=limit, max_completion_tokens=None)
            raise AskAgain(reply)
        return reply

    def _adapt_to(self, failure: RequestFailed, sent: ModelSettings) -> None:
        """Lower our token limit, or drop our schema's limits, if the server refuses those."""
        said, our_limit = str(failure), not self._settings.token_limit and sent.max_tokens
        if our_limit and failure.kind is Kind.PERMANENT and _REFUSES_LIMIT.search(said):
            named = [int(n) for n in re.findall(r"> (\d{1,9})", said) if int(n) < our_limit]
            lower = max(named[0] if named else our_limit // 2, _LOWEST_LIMIT)
            self._send_with(max_tokens=min(lower, self._sent.max_tokens or lower))
        elif failure.kind is not Kind.RATE_LIMIT and _REFUSES_SCHEMA.search(said):
            self._schema_limits = False

    def _send_with(self, **changes: int | None) -> None:
        self._sent = self._sent.model_copy(update=changes)

    async def _keep_pace(self) -> None:
        """Space requests evenly, because providers enforce a minute's limit over shorter spans."""
        if per_minute := self._settings.requests_per_minute:
            async with self._pacing:
                await self._sleep(self._next_start - time.monotonic())
                self._next_start = time.monotonic() + 60 / per_minute

    def _worth_retrying(self, failure: RequestFailed) -> bool:
        if failure.kind is Kind.UNREACHABLE:
            return self._client.has_answered
        return failure.kind in (Kind.TRANSIENT, Kind.RATE_LIMIT) and failure.wait <= LONGEST_WAIT

    async def _wait_to_retry(self, failure: RequestFailed, failures: int) -> None:
        backoff = min(0.25 * 2**failures, 30) + random.uniform(0, 0.25)
        seconds = failure.wait or backoff
        # Short waits that keep proving too short would use up the retries within the minute.
        if failure.kind is Kind.RATE_LIMIT and failures > 2:
            seconds = max(seconds, backoff)
        # One failed request is routine. A second in a row is worth telling.
        level = logging.DEBUG if failures == 1 else logging.WARNING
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

    @property
    def _place(self) -> str:
        return f"{self._endpoint.model} at {public_url(self._endpoint.base_url)}"

    def _explain(self, failure: RequestFailed) -> str:
        return f"{self._place}: {self._shown(failure)}. {self._advice(failure)}"

    def _advice(self, failure: RequestFailed) -> str:
        if failure.kind is Kind.UNREACHABLE:
            return "Check that the server is running, and --base-url."
        if failure.kind is Kind.QUOTA_SPENT:
            return "The account's quota or credit is spent: add to it, or wait for it to renew."
        if failure.status == 407:
            return "The proxy wants a user and password, as in HTTPS_PROXY=http://USER:PASS@HOST."
        if failure.status in (401, 403):
            if self._endpoint.key():
                return f"Check the key in {self._endpoint.key_var}, and that it may use this model."
            return "The server wants a key: name its variable with --api-key-var."
        if failure.kind is Kind.PERMANENT:
            for mention, setting, advice in _OPTION_ADVICE:
                given = getattr(self._settings, setting)
                is_given = given is not None and given is not False
                if is_given and re.search(mention, self._shown(failure), re.IGNORECASE):
                    return advice
            if failure.status in (400, 422):
                return "Check the model's name and the options sent with it."
        if failure.kind is Kind.PERMANENT or failure.status == 200:
            return "Check the model's name, and --base-url, which usually ends in /v1."
        if failure.wait > LONGEST_WAIT:
            return f"The server asks for a wait of {failure.wait:.0f} s."
        gave_up = f"Gave up after {self._settings.max_retries} retries (--max-retries)."
        slow_down = " --requests-per-minute keeps under a limit."
        return gave_up + (slow_down if failure.kind is Kind.RATE_LIMIT else "")


def _as_first_sent(settings: ModelSettings) -> ModelSettings:
    provider = provider_of(settings.model)
    asks_more = settings.structured_output or settings.reasoning_effort
    if provider == "anthropic" and settings.api == "chat" and asks_more:
        raise InputError(
            "Anthropic's Chat Completions endpoint ignores --structured-output and "
            "--reasoning-effort: leave out --api chat"
        )
    changes: dict[str, int] = {}
    if settings.api == "messages" and not settings.token_limit:
        changes["max_tokens"] = _HIGHEST_LIMIT
    # Unless it streams, OpenRouter sends keep-alive lines while the model works, which would stop
    # the model's clock.
    if provider == "openrouter" and settings.deadline:
        changes["stream"] = True
    return settings.model_copy(update=changes)


def _headers(endpoint: Endpoint, settings: ModelSettings) -> dict[str, str]:
    """The key in the form that the API takes, unless the user gave a header of that name."""
    key, ours = endpoint.key(), endpoint.password_header()
    if settings.api == "messages":
        ours |= {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})
    # Other servers of the Messages API take the key as they do for Chat Completions.
    if key and (settings.api, provider_of(settings.model)) != ("messages", "anthropic"):
        ours["Authorization"] = f"Bearer {key}"
    given = settings.headers()
    return {k: v for k, v in ours.items() if k.lower() not in map(str.lower, given)} | given
