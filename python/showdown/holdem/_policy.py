"""The exact value of a way to play, summed over every spot that it can reach."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._base.validation import validated
from showdown.holdem._batches import Batch, ev_batch, simple_action_batch
from showdown.holdem._checks import Section, describe
from showdown.holdem._ruleset import RANKS, STREETS, Ruleset, RulesetLike, as_ruleset
from showdown.holdem._solver import Progress

Ids: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float64]

PolicyFunction: TypeAlias = Callable[..., ArrayLike]
"""From holes and boards to an action's index for each row, or a row of probabilities."""
Choice: TypeAlias = str | Mapping[str, float]
"""An action, or the probabilities of actions."""
StreetPolicy: TypeAlias = PolicyFunction | Choice | Mapping[str, Choice]
Policy: TypeAlias = str | PolicyFunction | Mapping[str, StreetPolicy]

_HAND_NAMES = [name for name, _ in _core.STARTING_HANDS]
_BOARDS_PER_CALL = 128
_FLOPS_PER_CALL = 100_000


class _ByStreet(Section, frozen=True):
    preflop: object = None
    flop: object = None
    river: object = None


@dataclass(frozen=True)
class PolicyValue:
    """What a policy makes in the long run."""

    ev: float
    """The expected net result of a hand, in antes."""
    frequencies: dict[str, dict[str, float]]
    """By street, the share of all hands in which each action is taken."""


