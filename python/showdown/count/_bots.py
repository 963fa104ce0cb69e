"""The built-in players. Each states the beliefs that its move rests on."""

import math
from functools import partial
from typing import Any

from showdown._base.errors import InputError
from showdown.count._options import CountOptions
from showdown.count._posed import counting_note
from showdown.count._questions import dealt_in, expected_bettors, state_of
from showdown.count._rules import SEAT_RULES, State, bet_chance
from showdown.count._shoe import Shoe
from showdown.count._stakes import equilibrium
from showdown.count._streams import seat_draw
from showdown.games import Bot, Turn

_IGNORE_THE_CARDS = ("always", "random")


def bots(options: CountOptions) -> dict[str, Bot]:
    return {name: partial(_reply, name, options) for name in ("optimal", *SEAT_RULES)}


def _reply(name: str, options: CountOptions, turn: Turn) -> dict[str, Any]:
    now = turn.episode.now if isinstance(turn.episode, Shoe) else state_of(options, turn.decision)
    if now is None:
        raise _needs_its_id(turn)
    if name == "optimal":
        action, bettors = _best_move(options, turn)
    else:
        action = "bet" if _bets(name, options, turn, now) else "pass"
        bettors = (options.seats - 1) * _assumed_rate(name, options, now)
    blind = name in _IGNORE_THE_CARDS
    p_win = options.winners / options.cards if blind else now.p
    reply = {"action": action, "p_win": p_win, "expected_other_bettors": bettors}
    if options.memory == "notes":
        reply["note"] = "" if blind else counting_note(options, now)[: options.max_note_chars]
    return reply


def _best_move(options: CountOptions, turn: Turn) -> tuple[str, float]:
    if (key := turn.episode.answer_key(turn.decision.id)) is None:
        raise InputError(
            "bot:optimal is the best reply to a table of bots, and this table has no exact "
            "key: choose a table without self or a model"
        )
    if key.beliefs:
        bettors = key.beliefs["expected_other_bettors"]
    elif math.isnan(bettors := expected_bettors(options, turn.decision)):
        raise _needs_its_id(turn)
    return key.best_actions[0], bettors


def _bets(rule: str, options: CountOptions, turn: Turn, now: State) -> bool:
    """A single question gets the same draw as it would in its shoe."""
    decision = turn.decision
    seed, index = dealt_in(decision) or (turn.seed, turn.episode.index)
    draw = seat_draw(seed, index, decision.seat, decision.observation["round"])
    return draw < bet_chance(rule, options.stakes, decision.seat, now)


def _assumed_rate(rule: str, options: CountOptions, now: State) -> float:
    """How often a rule takes each other seat to bet."""
    if rule == "counter":  # it bets as if it were alone
        return 0.0
    if rule == "equilibrium":
        return equilibrium(options.stakes, now.winners, now.cards)
    return now.last_bettors / options.seats


def _needs_its_id(turn: Turn) -> InputError:
    return InputError(
        f"row {turn.decision.id!r} is from an earlier release, and does not show all that this bot "
        "goes by: keep each row's id as it was written, or export the rows again"
    )
