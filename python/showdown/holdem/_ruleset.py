"""The ruleset: one object drives the engine, the answer key and the prompt."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from showdown import _core
from showdown._base.errors import InputError
from showdown.holdem._checks import describe, section, whole_number

STREETS = ("preflop", "flop", "river")
MAX_FILE_BYTES = 1_000_000

_PAYTABLE = {
    "royal_flush": "500:1",
    "straight_flush": "50:1",
    "four_of_a_kind": "10:1",
    "full_house": "3:1",
    "flush": "3:2",
    "straight": "1:1",
    "other": "push",
}
_RAISES = {"preflop": [4, 3], "flop": [2], "river": [1]}
_CHAT = {"delivery": "none", "max_chars": 240}
# Each number's default, lowest and highest value.
_NUMBERS = {
    "ante": (10, 1, _core.MAX_ANTE),
    "hands_per_session": (30, 1, 10_000),
    "starting_bankroll": (1000, 0, 10**15),
    "decision_deadline_ms": (60_000, 1, 86_400_000),
    "dealer_cards_face_up": (0, 0, 1),
}
_MAX_CHAT_CHARS = 100_000
# The format has these keys, but the game knows only one value of each.
_FIXED = {
    "ante_and_play_pay": "1:1",
    "ante_when_dealer_does_not_qualify": "push",
    "bankroll_may_go_negative": True,
    "blind_equals_ante": True,
    "blind_on_player_loss": "loses",
    "blind_pays_only_when_player_beats_dealer": True,
    "deal_order": "two_player_hole_cards_then_two_dealer_hole_cards_then_five_community_cards",
    "dealer_qualifies_with": "pair_or_better",
    "deck": "standard_52",
    "fallback": "check_if_possible_else_fold",
    "fold": "loses_ante_and_blind",
    "included_in_evaluation_score": True,
    "memory_between_hands": "none",
    "one_raise_per_hand": True,
    "opponent": "house_dealer",
    "play_bet_when_dealer_does_not_qualify": "pays_on_a_player_win",
    "players": 1,
    "showdown": "best_five_of_seven_for_player_and_dealer",
    "shuffle": "seeded_fisher_yates_per_hand",
    "side_bets": False,
    "trips_bet": False,
    "variant": "casino_holdem_against_the_house",
}
_DESCRIPTIONS = ("decision_points", "reference", "tie")
_KEYS = {
    *_NUMBERS,
    *_FIXED,
    *_DESCRIPTIONS,
    "blind",
    "blind_paytable",
    "chat",
    "raise_multiples_of_ante",
}


@dataclass(frozen=True, init=False, repr=False)
class Ruleset:
    """The rules of one variant of the game.

    Keywords are the keys of a ruleset file, and those left out keep their defaults:
    `Ruleset(blind_paytable={"royal_flush": "200:1"})`.
    """

    ante: int
    hands_per_session: int
    starting_bankroll: int
    decision_deadline_ms: int
    max_chat_chars: int
    dealer_cards_face_up: int
    _odds: tuple[Fraction, ...]  # in the order of _PAYTABLE
    _raises: tuple[tuple[int, ...], ...]  # by street, largest first

    def __init__(self, /, **keys: Any) -> None:
        for name, value in _read_fields(keys).items():
            object.__setattr__(self, name, value)

    @classmethod
    def from_dict(cls, mapping: Mapping[str, Any]) -> Ruleset:
        """Read the object of a ruleset file."""
        return cls(**section("the ruleset", mapping, _KEYS))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Ruleset:
        """Read a ruleset file."""
        try:
            with Path(path).open("rb") as file:
                text = file.read(MAX_FILE_BYTES + 1)
            if len(text) > MAX_FILE_BYTES:
                raise InputError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
            keys = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_read_float)
            return cls.from_dict(keys)
        except OSError as error:
            raise InputError(f"cannot read the ruleset {path}: {error.strerror}") from error
        except InputError as error:
            raise InputError(f"cannot use the ruleset {path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"cannot read the ruleset {path} as JSON: {error}") from error

    def to_dict(self) -> dict[str, Any]:
        """Every key of a ruleset file, with descriptions that are true of this ruleset."""
        keys = {**_FIXED, **self._parameters(), **self._descriptions(), "blind": self.ante}
        if not self.dealer_cards_face_up:
            # AnteArena's format has no such key, and prompts and stored runs hold this object.
            del keys["dealer_cards_face_up"]
        return dict(sorted(keys.items()))

    def raises(self, street: str) -> tuple[int, ...]:
        """The raises of "preflop", "flop" or "river" in antes, largest first."""
        return self._raises[_street_index(street)]

    def actions(self, street: str) -> tuple[str, ...]:
        """The legal actions of a street: its raises, then the check or fold."""
        return self._actions[_street_index(street)]

    def blind_payout(self, category: str) -> int:
        """The chips that the blind wins with a hand of this category; 0 is a push."""
        if category not in _core.CATEGORIES:
            known = ", ".join(_core.CATEGORIES)
            raise InputError(f"unknown hand category {describe(category)}: use one of {known}")
        return self._payouts[_core.CATEGORIES.index(category)]

    def __repr__(self) -> str:
        default = DEFAULT._parameters()
        changed = (f"{k}={v!r}" for k, v in self._parameters().items() if v != default[k])
        return f"Ruleset({', '.join(changed)})"

    def __hash__(self) -> int:
        return hash(self._stakes)  # the fields hold fractions, which are slow to hash

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_dict, (self._parameters(),)

    @cached_property
    def _actions(self) -> tuple[tuple[str, ...], ...]:
        return tuple(
            (*(f"raise_{multiple}x" for multiple in raises), decline)
            for raises, decline in zip(self._raises, ("check", "check", "fold"), strict=True)
        )

    @cached_property
    def _payouts(self) -> tuple[int, ...]:
        odds = dict(zip(_PAYTABLE, self._odds, strict=True))
        return tuple(int(self.ante * odds.get(name, odds["other"])) for name in _core.CATEGORIES)

    @cached_property
    def _engine(self) -> _core.Rules:
        return _core.Rules(self.ante, self._payouts, self._raises)

    @cached_property
    def _stakes(self) -> str:
        """Names all that values in antes depend on: rulesets that share it share a solution."""
        stakes = [[_write_odds(odds) for odds in self._odds], self._raises]
        return json.dumps([*stakes, "face up"] if self.dealer_cards_face_up else stakes)

    @cached_property
    def _face_down(self) -> Ruleset:
        """The same game with both of the dealer's cards hidden."""
        return self._with_face_up(0) if self.dealer_cards_face_up else self

    def _with_face_up(self, cards: int) -> Ruleset:
        return Ruleset(**self._parameters() | {"dealer_cards_face_up": cards})

    def _parameters(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in _NUMBERS},
            "blind_paytable": dict(zip(_PAYTABLE, map(_write_odds, self._odds), strict=True)),
            "raise_multiples_of_ante": {street: list(self.raises(street)) for street in STREETS},
            "chat": {**_CHAT, "max_chars": self.max_chat_chars},
        }

    def _descriptions(self) -> dict[str, Any]:
        def choice(street: str) -> str:
            *raises, decline = self.actions(street)
            return f"{', '.join(raises)} or {decline}"

        flops, runouts, hands, seen = "19,600", "1,081", "990", "two cards"
        if self.dealer_cards_face_up:
            flops, runouts, hands, seen = "18,424", "1,035", "44", "two cards and one dealer card"
        preflop = f"exact over {flops} flops, best later play after a check"
        if self._stakes == DEFAULT._stakes:
            preflop = "exact; raise_4x is best with 33+, any ace, K2s+, K5o+, Q6s+, Q8o+, J8s+, JTo"
        return {
            "decision_points": {
                "preflop": f"{seen} seen: {choice('preflop')}",
                "flop": f"after a check, with three board cards: {choice('flop')}",
                "river": f"after two checks, with the whole board: {choice('river')}",
            },
            "reference": {
                "preflop": preflop,
                "flop": f"exact over {runouts} runouts and {hands} dealer hands, "
                "best river play after a check",
                "river": f"exact over {hands} dealer hands",
                "unit": "ante",
            },
            "tie": "every bet is returned",
        }


