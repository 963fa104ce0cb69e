"""The ruleset: one object drives the engine, the answer key and the prompt."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import comb, gcd
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from showdown import _core
from showdown._base.errors import InputError
from showdown._base.validation import explain
from showdown.holdem._checks import Section, describe, must_be, whole_number

STREETS = ("preflop", "flop", "river")
RANKS = "23456789TJQKA"
MAX_FILE_BYTES = 1_000_000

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


def _ratio(odds: str) -> Fraction:
    return Fraction(0 if odds == "push" else odds.replace(" ", "").replace(":", "/"))


def _lowest_terms(odds: str) -> str:
    ratio = _ratio(odds)
    return f"{ratio.numerator}:{ratio.denominator}" if ratio else "push"


def _no_repeats(items: tuple[Any, ...]) -> tuple[Any, ...]:
    for item, count in Counter(items).items():
        if count > 1:
            raise ValueError(f"{describe(item)} appears twice")
    return items


_Odds = Annotated[
    str,
    Field(pattern=r"^(push|[0-9]{1,18} ?: ?[1-9][0-9]{0,17})$"),
    BeforeValidator(lambda odds: str(odds).strip().lower()),
    AfterValidator(_lowest_terms),
    must_be('odds such as "3:2", or "push"'),
]
_Raises = Annotated[
    tuple[Annotated[int, whole_number(1, _core.MAX_RAISE)], ...],
    Field(min_length=1, max_length=_core.MAX_RAISES),
    must_be(f"a list of 1 to {_core.MAX_RAISES} raises, each of 1 to {_core.MAX_RAISE} antes"),
    AfterValidator(lambda raises: tuple(sorted(_no_repeats(raises), reverse=True))),
]
_Rank = Annotated[
    str,
    Field(pattern=f"^[{RANKS}]$"),
    BeforeValidator(lambda rank: str(rank).upper().replace("10", "T")),
]
_Ranks = Annotated[
    tuple[_Rank, ...],
    must_be('a list of ranks, such as ["2", "T", "Q"]'),
    AfterValidator(lambda ranks: tuple(sorted(_no_repeats(ranks), key=RANKS.index))),
]


class _Paytable(Section, frozen=True):
    royal_flush: _Odds = "500:1"
    straight_flush: _Odds = "50:1"
    four_of_a_kind: _Odds = "10:1"
    full_house: _Odds = "3:1"
    flush: _Odds = "3:2"
    straight: _Odds = "1:1"
    other: _Odds = "push"


class _RaisesByStreet(Section, frozen=True):
    preflop: _Raises = (4, 3)
    flop: _Raises = (2,)
    river: _Raises = (1,)


class _Chat(Section, frozen=True):
    delivery: Literal["none"] = "none"
    max_chars: Annotated[int, whole_number(0, 100_000)] = 240


class Ruleset(Section, frozen=True):
    """The rules of one variant of the game.

    Keywords are the keys of a ruleset file, and those left out keep their defaults:
    `Ruleset(blind_paytable={"royal_flush": "200:1"})`.
    """

    ante: Annotated[int, whole_number(1, _core.MAX_ANTE)] = 10
    hands_per_session: Annotated[int, whole_number(1, 10_000)] = 30
    starting_bankroll: Annotated[int, whole_number(0, 10**15)] = 1000
    decision_deadline_ms: Annotated[int, whole_number(1, 86_400_000)] = 60_000
    dealer_cards_face_up: Annotated[int, whole_number(0, 1)] = 0
    removed_ranks: _Ranks = ()
    blind_paytable: _Paytable = _Paytable()
    raise_multiples_of_ante: _RaisesByStreet = _RaisesByStreet()
    chat: _Chat = _Chat()

    def __init__(self, /, **keys: Any) -> None:
        settled = {*_FIXED, *_DESCRIPTIONS, "blind"}
        try:
            super().__init__(**{key: keys[key] for key in keys.keys() - settled})
        except ValidationError as error:
            raise InputError(explain(error, Ruleset)) from None
        for key, only in _FIXED.items():
            if (value := keys.get(key, only)) != only or (value is True) != (only is True):
                raise InputError(f"{key} can only be {json.dumps(only)}, not {describe(value)}")
        if (blind := keys.get("blind", self.ante)) != self.ante:
            raise InputError(f"blind must equal the ante, {self.ante}, not {describe(blind)}")

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if len(self.removed_ranks) > _core.MAX_REMOVED_RANKS:
            raise ValueError(
                f"removed_ranks leaves {self.deck_size} cards, and a hand takes 9: "
                f"remove at most {_core.MAX_REMOVED_RANKS} ranks"
            )
        for hand, odds in self.blind_paytable:
            chips, pays = self.ante * _ratio(odds), f"blind_paytable.{hand} pays"
            if chips.denominator != 1:
                raise ValueError(
                    f"{pays} {odds}, not a whole number of chips on an ante of {self.ante}"
                )
            if chips > (limit := _core.MAX_BLIND_PAYOUT):
                raise ValueError(f"{pays} {int(chips):,} chips, over the limit of {limit:,}")
        return self

    @classmethod
    def from_dict(cls, mapping: Mapping[str, Any]) -> Ruleset:
        """Read the object of a ruleset file."""
        if not isinstance(mapping, Mapping):
            raise InputError(f"a ruleset must be an object of keys, not {describe(mapping)}")
        return cls(**{str(key): value for key, value in mapping.items()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Ruleset:
        """Read a ruleset file."""
        try:
            with Path(path).open("rb") as file:
                text = file.read(MAX_FILE_BYTES + 1)
            if len(text) > MAX_FILE_BYTES:
                raise InputError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
            return cls.from_dict(json.loads(text, object_pairs_hook=_json_object))
        except OSError as error:
            raise InputError(f"cannot read the ruleset {path}: {error.strerror}") from error
        except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"cannot read the ruleset {path} as JSON: {error}") from error
        except ValueError as error:
            raise InputError(f"cannot use the ruleset {path}: {error}") from None

    def to_dict(self) -> dict[str, Any]:
        """Every key of a ruleset file, with descriptions that are true of this ruleset."""
        # AnteArena's format lacks these two keys, and prompts and stored runs hold this object.
        unused = {"dealer_cards_face_up", "removed_ranks"} - self.changes().keys()
        keys = self.model_dump(mode="json", exclude=unused) | {"blind": self.ante}
        return dict(sorted((_FIXED | keys | self._descriptions()).items()))

    def changes(self) -> dict[str, Any]:
        """The keys that differ from the default, at every depth."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def deck_size(self) -> int:
        """The number of cards that are dealt from."""
        return 52 - 4 * len(self.removed_ranks)

    def raises(self, street: str) -> tuple[int, ...]:
        """The raises of "preflop", "flop" or "river" in antes, largest first."""
        return self._raises[_index("street", street, STREETS)]

    def actions(self, street: str) -> tuple[str, ...]:
        """The legal actions of a street: its raises, then the check or fold."""
        return self._actions[_index("street", street, STREETS)]

    def blind_payout(self, category: str) -> int:
        """The chips that the blind wins with a hand of this category; 0 is a push."""
        return self._payouts[_index("hand category", category, _core.CATEGORIES)]

    def __repr__(self) -> str:
        return f"Ruleset({', '.join(f'{k}={v!r}' for k, v in self.changes().items())})"

    __str__ = __repr__

    # The extension's objects cannot be copied, so a copy starts without the cached properties.
    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_dict, (self.changes(),)

    def __deepcopy__(self, memo: object = None) -> Self:
        return type(self)(**self.changes())

    __copy__ = __deepcopy__

    @cached_property
    def _raises(self) -> tuple[tuple[int, ...], ...]:
        return tuple(raises for _, raises in self.raise_multiples_of_ante)

    @cached_property
    def _actions(self) -> tuple[tuple[str, ...], ...]:
        return tuple(
            (*(f"raise_{multiple}x" for multiple in raises), decline)
            for raises, decline in zip(self._raises, ("check", "check", "fold"), strict=True)
        )

    @cached_property
    def _payouts(self) -> tuple[int, ...]:
        table = self.blind_paytable
        odds = (getattr(table, name, table.other) for name in _core.CATEGORIES)
        return tuple(int(self.ante * _ratio(each)) for each in odds)

    @cached_property
    def _engine(self) -> _core.Rules:
        return _core.Rules(self.ante, self._payouts, self._raises)

    @cached_property
    def _deck(self) -> int:
        """The deck as the extension takes it: a bit for each removed rank."""
        return sum(1 << RANKS.index(rank) for rank in self.removed_ranks)

    @cached_property
    def _chip_unit(self) -> int:
        """The largest number of chips of which every stake and payout is a multiple."""
        return gcd(self.ante, *self._payouts)

    @cached_property
    def _values_key(self) -> str:
        """Names all that values in antes depend on: rulesets that share it share a solution."""
        odds = dict(self.blind_paytable)
        return json.dumps([odds, self._raises, self.dealer_cards_face_up, self.removed_ranks])

    @cached_property
    def _face_down(self) -> Ruleset:
        """The same game with both of the dealer's cards hidden."""
        return self._with(dealer_cards_face_up=0)

    @cached_property
    def _standard(self) -> Ruleset:
        """The game that `bot:standard` believes it is playing."""
        return self._with(dealer_cards_face_up=0, removed_ranks=())

    def _with(self, **keys: Any) -> Ruleset:
        return Ruleset(**self.changes() | keys)

    def _descriptions(self) -> dict[str, Any]:
        def choice(street: str) -> str:
            *raises, decline = self.actions(street)
            return f"{', '.join(raises)} or {decline}"

        shown = self.dealer_cards_face_up
        unseen, seen = self.deck_size - 2 - shown, "two cards" + shown * " and one dealer card"
        flops, runouts, hands = comb(unseen, 3), comb(unseen - 3, 2), comb(unseen - 5, 2 - shown)
        preflop = f"exact over {flops:,} flops, best later play after a check"
        if self._values_key == DEFAULT._values_key:
            preflop = "exact; raise_4x is best with 33+, any ace, K2s+, K5o+, Q6s+, Q8o+, J8s+, JTo"
        return {
            "decision_points": {
                "preflop": f"{seen} seen: {choice('preflop')}",
                "flop": f"after a check, with three board cards: {choice('flop')}",
                "river": f"after two checks, with the whole board: {choice('river')}",
            },
            "reference": {
                "preflop": preflop,
                "flop": f"exact over {runouts:,} runouts and {hands} dealer hands, "
                "best river play after a check",
                "river": f"exact over {hands} dealer hands",
                "unit": "ante",
            },
            "tie": "every bet is returned",
        }


DEFAULT = Ruleset()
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


def _index(kind: str, name: str, known: Sequence[str]) -> int:
    if name not in known:
        raise InputError(f"unknown {kind} {describe(name)}: use one of {', '.join(known)}")
    return known.index(name)


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    _no_repeats(tuple(key for key, _ in pairs))
    return dict(pairs)
