"""What `ServerPlayer` asks of the thing that sends its requests."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from showdown._errors import InputError
from showdown._players.deadline import Deadline
from showdown._players.failures import RequestFailed
from showdown.games import Reply

# At the default deadline this is ten minutes, after which DeepSeek drops a queued request.
_QUEUE_DEADLINES = 10


class Client(ABC):
    """Sends a request once. Retries, pacing and secrets are `ServerPlayer`'s business."""

    has_answered = False
    """Whether any response has come. A server that then goes away is likely to be restarting."""

    @abstractmethod
    async def send(self, body: dict[str, Any], deadline: Deadline) -> Reply:
        """The model's reply. Raises `RequestFailed`."""

    @abstractmethod
    async def close(self) -> None: ...


def connect_seconds(deadline: float) -> float:
    """Connecting gives up before the deadline can, so a dead network is never a slow model."""
    return min(10.0, deadline / 2)


def wait_for_provider(deadline: Deadline) -> None:
    """The server is holding the request, so the time from now on is not the model's."""
    seconds = _QUEUE_DEADLINES * deadline.seconds
    deadline.restart(seconds, RequestFailed(f"the server held the request for {seconds:g} s"))


def proxy_for(url: str) -> str | None:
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
