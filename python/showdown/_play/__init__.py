"""The whole of playing a game, with no I/O and no clock. See docs/architecture.md."""

from showdown._play.driver import Driver, Request, RequestId, SampleListener
from showdown._play.seating import BEST_BOT, Seating, bot_reply, find_bot
