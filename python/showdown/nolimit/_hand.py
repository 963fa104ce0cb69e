"""One hand of no-limit hold'em, and what each seat can see of it. The engine holds the rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from showdown import _core
from showdown._engine.cards import Cards
from showdown.games import AnswerKey
from showdown.nolimit._options import STREETS, PokerOptions

ACTIONS = ("fold", "call", "raise")

_MIDDLE_POSITIONS = ("UTG+1", "UTG+2", "lojack", "hijack", "cutoff")


def positions(seats: int) -> tuple[str, ...]:
    """Each seat's name, clockwise from the left of the button."""
    if seats == 2:
        return ("big blind", "button")
    middle = _MIDDLE_POSITIONS[len(_MIDDLE_POSITIONS) - (seats - 4) :]
    return ("small blind", "big blind", *(("UTG", *middle) if seats > 3 else ()), "button")


@dataclass(frozen=True)
class Hand:
    options: PokerOptions
    table: _core.NoLimitTable
    cards: Sequence[str]
    """Two for each seat in turn, then the board."""
    actions: bytes
    """So far, as places in `ACTIONS`."""

    @cached_property
    def state(self) -> _core.NoLimitState:
        return self.table.state(self.actions)

    def after(self, action: str) -> Hand:
        return replace(self, actions=self.actions + bytes([ACTIONS.index(action)]))

    def played_out(self, hero: int, seed: int, row: int) -> Hand:
        """The finished hand, in which `hero` checks and calls against rule opponents."""
        rest = self.table.play_out(self.actions, hero, seed, row)
        return replace(self, actions=self.actions + rest)

    def winnings(self) -> list[int]:
        return self.table.winnings(self.actions, self.cards)

    def hole_cards(self, seat: int) -> list[str]:
        return list(self.cards[2 * seat : 2 * seat + 2])

    def betting(self) -> list[dict[str, Any]]:
        names = positions(len(self.state["paid"]))
        return [
            {"street": STREETS[street], "position": names[seat], "move": move, "chips": chips}
            for seat, street, move, chips in self.state["moves"]
        ]

    def observation(self, seat: int) -> dict[str, Any]:
        """What the seat to move can see."""
        state = self.state
        names = positions(len(state["paid"]))
        _, to_call, to_raise = state["costs"]
        return {
            "street": STREETS[state["street"]],
            "position": names[seat],
            "hole_cards": self.hole_cards(seat),
            "community_cards": list(self.cards[-5:][: state["board_size"]]),
            "pot": sum(state["paid"]),
            "to_call": to_call,
            "to_raise": to_raise if to_raise > to_call else None,
            "seats": [
                {
                    "position": names[other],
                    "stack": self.options.starting_stack - paid,
                    "in_pot": paid,
                    "folded": other not in state["live"],
                }
                for other, paid in enumerate(state["paid"])
            ],
            "betting": self.betting(),
            "legal_actions": list(ACTIONS),
        }

    @cached_property
    def key(self) -> AnswerKey:
        """The answer key of the seat to move."""
        actor, board_size = self.state["actor"], self.state["board_size"]
        assert actor is not None  # only a hand with a move to make is graded
        return self.answer_key(self.hole_cards(actor), self.cards[-5:][:board_size])

    def answer_key(self, hole: Cards, board: Cards, threads: int | None = None) -> AnswerKey:
        """In big blinds. The engine is given only the cards that the seat to move can see."""
        chips, error = self.table.answer_key(self.actions, hole, board, threads)
        worth = dict(zip(ACTIONS, chips, strict=True))
        # Where fold or raise is only another name for call, call comes first.
        ranked = sorted(ACTIONS, key=lambda action: (-worth[action], action != "call"))
        # The second term absorbs the rounding of sums that are equal on paper.
        good_enough = max(chips) - 2 * error - 1e-9 * self.options.starting_stack
        costs = dict(zip(ACTIONS, self.state["costs"], strict=True))
        return AnswerKey(
            {action: worth[action] / self.options.big_blind for action in ACTIONS},
            tuple(action for action in ranked if worth[action] >= good_enough),
            error / self.options.big_blind,
            aliases=tuple(name for name in ("fold", "raise") if costs[name] == costs["call"]),
        )