def policy_value(
    policy: Policy,
    *,
    ruleset: RulesetLike = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> PolicyValue:
    """The value of a policy, with no sampling.

    The policy is a bot's name, a function `(holes, boards)` for all streets, or a mapping from
    streets to: such a function, an action, the probabilities of actions, or (preflop) a table of
    those by starting hand. A street left out is played best. The policy must treat the suits alike,
    and it sees cards from high to low, so it cannot know which board cards came first. In the
    face-up game, a function that has a `dealer` parameter is given the shown card.

    >>> round(policy_value("bot:aggressive").ev, 6)
    -0.407047
    """
    rules = as_ruleset(ruleset)
    if isinstance(policy, str):
        policy, rules = _bot(policy, rules)
    given = dict.fromkeys(STREETS, policy) if callable(policy) else policy
    by_street = validated(_ByStreet, given, "the policy")
    if all(each is not None and not _sees_card(each) for _, each in by_street):
        rules = rules._face_down  # a card that nobody looks at changes nothing
    streets = [_Street(name, each, rules, threads) for name, each in by_street]

    # A club of each rank stands for the shown card.
    cases = [[card] for card in _cards(rules)[::4]] if rules.dealer_cards_face_up else [[]]
    for case, shown in enumerate(cases):
        for done, total in _play_every_hand(streets, shown, 1 / len(cases), rules, threads):
            if progress:
                progress(case * total + done, len(cases) * total)

    # A check passes the hand on, so only raises and the fold add to its value.
    preflop, flop, river = streets
    ev = preflop.antes[:-1].sum() + flop.antes[:-1].sum() + river.antes.sum()
    return PolicyValue(float(ev), {street.name: street.frequencies() for street in streets})


def _bot(name: str, rules: Ruleset) -> tuple[PolicyFunction | Mapping[str, StreetPolicy], Ruleset]:
    """A bot's policy, and the game as it sees it."""

    def recite(holes: Ids, boards: Ids) -> NDArray[np.intp]:
        return _best(ev_batch(holes, boards, ruleset=rules._standard))

    actions = {street: rules.actions(street) for street in STREETS}
    policies: dict[str, PolicyFunction | Mapping[str, StreetPolicy]] = {
        "optimal": {},
        "standard": {} if rules._standard == rules._face_down else recite,
        "simple": functools.partial(simple_action_batch, ruleset=rules),
        "random": {s: dict.fromkeys(legal, 1 / len(legal)) for s, legal in actions.items()},
        "aggressive": {street: legal[0] for street, legal in actions.items()},
        "passive": {street: legal[-1] for street, legal in actions.items()},
    }
    bot = name.removeprefix("bot:")
    if bot not in policies:
        raise InputError(
            "the policy must be an object with streets as its keys, a function, or one of "
            f"{', '.join(f'bot:{known}' for known in policies)}, not {describe(name)}"
        )
    return policies[bot], rules if bot == "optimal" else rules._face_down


def _cards(rules: Ruleset) -> list[int]:
    return [card for card in range(52) if RANKS[card // 4] not in rules.removed_ranks]


def _sees_card(policy: object) -> bool:
    try:
        return callable(policy) and "dealer" in inspect.signature(policy).parameters
    except ValueError:  # some compiled functions have no signature
        return False


def _play_every_hand(
    streets: Sequence[_Street], shown: list[int], chance: float, rules: Ruleset, threads: int | None
) -> Iterator[tuple[int, int]]:
    """Play the hands in which the dealer shows this card, if any. Yields the river boards done."""
    preflop, flop, river = streets
    deck = [card for card in _cards(rules) if card not in shown]
    holes = np.array([(high, low) for high in deck for low in deck if low < high], np.uint8)
    checks = np.zeros((52, 52))
    chances = np.full(len(holes), chance / len(holes))
    checks[holes[:, 0], holes[:, 1]] = preflop.play(holes, holes[:, :0], shown, chances)
    if not checks.any():
        return

    holes, boards, chances = _core.flop_spots(rules._deck, shown)
    reach = chance * checks[holes[:, 0], holes[:, 1]]
    reached = np.flatnonzero(reach)
    for start in range(0, len(reached), _FLOPS_PER_CALL):
        rows = reached[start : start + _FLOPS_PER_CALL]
        reach[rows] *= flop.play(holes[rows], boards[rows], shown, chances[rows] * reach[rows])

    rivers = _core.RiverSpots(reach, rules._deck, shown)
    for first in range(0, rivers.boards if reach.any() else 0, _BOARDS_PER_CALL):
        holes, boards, chances = rivers.on_boards(first, _BOARDS_PER_CALL, threads)
        if len(holes):
            river.play(holes, boards, shown, chances)
        yield min(first + _BOARDS_PER_CALL, rivers.boards), rivers.boards


class _Street:
    """One street of a policy, and what each action has made so far."""

    def __init__(self, name: str, policy: object, rules: Ruleset, threads: int | None) -> None:
        self.name, self.rules, self.threads = name, rules, threads
        self.actions = rules.actions(name)
        self.choose = None if policy is None else self._as_function(policy)
        self.sees_card = _sees_card(policy)
        self.antes = np.zeros(len(self.actions))
        self.shares = np.zeros(len(self.actions))

    def play(self, holes: Ids, boards: Ids, shown: list[int], chances: Floats) -> Floats:
        """Add these spots to the sums, and give the probability of declining to raise in each."""
        dealer = np.full((len(holes), len(shown)), shown, np.uint8)
        values = ev_batch(holes, boards, dealer=dealer, ruleset=self.rules, threads=self.threads)
        holes.flags.writeable = boards.flags.writeable = False
        more = {"dealer": dealer} if self.sees_card else {}
        choices = self.choose(holes, boards, **more) if self.choose else _best(values)
        columns = self._probability_columns(np.asarray(choices), len(holes))
        for action, probabilities in enumerate(columns):
            taken = chances * probabilities
            self.shares[action] += taken.sum()
            # Not a dot product, whose rounding would depend on the BLAS and its threads.
            self.antes[action] += (taken * values[:, action]).sum()
        return columns[-1]

    def frequencies(self) -> dict[str, float]:
        return dict(zip(self.actions, self.shares.tolist(), strict=True))

    def _probability_columns(self, choices: NDArray[np.generic], rows: int) -> list[Floats]:
        count = len(self.actions)
        if choices.shape == (rows,) and choices.dtype.kind in "iu":
            columns = [(choices == action).astype(np.float64) for action in range(count)]
        elif choices.shape == (rows, count) and choices.dtype.kind in "biuf":
            columns = [column.astype(np.float64) for column in choices.T]
        else:
            raise InputError(
                f"the {self.name} policy must give action indices of shape ({rows},) or "
                f"probabilities of shape ({rows}, {count}), not {choices.dtype} {choices.shape}"
            )
        total = sum(columns[1:], columns[0])
        valid = np.abs(total - 1) <= 1e-6  # loose enough for float32
        for column in columns:
            valid &= column >= 0
        if not valid.all():
            raise InputError(
                f"the {self.name} policy gave {choices[valid.argmin()]}: give an index into "
                f"{self.actions}, or probabilities that add up to 1"
            )
        return columns if choices.ndim == 1 else [column / total for column in columns]

    def _as_function(self, policy: object) -> PolicyFunction:
        if callable(policy):
            return policy
        if self.name == "preflop" and isinstance(policy, Mapping) and policy.keys() & _HAND_NAMES:
            table = self._table(policy)
            return lambda holes, _: table[Batch.read(self.rules, holes, threads=1).openings()]
        row = self._probabilities(policy)
        return lambda holes, _: np.broadcast_to(row, (len(holes), len(row)))

    def _table(self, choices: Mapping[str, object]) -> Floats:
        if unknown := choices.keys() - _HAND_NAMES:
            raise InputError(f"the preflop policy has unknown hands: {describe(unknown)}")
        dealt = [name for name in _HAND_NAMES if not set(name) & set(self.rules.removed_ranks)]
        if missing := [name for name in dealt if name not in choices]:
            raise InputError(f"the preflop policy lacks {len(missing)} hands: {describe(missing)}")
        return np.array([self._probabilities(choices.get(name, "check")) for name in _HAND_NAMES])

    def _probabilities(self, choice: object) -> Floats:
        given = {choice: 1} if isinstance(choice, str) else choice
        if isinstance(given, Mapping) and all(
            action in self.actions and isinstance(share, Real) and 0 <= float(share) <= 1
            for action, share in given.items()
        ):
            row = np.array([[given.get(action, 0) for action in self.actions]], np.float64)
            return np.concatenate(self._probability_columns(row, 1))
        raise InputError(
            f"the {self.name} policy must be one of {', '.join(self.actions)}, their "
            f"probabilities, or a function, not {describe(choice)}"
        )


def _best(values: Floats) -> NDArray[np.intp]:
    """The best action of each row. Of equals, the one that stakes least."""
    # Column by column, because NumPy is slow to reduce along short rows.
    best, highest = np.zeros(len(values), np.intp), values[:, 0]
    for action in range(1, values.shape[1]):
        best[values[:, action] >= highest] = action
        highest = np.maximum(highest, values[:, action])
    return best
