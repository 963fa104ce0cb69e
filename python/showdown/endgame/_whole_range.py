"""Every hand of one player's range at each of their turns, and the best response to the answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from showdown._engine.cards import evaluate
from showdown.endgame import _prompt
from showdown.endgame._key import Key, key_of
from showdown.endgame._narration import NarratedEpisode
from showdown.endgame._river import River
from showdown.endgame._solution import Floats
from showdown.endgame._spots import cards_of
from showdown.games import AnswerKey, Decision, Outcome

_SUITS = "cdhs"


@dataclass(frozen=True, kw_only=True)
class RangeOutcome(Outcome):
    """Its figures are in percent of the pot."""

    dropped: float
    exploitability: float
    """What a best response wins, beyond the opponent's share at the equilibrium."""
    without_adapting: float
    """The part of that which the opponent's equilibrium strategy wins."""
    line: tuple[str, ...]
    """The betting up to the action that gains the best response the most."""
    line_gain: float
    unread_mixes: int
    episode: WholeRange = field(compare=False, repr=False)

    def worst_exploitability(self, unanswered: list[str]) -> float:
        return max(self.exploitability, self.episode.most_exploitable(unanswered))


class WholeRange(NarratedEpisode):
    """All its decisions are open at once, even those that the player's other answers avoid."""

    def __init__(self, index: int, river: River, story: list[str], system_prompt: str) -> None:
        super().__init__(index, _prompt.MIXED_REPLY_FORMAT)
        self._river, self._player = river, index % 2
        self._rows: dict[str, list[int]] = {}
        self._answers: dict[tuple[str, ...], Floats] = {}
        self._unread_mixes = 0
        key = key_of(river)
        groups = _alike_hands(key, self._player)
        for turn in (turn for turn in key.solution.turns if turn.player == self._player):
            history, actions = river.named(turn.history), river.named(turn.actions)
            self._answers[history] = np.zeros_like(turn.strategy)
            for rows in groups:
                hand, *others = (turn.hands[row] for row in rows)
                name = "/".join([*history, hand])
                self._rows[name] = rows
                seen = river.observation() | {
                    "story": story,
                    "history": list(history),
                    "hole_cards": list(cards_of(hand)),
                    "same_answer_for": others,
                }
                self.offer(_prompt.decision(name, seen, actions, system_prompt))

    def compute_key(self, decision: Decision) -> AnswerKey:
        key = key_of(self._river)
        return key.of_share(key.turn(decision.observation["history"]), self._rows[decision.id])

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        chances, unread = chances_in(decision.legal_actions, action, fields)
        self._unread_mixes += unread
        self._answers[tuple(decision.observation["history"])][self._rows[decision.id]] = chances
        if self.done:
            self.settle(self._outcome())

    def _outcome(self) -> RangeOutcome:
        river, key = self._river, key_of(self._river)
        solution = key.solution
        response = solution.best_response(
            self._player, lambda turn: self._answers[river.named(turn.history)]
        )
        value = solution.pot - solution.first_value if self._player else solution.first_value
        line, line_gain = next(iter(response.lines.items()))
        return RangeOutcome(
            realized={None: river.percent(value - response.gain_without_adapting)},
            best_value=river.percent(value),
            dropped=key.dropped,
            # The equilibrium's own value is a little off, so a gain can come out just below zero.
            exploitability=river.percent(max(response.gain, 0.0)),
            without_adapting=river.percent(max(response.gain_without_adapting, 0.0)),
            line=river.named(line),
            line_gain=river.percent(line_gain),
            unread_mixes=self._unread_mixes,
            episode=self,
        )

    def most_exploitable(self, unanswered: list[str]) -> float:
        """The exploitability if each of these decisions saw the opponent's cards, and lost most.

        No real answers to them could be more exploitable. The worst real ones would take a search
        of all their combinations, since the best response changes with each.
        """
        river, key, player = self._river, key_of(self._river), self._player
        chance, share = _deals(key, player)
        is_open = {history: np.zeros(chance.shape[1], bool) for history in self._answers}
        for name in unanswered:
            is_open[tuple(name.split("/")[:-1])][self._rows[name]] = True
        actions = {river.named(t.history): river.named(t.actions) for t in key.solution.turns}

        def winnings(history: tuple[str, ...]) -> Iterator[Floats]:
            """What the opponent wins in each deal, under each of their ways to play on."""
            after = [winnings((*history, action)) for action in actions.get(history, ())]
            if not after:
                paid, folded = river.paid_after(history), history[-1] == "fold"
                won = np.full_like(share, len(history) % 2 != player) if folded else share
                yield won * (river.pot + sum(paid)) - paid[1 - player]
            elif history in self._answers:
                for by_action in product(*after):
                    table = np.stack(by_action, axis=-1)
                    answered = (table * self._answers[history]).sum(axis=-1)
                    yield np.where(is_open[history], table.max(axis=-1), answered)
            else:
                for ways in after:
                    yield from ways

        most = np.max([(chance * won).sum(axis=1) for won in winnings(())], axis=0).sum()
        first_value = key.solution.first_value
        return river.percent(float(most) - (first_value if player else river.pot - first_value))


def _deals(key: Key, player: int) -> tuple[Floats, Floats]:
    """Each deal's chance, and the opponent's share of its showdown, by their hand and ours."""
    theirs, ours = key.first_turn(1 - player), key.first_turn(player)
    cards = [np.array([cards_of(hand) for hand in turn.hands]) for turn in (theirs, ours)]
    clash = (cards[0][:, None, :, None] == cards[1][None, :, None, :]).any(axis=(2, 3))
    chance = np.outer(theirs.weights, ours.weights) * ~clash
    ranks = [[evaluate([*hole, *key.river.board]) for hole in each.tolist()] for each in cards]
    return chance / chance.sum(), (1 + np.sign(np.subtract.outer(*ranks))) / 2


def chances_in(
    legal_actions: tuple[str, ...], action: str | None, fields: Mapping[str, str | float]
) -> tuple[list[float], bool]:
    """A reply's chance of each action, and whether it gave a mix that could not be read."""
    text = str(fields.get("mix", "")).strip()
    mix = _prompt.read_mix(text, legal_actions)
    return mix or [float(each == action) for each in legal_actions], bool(text) and not mix


def _alike_hands(key: Key, player: int) -> list[list[int]]:
    """The rows of the player's hands, strongest first, in groups that differ only in idle suits."""
    like = {a: next(b for b in _SUITS if a == b or _interchangeable(key, a, b)) for a in _SUITS}
    groups = defaultdict(list)
    for row, hand in reversed(list(enumerate(key.first_turn(player).hands))):
        groups[tuple(sorted(card[0] + like[card[1]] for card in cards_of(hand)))].append(row)
    return list(groups.values())


def _interchangeable(key: Key, one: str, other: str) -> bool:
    """Whether neither suit can make a flush, and neither range tells them apart."""
    board, swap = key.river.board, str.maketrans(one + other, other + one)
    if any(sum(card[1] == suit for card in board) >= 3 for suit in (one, other)):
        return False
    for turn in map(key.first_turn, (0, 1)):
        weights = dict(zip(map(frozenset, map(cards_of, turn.hands)), turn.weights, strict=True))
        for hand, weight in zip(turn.hands, turn.weights, strict=True):
            swapped = frozenset(cards_of(hand.translate(swap)))
            if swapped.isdisjoint(board) and weights.get(swapped) != weight:
                return False
    return True
