"""Higher or Lower: each right call wins a point, and the first wrong one ends the deal."""

import json
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from hashlib import sha256
from typing import Self

from pydantic import Field, model_validator

from showdown import games

CALLS = ("higher", "lower")


class HighLowOptions(games.Options):
    cards: int = Field(default=8, ge=2, le=20)
    calls: int = Field(default=4, ge=1)

    @model_validator(mode="after")
    def _enough_cards(self) -> Self:
        if self.calls >= self.cards:
            raise ValueError(f"{self.calls} calls need {self.calls + 1} cards, not {self.cards}")
        return self


@cache
def value_of_call(winners: int, losers: int, calls: int) -> Fraction:
    """The points to come from a call that `winners` unseen cards make right and `losers` wrong."""
    if calls == 0:
        return Fraction(0)
    points = sum(1 + best_value(losers + n, winners - 1 - n, calls - 1) for n in range(winners))
    return Fraction(points, winners + losers)


def best_value(below: int, above: int, calls: int) -> Fraction:
    """What best play expects, with this many unseen cards on each side of the one showing."""
    return max(value_of_call(above, below, calls), value_of_call(below, above, calls))


class Deal(games.Episode):
    def __init__(self, game: "HighLow", index: int, deck: list[int]) -> None:
        super().__init__(index, game.reply_format)
        self.deck = deck
        self.calls = game.options.calls
        self.system_prompt = game.system_prompt
        self.points = 0
        self.ask()

    def ask(self) -> None:
        observation = {
            "showing": self.deck[self.points],
            "unseen": sorted(self.deck[self.points + 1 :]),  # sorted to hide the deck's order
            "calls_left": self.calls - self.points,
        }
        self.offer(
            games.Decision(
                id=f"call_{self.points + 1}",
                stage="later" if self.points else "first",
                observation=observation,
                system_prompt=self.system_prompt,
                prompt=json.dumps(observation),
                legal_actions=CALLS,
                fallback="higher",
            )
        )

    def compute_key(self, decision: games.Decision) -> games.AnswerKey:
        seen = decision.observation
        above = sum(card > seen["showing"] for card in seen["unseen"])
        below = len(seen["unseen"]) - above
        values = {
            "higher": value_of_call(above, below, seen["calls_left"]),
            "lower": value_of_call(below, above, seen["calls_left"]),
        }
        best = tuple(call for call in CALLS if values[call] == max(values.values()))
        return games.AnswerKey({call: float(values[call]) for call in CALLS}, best)

    def advance(
        self, decision: games.Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        rose = self.deck[self.points + 1] > self.deck[self.points]
        right = rose == (action == "higher")
        self.points += right
        if right and self.points < self.calls:
            self.ask()
            return
        # Averaged over the first card too, so that `ev` carries no luck of the deal.
        cards = len(self.deck)
        best = sum(best_value(n, cards - 1 - n, self.calls) for n in range(cards)) / cards
        self.settle(games.Outcome(realized={None: self.points}, best_value=float(best)))


class HighLow(games.Game[HighLowOptions]):
    name = "high_low"
    options_type = HighLowOptions
    prompt_version = "high-low-1"
    unit = "points"
    sample_name = "deal"
    reply_format = games.ReplyFormat("call", CALLS)
    large_mistake = 3.0  # about the worst call with the default options

    @property
    def bots(self) -> dict[str, games.Bot]:
        return {
            "random": lambda turn: {"call": turn.random_action()},
            "higher": lambda turn: {"call": "higher"},
            "optimal": lambda turn: {"call": turn.key.best_actions[0]},
        }

    def default_system_prompt(self) -> str:
        return (
            f"Cards numbered 1 to {self.options.cards} are shuffled and turned one at a time. "
            "Call whether the next is higher or lower than the one showing. A right call wins a "
            f"point. The deal ends at your first wrong call, or after call {self.options.calls}. "
            f"Reply with JSON only: {json.dumps(self.reply_format.schema())}"
        )

    def deal(self, seed: int, index: int) -> Deal:
        # Unlike `random.shuffle`, a hash gives the same order in every version of Python.
        def place(card: int) -> bytes:
            return sha256(f"high_low/{seed}/{index}/{card}".encode()).digest()

        return Deal(self, index, sorted(range(1, self.options.cards + 1), key=place))
