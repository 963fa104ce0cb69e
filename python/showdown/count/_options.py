"""The options of the Count, and who they put in each seat."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from showdown.count._rules import RULES, SEAT_RULES
from showdown.count._solver import Position
from showdown.count._stakes import Stakes
from showdown.games import Options

MAX_CARDS = 520
MAX_STAKE = 1_000_000


def _refuse_bool(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


def _normalised_table(value: object) -> str | tuple[str, ...]:
    """One spelling for each table: a bare rule for a whole table, and `bot:RULE` in a list."""
    if isinstance(value, str):
        name = value.removeprefix("bot:")
        if name in SEAT_RULES or value in ("rotate", "self"):
            return name
        raise ValueError(
            f"{value[:80]!r} is not a table: choose rotate, self, {', '.join(SEAT_RULES)}, "
            "or a list with one name for each other seat"
        )
    if not isinstance(value, list | tuple):
        raise ValueError("must be a name, or a list with one name for each other seat")
    return tuple(_seat_name(name) for name in value)


def _seat_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip():
        raise ValueError("each seat in the list needs the name of a model or a bot")
    if name.removeprefix("bot:") in SEAT_RULES:
        return f"bot:{name.removeprefix('bot:')}"
    if name.startswith("bot:") or name in ("optimal", "rotate"):
        bots = ", ".join(f"bot:{rule}" for rule in SEAT_RULES)
        raise ValueError(f"{name[:80]!r} cannot fill a seat: choose a model, self, {bots}")
    return name


@dataclass(frozen=True, slots=True)
class Seating:
    """Who sits where in one shoe."""

    name: str
    """What summaries call this table: a rule's name, "self" or "mixed"."""
    rules: dict[int, str]
    """The rule of each seat that a bot holds. The shoe plays these itself."""
    models: dict[int, str | None]
    """The model in each other seat. None is the model under test, which holds seat 0."""


_Integer = Annotated[int, BeforeValidator(_refuse_bool)]
_Amount = Annotated[float, BeforeValidator(_refuse_bool)]


class CountOptions(Options):
    """docs/count.md describes each option."""

    seats: Annotated[_Integer, Field(ge=2, le=20)] = 6
    winners: Annotated[_Integer, Field(ge=0)] = 10
    losers: Annotated[_Integer, Field(ge=0)] = 10
    pot: Annotated[_Amount, Field(ge=0.001, le=MAX_STAKE)] = 6.0
    loss: Annotated[_Amount, Field(ge=0, le=MAX_STAKE)] = 2.0
    table: Annotated[str | tuple[str, ...], BeforeValidator(_normalised_table)] = "rotate"
    memory: Literal["history", "notes"] = "history"
    max_note_chars: Annotated[_Integer, Field(ge=1, le=10_000)] = 500

    @model_validator(mode="after")
    def _check_that_it_is_a_game(self) -> Self:
        if self.cards == 0:
            raise ValueError("the shoe has no cards: winners and losers are both 0")
        if self.cards > MAX_CARDS:
            raise ValueError(
                f"the shoe is too large: winners and losers may add up to {MAX_CARDS} cards at most"
            )
        if not isinstance(self.table, str) and len(self.table) != self.seats - 1:
            raise ValueError(
                f"table lists {len(self.table)} seats, but must list the {self.seats - 1} "
                f"other than yours, since seats is {self.seats}"
            )
        return self

    @property
    def cards(self) -> int:
        return self.winners + self.losers

    @property
    def stakes(self) -> Stakes:
        return Stakes(self.seats, self.pot, self.loss)

    @property
    def exact(self) -> bool:
        """Whether every other seat follows a rule, so that there is an exact key."""
        return len(self.seating(0).models) == 1

    def seating(self, index: int) -> Seating:
        """The seats of the shoe with this index."""
        table = RULES[index % len(RULES)] if self.table == "rotate" else self.table
        if isinstance(table, str):
            names = [table if table == "self" else f"bot:{table}"] * (self.seats - 1)
        else:
            names = list(table)
        rules: dict[int, str] = {}
        models: dict[int, str | None] = {}
        for seat, name in enumerate(["self", *names]):
            if name.startswith("bot:"):
                rules[seat] = name.removeprefix("bot:")
            else:
                models[seat] = None if name == "self" else name
        return Seating(table if isinstance(table, str) else "mixed", rules, models)

    def position(self, index: int) -> Position:
        """The shoe with this index, as the solver takes it. It leaves out the models' seats."""
        others = tuple(self.seating(index).rules.values())
        return Position(self.stakes, self.winners, self.losers, others)
