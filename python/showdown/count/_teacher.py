"""The best reply that can be worked out from one prompt, for supervised rows.

The answer key knows which rule the other seats follow, and a prompt does not say. So this weighs
each possible table by how well it explains the rounds shown, and averages the tables' keys.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from showdown.count._options import CountOptions
from showdown.count._rules import RULES, bet_chance
from showdown.count._solver import Position, best_reply
from showdown.count._stakes import Floats

_NOTE = re.compile(r"(\d+) winners and \d+ losers before card \d+\.")


class _State(NamedTuple):
    winners: int
    cards: int
    last_bettors: int


def counting_note(options: CountOptions, winners: int, cards: int) -> str:
    """What a bot that counts writes to itself, with `winners` among the `cards` that are left."""
    losers, card = cards - winners, options.cards - cards + 1
    return f"{winners} winners and {losers} losers before card {card}."[: options.max_note_chars]


def reply_from_prompt(options: CountOptions, observation: Mapping[str, Any]) -> dict[str, Any]:
    past = _past_rounds(observation)
    cards = options.cards - observation["round"] + 1
    counted = _winners_left(options, observation)
    if counted is None:
        # With no count to go by, the cards not shown are as good as the rest of the shoe.
        p_win = (options.winners - _winners_among(past)) / (options.cards - len(past))
    else:
        p_win = counted / cards
    now = _State(round(p_win * cards), cards, past[-1]["bettors"] if past else 0)

    tables = _possible_tables(options)
    weights = _posterior(tables, _rounds_backwards(options, now, () if counted is None else past))
    passing, betting = weights @ [best_reply(table).values(*now) for table in tables]
    bettors = weights @ [sum(_bet_chances(table, now)) for table in tables]
    reply = {
        "action": "bet" if betting - passing > options.stakes.tie else "pass",
        "p_win": round(p_win, 3),
        "expected_other_bettors": round(float(bettors), 2),
    }
    if options.memory == "notes":
        reply["note"] = "" if counted is None else counting_note(options, counted, cards)
    return reply


def _past_rounds(observation: Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
    last = observation.get("last_round")
    shown: Sequence[Mapping[str, Any]] = observation.get("history", [last] if last else [])
    return shown


def _winners_among(rounds: Sequence[Mapping[str, Any]]) -> int:
    return sum(each["card"] == "winner" for each in rounds)


def _winners_left(options: CountOptions, observation: Mapping[str, Any]) -> int | None:
    """None if the prompt shows neither all the rounds so far nor a note that counts them."""
    past = _past_rounds(observation)
    if len(past) == observation["round"] - 1:
        return options.winners - _winners_among(past)
    noted = _NOTE.fullmatch(observation["your_note"])
    return int(noted[1]) - _winners_among(past) if noted else None


@lru_cache(maxsize=4)
def _possible_tables(options: CountOptions) -> list[Position]:
    seatings = (options.seating(index) for index in range(len(RULES)))
    return list(dict.fromkeys(options.position(tuple(each.rules.values())) for each in seatings))


def _posterior(tables: Sequence[Position], rounds: Iterator[tuple[list[_State], int]]) -> Floats:
    """The chance of each table, given how many of its seats bet in these rounds."""
    weights = [1 / len(tables)] * len(tables)
    for states, others in rounds:
        weights = [
            weight and weight * sum(_bettor_distribution(table, state)[others] for state in states)
            for weight, table in zip(weights, tables, strict=True)
        ]
        total = sum(weights)  # in each round, or a long shoe would underflow
        weights = [weight / total for weight in weights]
    return np.array(weights)


def _rounds_backwards(
    options: CountOptions, now: _State, past: Sequence[Mapping[str, Any]]
) -> Iterator[tuple[list[_State], int]]:
    """Each round's possible states, and how many of the other seats bet in it."""
    winners, cards, _ = now
    for place, shown in reversed(list(enumerate(past))):
        winners, cards = winners + (shown["card"] == "winner"), cards + 1
        if place:
            last_bettors: Sequence[int] = [past[place - 1]["bettors"]]
        elif cards == options.cards:
            last_bettors = [0]
        else:  # a prompt with notes does not show the round before the last
            last_bettors = range(options.seats + 1)
        states = [_State(winners, cards, k) for k in last_bettors]
        yield states, shown["bettors"] - (shown["your_move"] == "bet")


def _bet_chances(table: Position, state: _State) -> list[float]:
    seats = enumerate(table.others, start=1)
    return [bet_chance(rule, table.stakes, seat, *state) for seat, rule in seats]


@lru_cache(maxsize=2**16)
def _bettor_distribution(table: Position, state: _State) -> list[float]:
    """The chance of each number of other bettors."""
    chances = np.ones(1)
    for chance in _bet_chances(table, state):
        chances = np.convolve(chances, [1 - chance, chance])
    distribution: list[float] = chances.tolist()
    return distribution