RulesetLike: TypeAlias = Ruleset | Mapping[str, Any] | str | os.PathLike[str] | None


def as_ruleset(ruleset: RulesetLike) -> Ruleset:
    """The ruleset that a `ruleset=` argument means."""
    if ruleset is None:
        return DEFAULT
    if isinstance(ruleset, Ruleset):
        return ruleset
    if isinstance(ruleset, str | os.PathLike):
        return Ruleset.load(ruleset)
    return Ruleset.from_dict(ruleset)


def _street_index(street: str) -> int:
    if street not in STREETS:
        raise InputError(f"unknown street {describe(street)}: use preflop, flop or river")
    return STREETS.index(street)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"the key {describe(key)} appears twice")
        found[key] = value
    return found


def _read_float(text: str) -> int | float:
    """Many programs write 20 as 20.0."""
    return int(number) if (number := float(text)).is_integer() else number


def _require(name: str, value: object, only: object) -> None:
    if type(value) is not type(only) or value != only:
        raise InputError(f"{name} can only be {json.dumps(only)}, not {describe(value)}")


def _read_fields(keys: Mapping[str, Any]) -> dict[str, Any]:
    def with_defaults(name: str, defaults: Mapping[str, object]) -> dict[str, object]:
        return {**defaults, **section(name, keys.get(name, {}), defaults)}

    section("the ruleset", keys, _KEYS)
    for name, only in _FIXED.items():
        _require(name, keys.get(name, only), only)
    numbers = {
        name: whole_number(name, keys.get(name, default), low, high)
        for name, (default, low, high) in _NUMBERS.items()
    }
    ante = numbers["ante"]
    if whole_number("blind", keys.get("blind", ante), 1, _core.MAX_ANTE) != ante:
        raise InputError(f"blind must equal the ante, {ante}, or be left out, not {keys['blind']}")
    chat = with_defaults("chat", _CHAT)
    _require("chat.delivery", chat["delivery"], _CHAT["delivery"])
    paytable = with_defaults("blind_paytable", _PAYTABLE)
    raises = with_defaults("raise_multiples_of_ante", _RAISES)
    return {
        **numbers,
        "max_chat_chars": whole_number("chat.max_chars", chat["max_chars"], 0, _MAX_CHAT_CHARS),
        "_odds": tuple(_read_odds(f"blind_paytable.{k}", v, ante) for k, v in paytable.items()),
        "_raises": tuple(
            _read_raises(f"raise_multiples_of_ante.{k}", v) for k, v in raises.items()
        ),
    }


