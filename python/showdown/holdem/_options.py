"""The options of Showdown Hold'em."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from showdown.games import Options
from showdown.holdem._ruleset import Ruleset, as_ruleset


def _as_json(ruleset: Ruleset) -> dict[str, Any]:
    return ruleset.to_dict()


class HoldemOptions(Options):
    """docs/holdem.md describes each option."""

    ruleset: Annotated[Ruleset, PlainValidator(as_ruleset), PlainSerializer(_as_json)] = Ruleset()
    chat: bool = False
    hints: bool = True
    show_bankroll: bool = False
