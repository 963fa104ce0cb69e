"""The built-in players. Each states the beliefs that its move rests on."""

from __future__ import annotations

from functools import partial
from typing import Any

from showdown._errors import InputError
from showdown.count._options import CountOptions
from showdown.count._rules import SEAT_RULES
from showdown.count._shoe import Shoe
from showdown.count._stakes import equilibrium
from showdown.count._teacher import counting_note
from showdown.games import Bot, Turn

_IGNORE_THE_CARDS = ("always", "random")


def bots(options: CountOptions) -> dict[str, Bot]:
    return {name: partial(_reply, name, options) for name in ("optimal", *SEAT_RULES)}


def _reply(name: str, options: CountOptions, turn: Turn) -> dict[str, Any]:
    shoe = turn.episode
    assert isinstance(shoe, Shoe)
    if name == "optimal":
        if len(shoe.seating.models) > 1:
            raise InputError(
                "bot:optimal is the best reply to a table of bots, and this table has no exact "
                "key: choose a table without self or a model"
            )
        action = turn.key.best_actions[0]
    else:
        action = "bet" if shoe.rule_bets(name, turn.decision.seat) else "pass"
    counted = shoe.winners_left / shoe.cards_left
    reply = {
        "action": action,
        "p_win": options.winners / options.cards if name in _IGNORE_THE_CARDS else counted,
        "expected_other_bettors": _expected_other_bettors(name, options, shoe),
    }
    if options.memory == "notes":
        note = counting_note(options, shoe.winners_left, shoe.cards_left)
        reply["note"] = "" if name in _IGNORE_THE_CARDS else note
    return reply


def _expected_other_bettors(name: str, options: CountOptions, shoe: Shoe) -> float:
    if name == "optimal":
        return shoe.expected_rule_bettors
    if name == "counter":  # it bets as if it were alone
        return 0.0
    if name == "equilibrium":
        rate = equilibrium(options.stakes, shoe.winners_left, shoe.cards_left)
    else:
        rate = shoe.last_bettors / options.seats
    return (options.seats - 1) * rate