def _read_odds(name: str, text: object, ante: int) -> Fraction:
    pattern = r"push|([0-9]{1,18}) ?: ?([1-9][0-9]{0,17})"
    match = re.fullmatch(pattern, text.strip().lower()) if isinstance(text, str) else None
    if match is None:
        raise InputError(f'{name} must be odds such as "3:2", or "push", not {describe(text)}')
    odds = Fraction(int(match[1] or 0), int(match[2] or 1))
    if (ante * odds).denominator != 1:
        raise InputError(f"{name} pays {text}, not a whole number of chips on an ante of {ante}")
    if ante * odds > _core.MAX_BLIND_PAYOUT:
        raise InputError(
            f"{name} pays {int(ante * odds):,} chips, over the limit of {_core.MAX_BLIND_PAYOUT:,}"
        )
    return odds


def _write_odds(odds: Fraction) -> str:
    return f"{odds.numerator}:{odds.denominator}" if odds else "push"


def _read_raises(name: str, multiples: object) -> tuple[int, ...]:
    if not isinstance(multiples, list | tuple) or not 1 <= len(multiples) <= _core.MAX_RAISES:
        raise InputError(
            f"{name} must be a list of 1 to {_core.MAX_RAISES} raises, not {describe(multiples)}"
        )
    raises = [
        whole_number(f"a raise in {name}", raise_, 1, _core.MAX_RAISE) for raise_ in multiples
    ]
    if len(set(raises)) != len(raises):
        raise InputError(f"{name} has the same raise twice: {raises}")
    return tuple(sorted(raises, reverse=True))


DEFAULT = Ruleset()
