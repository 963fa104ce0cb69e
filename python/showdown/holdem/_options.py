"""The options of Showdown Hold'em."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, PlainSerializer, PlainValidator, model_validator

from showdown.games import Options
from showdown.holdem._ruleset import Ruleset, as_ruleset
from showdown.holdem._spots import check_dealer_cards, spot_texts


def _as_json(ruleset: Ruleset) -> dict[str, Any]:
    return ruleset.to_dict()


class HoldemOptions(Options):
    """docs/holdem.md describes each option."""

    ruleset: Annotated[Ruleset, PlainValidator(as_ruleset), PlainSerializer(_as_json)] = Ruleset()
    chat: bool = False
    hints: bool = True
    show_bankroll: bool = False
    spots: Annotated[tuple[str, ...] | None, BeforeValidator(spot_texts)] = None

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.spots and self.show_bankroll:
            raise ValueError("fixed spots are not played out, so show_bankroll has nothing to show")
        check_dealer_cards(self.spots or (), self.ruleset.dealer_cards_face_up)
        return self
