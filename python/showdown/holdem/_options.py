"""The options of Showdown Hold'em."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from showdown.games import Options
from showdown.holdem._house_rules import DRAWN_KEYS, draw_table
from showdown.holdem._ruleset import Ruleset, as_ruleset
from showdown.holdem._spots import check_dealer_cards, spot_texts


def _as_json(ruleset: Ruleset) -> dict[str, Any]:
    return ruleset.to_dict()


class HoldemOptions(Options):
    """docs/holdem.md describes each option."""

    ruleset: Annotated[Ruleset, PlainValidator(as_ruleset), PlainSerializer(_as_json)] = Ruleset()
    house_rules: bool = Field(default=False, exclude_if=lambda drawn: not drawn)
    chat: bool = False
    hints: bool = True
    show_bankroll: bool = False
    spots: Annotated[tuple[str, ...] | None, BeforeValidator(spot_texts)] = None

    @model_validator(mode="before")
    @classmethod
    def _no_hints_by_default_under_house_rules(cls, given: Any) -> Any:
        is_drawn = isinstance(given, dict) and given.get("house_rules")
        return {"hints": False, **given} if is_drawn else given

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.spots and self.show_bankroll:
            raise ValueError("fixed spots are not played out, so show_bankroll has nothing to show")
        if self.house_rules:
            if drawn := sorted(self.ruleset.changes().keys() & DRAWN_KEYS):
                raise ValueError(f"house_rules draws {drawn[0]}, so the ruleset cannot set it")
            if self.hints:
                raise ValueError("house_rules gives no hints, since each table has its own range")
            if self.spots:
                raise ValueError("these spots name no table: give a ruleset, and not house_rules")
        check_dealer_cards(self.spots or (), self.ruleset.dealer_cards_face_up)
        return self

    def table(self, seed: int, session: int) -> Ruleset:
        """The ruleset under which a session is played."""
        return draw_table(self.ruleset, seed, session) if self.house_rules else self.ruleset
