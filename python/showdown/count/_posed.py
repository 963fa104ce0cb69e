"""A round posed by itself, in an exam or a dataset, with a key that follows from its prompt.

A run's key knows which rule the other seats follow, and a run's prompt does not say. A posed round
states the tables that are possible, and weighs their keys by Bayes' rule.
"""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from showdown.count import _prompt
from showdown.count._options import CountOptions
from showdown.count._rules import RULES, State
from showdown.count._shoe import Shoe, answer_key
from showdown.count._solver import Position, best_reply
from showdown.games import AnswerKey, Decision

_NOTE = re.compile(r"(\d+) winners and \d+ losers before card \d+\.")


class PosedShoe(Shoe):
    def compute_key(self, decision: Decision) -> AnswerKey:
        return posed_key(self._options, decision.observation)

    def _observation(self, seat: int) -> dict[str, Any]:
        seen, tables = super()._observation(seat), _tables(self._options)
        names = list(tables)
        if "your_note" in seen:
            # The rounds that would show the count and the table are gone, so both are given.
            names = [self.seating.name]
            if self.rounds:
                seen["your_note"] = counting_note(self._options, self.rounds[-1].before)
        described = {name: _prompt.table_in_words(tables[name].others) for name in names}
        return {"given": _prompt.given(len(names)), "tables": described} | seen


def counting_note(options: CountOptions, now: State) -> str:
    """What a player who counts writes down."""
    card = options.cards - now.cards + 1
    return f"{now.winners} winners and {now.cards - now.winners} losers before card {card}."


def rounds_shown(seen: Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
    last = seen.get("last_round")
    shown: Sequence[Mapping[str, Any]] = seen.get("history", [last] if last else [])
    return shown


def state_shown(options: CountOptions, seen: Mapping[str, Any]) -> State | None:
    """None if the prompt shows neither all the rounds so far nor a note that counts them."""
    past = rounds_shown(seen)
    if len(past) == seen["round"] - 1:
        before = options.winners
    elif "tables" in seen and (noted := _NOTE.fullmatch(seen["your_note"])):
        before = int(noted[1])
    else:
        return None
    winners = before - sum(each["card"] == "winner" for each in past)
    return State(winners, options.cards - seen["round"] + 1, past[-1]["bettors"] if past else 0)


def posed_key(options: CountOptions, seen: Mapping[str, Any]) -> AnswerKey:
    """The mean of the tables' keys, which is exact because the table is told after this round."""
    if (now := state_shown(options, seen)) is None:
        raise ValueError("a posed round shows the count")
    chances = _chances(options, seen)
    passing, betting = (
        math.fsum(chance * best_reply(table).values(*now)[move] for table, chance in chances)
        for move in (0, 1)
    )
    bettors = math.fsum(chance * sum(table.bet_chances(now)) for table, chance in chances)
    # Rounding must not take it past the number of seats, which a reply may not state.
    bettors = min(bettors, options.seats - 1.0)
    return answer_key(options.stakes, passing, betting, now.p, bettors)


@lru_cache(maxsize=4)
def _tables(options: CountOptions) -> dict[str, Position]:
    """Each table that these options deal, by its name."""
    return {options.seating(index).name: options.position(index) for index in range(len(RULES))}


def _chances(options: CountOptions, seen: Mapping[str, Any]) -> list[tuple[Position, float]]:
    """The stated tables that fit the history, each with its chance."""
    tables = _tables(options)
    chances = [(tables[name], 1 / len(seen["tables"])) for name in seen["tables"]]
    state = State(options.winners, options.cards)
    for past in seen.get("history", ()):
        if len(chances) == 1:
            break
        others = past["bettors"] - (past["your_move"] == "bet")
        fits = [(table, chance * _bettors(table, state)[others]) for table, chance in chances]
        total = math.fsum(fit for _, fit in fits)  # rescaled each round, against underflow
        chances = [(table, fit / total) for table, fit in fits if fit]
        state = state.after(past["card"] == "winner", past["bettors"])
    return chances


@lru_cache(maxsize=2**16)
def _bettors(table: Position, state: State) -> list[float]:
    """The chance of each number of other bettors. NumPy's last bit would vary by machine."""
    odds = [1.0]
    for q in table.bet_chances(state):
        odds = [a * (1 - q) + b * q for a, b in zip([*odds, 0.0], [0.0, *odds], strict=True)]
    return odds
