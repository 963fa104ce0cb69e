"""What `ServerPlayer` asks of the thing that sends its requests."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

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
