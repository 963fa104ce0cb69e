"""The whole of playing a game, with no I/O and no clock. See docs/architecture.md."""

from showdown._driver.driver import Driver, Request, RequestId, SampleListener
from showdown._driver.seating import BEST_BOT, Seating, bot_reply, find_bot

__all__ = [
    "BEST_BOT",
    "Driver",
    "Request",
    "RequestId",
    "SampleListener",
    "Seating",
    "bot_reply",
    "find_bot",
]
