"""An endgame's equilibrium, and the decisions in it whose values can be trusted."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from io import BytesIO
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from showdown import _core
from showdown._base.cache import DiskCache
from showdown._base.errors import InputError
from showdown.endgame._setup import Setup
from showdown.endgame._solution import Floats, Solution, Turn, turns_of
from showdown.endgame._stated import Limits, StatedGame
from showdown.games import AnswerKey

KEY_VERSION = 3
_CACHE = DiskCache("endgame", max_bytes=300_000_000)
_IN_MEMORY = 256  # enough for a block of the exam on each street
_READ_AHEAD = 24


class Key:
    """The first street of a solved endgame. `packed` is an archive that `_solve` made."""

    def __init__(self, setup: Setup, packed: bytes) -> None:
        self.setup, game, self._arrays = setup, setup.built(), np.load(BytesIO(packed))
        self.dropped = float(self._arrays["dropped"])
        """The share of the decisions that the equilibrium reaches whose error is too large."""
        rows, hands = self._arrays["rows"], [len(names) for names, _ in game.hands(())]
        # A row has a hand's error, weight, frequency, reach and equity, 3 chances and 3 values.
        tables, errors, start = [], [], 0
        for node in game.nodes(0):
            own, actions = rows[start : start + hands[node["player"]]], len(node["actions"])
            start += len(own)
            errors.append(own[:, 0])
            tables.append(
                dict(zip(("frequency", "reach", "equity"), own[:, 2:5].T, strict=True))
                | {"strategy": own[:, 5 : 5 + actions], "values": own[:, 8 : 8 + actions]}
            )
        self.turns = turns_of(game, (), tables)
        self._by_history = {setup.named(turn.history): turn for turn in self.turns}
        self._errors = dict(zip(self.turns, errors, strict=True))
        self._ends = np.cumsum(rows[:, 1])
        self._starts = np.cumsum([0, *map(len, errors)])

    @property
    def has_questions(self) -> bool:
        """Whether some answer is surely wrong."""
        return bool(self._ends[-1])

    @property
    def strategies(self) -> list[NDArray[np.float16]]:
        """Each player's on every street, to three digits."""
        return [self._arrays["first"], self._arrays["second"]]

    def turn(self, history: Sequence[str]) -> Turn:
        return self._by_history[tuple(history)]

    def draw(self, points: Floats) -> list[tuple[Turn, int]]:
        """A turn and a hand's row for each point in [0, 1), by the questions' weights."""
        if not self.has_questions:
            raise InputError("there is nothing to ask: in this endgame no answer is surely wrong")
        picked = np.searchsorted(self._ends, points * self._ends[-1], side="right")
        turns = np.searchsorted(self._starts, picked, side="right") - 1
        rows = (picked - self._starts[turns]).tolist()
        return [(self.turns[turn], row) for turn, row in zip(turns, rows, strict=True)]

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
        actions, error = self.setup.named(turn.actions), self.setup.percent(float(error_chips))
        # Rounded so that a fold is worth exactly nothing.
        values = {
            a: round(self.setup.percent(v), 9) + 0.0
            for a, v in zip(actions, chips.tolist(), strict=True)
        }
        ranked = sorted(actions, key=lambda action: -values[action])
        best = (a for a in ranked if values[ranked[0]] - values[a] <= error + 2e-9)
        return AnswerKey(values, tuple(best), error)


_keys: dict[Setup, Key] = {}
_keys_lock = Lock()


def key_of(setup: Setup) -> Key:
    """The key is a function of the setup alone, so episodes hold only that, and pickle small."""
    return _keys.get(setup) or keys_of([setup])[0]


def keys_of(setups: Sequence[Setup]) -> list[Key]:
    """From memory, or from the disk, or else solved together on all cores."""
    known = {setup: key for setup in setups if (key := _keys.get(setup))}
    packed = {setup: _CACHE.read(_name(setup)) for setup in setups if setup not in known}
    if missing := [setup for setup in packed if not packed[setup]]:
        solved = dict(zip(missing, _solve(missing), strict=True))
        _CACHE.write({_name(setup): data for setup, data in solved.items()})
        packed |= solved
    known |= {setup: Key(setup, data) for setup, data in packed.items() if data}
    with _keys_lock:
        _keys.update(known)
        for oldest in list(_keys)[:-_IN_MEMORY]:
            del _keys[oldest]
    return [known[setup] for setup in setups]


def read_ahead(setup_at: Callable[[int], Setup], index: int) -> None:
    """Where rivers are being dealt in order, solve the next ones together, on all cores."""
    if index > 1 and setup_at(index) not in _keys and setup_at(index - 1) in _keys:
        keys_of([setup_at(index + step) for step in range(min(index, _READ_AHEAD))])


@lru_cache(maxsize=4)
def solution_of(setup: Setup) -> Solution:
    """The key's strategies on every street."""
    return solution_from(setup, key_of(setup).strategies)


def solution_from(setup: Setup, strategies: Sequence[NDArray[np.float16]]) -> Solution:
    first, second = setup.ranges
    stated = StatedGame.of(setup.observation() | {"first_range": first, "second_range": second})
    shares = [each.astype(np.float32) for each in strategies]
    return Solution(_core.EndgameProfile(setup.built(), shares, 0, None), stated, Limits())


def _name(setup: Setup) -> str:
    return f"{_core.__version__} {KEY_VERSION} {setup}"


def _solve(setups: Sequence[Setup]) -> Iterable[bytes]:
    for arrays in _core.key_endgames([setup.built() for setup in setups], None):
        arrays |= {player: arrays[player].astype("<f2") for player in ("first", "second")}
        np.savez_compressed(file := BytesIO(), **arrays)
        yield file.getvalue()
