"""An endgame's equilibrium, and the decisions in it whose values can be trusted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from threading import Lock

import numpy as np

from showdown import _core
from showdown._base.errors import InputError
from showdown.endgame._river import River
from showdown.endgame._solution import Floats, Solution, Turn
from showdown.games import AnswerKey

_CACHED = 96
_READ_AHEAD = 24


class Key:
    def __init__(self, river: River, solved: _core.EndgameKey) -> None:
        self.river = river
        self.solution = Solution(solved["profile"])
        self.dropped = solved["dropped"]
        """The share of the decisions that the equilibrium reaches on which two solves disagree."""
        self.has_questions = bool(solved["weights"].any())
        """Whether some answer is surely wrong."""
        self._solved = solved
        self._turns = {river.named(turn.history): turn for turn in self.solution.turns}
        self._errors = {turn: np.full(len(turn.hands), np.nan) for turn in self.solution.turns}
        for place, errors in enumerate(self._errors.values()):
            here = solved["turns"] == place
            errors[solved["hands"][here]] = solved["errors"][here]

    def turn(self, history: Sequence[str]) -> Turn:
        return self._turns[tuple(history)]

    def first_turn(self, player: int) -> Turn:
        """One that lists the player's hands and their weights."""
        return self.turn(["check"] * player)

    def draw(self, points: Floats) -> list[tuple[Turn, int]]:
        """A turn and a hand's row for each point in [0, 1), by the questions' weights."""
        if not self.has_questions:
            raise InputError("there is nothing to ask: in this endgame no answer is surely wrong")
        ends = np.cumsum(self._solved["weights"])
        picked = np.searchsorted(ends, points * ends[-1], side="right")
        turns, rows = self._solved["turns"][picked].tolist(), self._solved["hands"][picked].tolist()
        return [(self.solution.turns[turn], row) for turn, row in zip(turns, rows, strict=True)]

    def of_hand(self, turn: Turn, row: int) -> AnswerKey:
        return self._answer_key(turn, turn.values[row], self._errors[turn][row])

    def of_share(self, turn: Turn, rows: Sequence[int]) -> AnswerKey:
        """What these hands add to the whole endgame here: each one's values times its frequency.

        A hand counts for nothing if it does not come here, or if its values cannot be trusted.
        """
        errors = self._errors[turn]
        trusted = [row for row in rows if not np.isnan(errors[row])]
        frequency = turn.frequency[trusted]
        # No matrix product, whose last bit differs between machines.
        values = (frequency[:, None] * turn.values[trusted]).sum(axis=0)
        return self._answer_key(turn, values, (frequency * errors[trusted]).sum())

    def _answer_key(self, turn: Turn, chips: Floats, error_chips: float) -> AnswerKey:
        actions, error = self.river.named(turn.actions), self.river.percent(float(error_chips))
        # Rounded so that a fold is worth exactly nothing.
        values = {
            a: round(self.river.percent(v), 9) + 0.0
            for a, v in zip(actions, chips.tolist(), strict=True)
        }
        ranked = sorted(actions, key=lambda action: -values[action])
        best = (a for a in ranked if values[ranked[0]] - values[a] <= error + 2e-9)
        return AnswerKey(values, tuple(best), error)


_cache: dict[River, Key] = {}
_cache_lock = Lock()


def key_of(river: River) -> Key:
    """The key is a function of the river alone, so episodes hold only that, and pickle small."""
    return _cache.get(river) or _solve([river])[0]


def read_ahead(river_at: Callable[[int], River], index: int) -> None:
    """Where endgames are being dealt in order, solve the next ones together, on all cores."""
    if index > 1 and river_at(index) not in _cache and river_at(index - 1) in _cache:
        _solve([river_at(index + step) for step in range(min(index, _READ_AHEAD))])


def _solve(rivers: Sequence[River]) -> list[Key]:
    solved = _core.key_endgames([river.checked() for river in rivers], None)
    keys = list(map(Key, rivers, solved))
    with _cache_lock:
        _cache.update(zip(rivers, keys, strict=True))
        for oldest in list(_cache)[:-_CACHED]:
            del _cache[oldest]
    return keys
