"""Plays a question's deal again, for bots that look at more than the decision and its key."""

import re
from typing import Any

from showdown._base.errors import InputError
from showdown._play import BEST_BOT, Driver
from showdown.games import Bot, Game, Turn

_ROW_ID = re.compile(r"(\d{1,20})/(\d{1,9})/(.+)")


def best_player(game: Game[Any]) -> Bot:
    """The game's own best bot, which also fills in the other fields of a reply, or the key."""
    action_field = game.reply_format.action_field
    return game.bots.get(BEST_BOT.removeprefix("bot:")) or (
        lambda turn: {action_field: turn.key.best_actions[0]}
    )


def revisit(game: Game[Any], question: Turn) -> Turn:
    """The dealt turn that `question` was cut from."""
    wanted = question.decision
    if match := _ROW_ID.fullmatch(wanted.id):
        seed, index = int(match[1]), int(match[2])
        # A row does not say whose play led to it.
        for bot in (best_player(game), *game.bots.values()):
            driver = Driver(game, seed, range(index, index + 1))
            while (request := driver.next_request()) and request.decision.id != match[3]:
                driver.act_as(bot, request)
            if request and wanted.observation.items() <= request.decision.observation.items():
                return request
    raise InputError(
        f"the bots of {game.name} need a spot's whole deal, and row {wanted.id!r} does not lead "
        "to one: keep each row's id and observation as they were written"
    )
