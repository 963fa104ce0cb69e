"""Every hand of one player's range at each of their turns, and the best response to the answers."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from showdown._engine.cards import evaluate
from showdown.endgame import _prompt
from showdown.endgame._key import key_of, solution_from
from showdown.endgame._narration import NarratedEpisode
from showdown.endgame._setup import Setup
from showdown.endgame._solution import Floats, Turn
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
    equilibrium: Mapping[tuple[str, ...], Turn] = field(compare=False, repr=False)
    episode: WholeRange = field(compare=False, repr=False)

    def worst_exploitability(self, unanswered: list[str]) -> float:
        return max(self.exploitability, self.episode.most_exploitable(unanswered))


class WholeRange(NarratedEpisode):
    """All its decisions are open at once, even those that the player's other answers avoid."""

    def __init__(self, index: int, setup: Setup, story: list[str], system_prompt: str) -> None:
        super().__init__(index, _prompt.MIXED_REPLY_FORMAT)
        self._setup, self._player = setup, index % 2
        self._rows: dict[str, list[int]] = {}
        self._answers: dict[tuple[str, ...], Floats] = {}
        self._unread_mixes = 0
        game = setup.built()
        # Each player's weights, by hand, weakest first.
        self._ranges = [dict(zip(*each, strict=True)) for each in game.hands(())]
        self._actions = {setup.named(n["history"]): setup.named(n["actions"]) for n in game.nodes()}
        hands, groups = [*self._ranges[self._player]], self._alike_hands()
        for history, actions in self._actions.items():
            if len(history) % 2 != self._player:
                continue
            self._answers[history] = np.zeros((len(hands), len(actions)))
            for rows in groups:
                hand, *others = (hands[row] for row in rows)
                name = "/".join([*history, hand])
                self._rows[name] = rows
                seen = setup.observation() | {
                    "story": story,
                    "history": list(history),
                    "hole_cards": list(cards_of(hand)),
                    "same_answer_for": others,
                }
                self.offer(_prompt.decision(name, seen, actions, system_prompt))

    def compute_key(self, decision: Decision) -> AnswerKey:
        key = key_of(self._setup)
        return key.of_share(key.turn(decision.observation["history"]), self._rows[decision.id])

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        seen, rows = decision.observation, self._rows[decision.id]
        chances, unread = chances_in(decision.legal_actions, action, fields)
        self._unread_mixes += unread
        self._answers[tuple(seen["history"])][rows] = chances
        # The equilibrium is logged once, with the answer to the first decision.
        if decision.id == (first := next(iter(self._rows))) and first not in self.worked_out:
            key = key_of(self._setup)
            strategies = [b64encode(shares.tobytes()).decode() for shares in key.strategies]
            self.worked_out[first] = {"strategies": strategies, "dropped": key.dropped}
        if self.done:
            self.settle(self._outcome(**self.worked_out[first]))

    def _outcome(self, strategies: list[str], dropped: float) -> RangeOutcome:
        setup = self._setup
        solution = solution_from(setup, [np.frombuffer(b64decode(s), "<f2") for s in strategies])
        response = solution.best_response(
            self._player, lambda turn: self._answers[setup.named(turn.history)]
        )
        value = solution.pot - solution.first_value if self._player else solution.first_value
        line, line_gain = next(iter(response.lines.items()))
        return RangeOutcome(
            realized={None: setup.percent(value - response.gain_without_adapting)},
            best_value=setup.percent(value),
            dropped=dropped,
            # The equilibrium's own value is a little off, so a gain can come out just below zero.
            exploitability=setup.percent(max(response.gain, 0.0)),
            without_adapting=setup.percent(max(response.gain_without_adapting, 0.0)),
            line=setup.named(line),
            line_gain=setup.percent(line_gain),
            unread_mixes=self._unread_mixes,
            equilibrium={setup.named(turn.history): turn for turn in solution.turns},
            episode=self,
        )

    def most_exploitable(self, unanswered: list[str]) -> float:
        """The exploitability if each of these decisions saw the opponent's cards, and lost most.

        No real answers to them could be more exploitable. The worst real ones would take a search
        of all their combinations, since the best response changes with each.
        """
        setup, player, actions = self._setup, self._player, self._actions
        chance, share = self._deals()
        is_open = {history: np.zeros(chance.shape[1], bool) for history in self._answers}
        for name in unanswered:
            is_open[tuple(name.split("/")[:-1])][self._rows[name]] = True

        def winnings(history: tuple[str, ...]) -> Iterator[Floats]:
            """What the opponent wins in each deal, under each of their ways to play on."""
            after = [winnings((*history, action)) for action in actions.get(history, ())]
            if not after:
                paid, folded = setup.paid_after(history), history[-1] == "fold"
                won = np.full_like(share, len(history) % 2 != player) if folded else share
                yield won * (setup.pot + sum(paid)) - paid[1 - player]
            elif history in self._answers:
                for by_action in product(*after):
                    table = np.stack(by_action, axis=-1)
                    answered = (table * self._answers[history]).sum(axis=-1)
                    yield np.where(is_open[history], table.max(axis=-1), answered)
            else:
                for ways in after:
                    yield from ways

        most = np.max([(chance * won).sum(axis=1) for won in winnings(())], axis=0).sum()
        return setup.percent(float(most)) - (100 - (self.outcomes[0].best_value or 0.0))

    def _deals(self) -> tuple[Floats, Floats]:
        """Each deal's chance, and the opponent's share of its showdown, by their hand and ours."""
        ranges = self._ranges[1 - self._player], self._ranges[self._player]
        cards = [np.array([*map(cards_of, hands)]) for hands in ranges]
        clash = (cards[0][:, None, :, None] == cards[1][None, :, None, :]).any(axis=(2, 3))
        chance = np.outer([*ranges[0].values()], [*ranges[1].values()]) * ~clash
        ranks = [[evaluate(hand + "".join(self._setup.board)) for hand in each] for each in ranges]
        return chance / chance.sum(), (1 + np.sign(np.subtract.outer(*ranks))) / 2

    def _alike_hands(self) -> list[list[int]]:
        """The player's rows, strongest first, in groups that differ only in idle suits."""
        like = {a: next(b for b in _SUITS if a == b or self._are_alike(a, b)) for a in _SUITS}
        groups = defaultdict(list)
        for row, hand in reversed(list(enumerate(self._ranges[self._player]))):
            groups[tuple(sorted(card[0] + like[card[1]] for card in cards_of(hand)))].append(row)
        return list(groups.values())

    def _are_alike(self, one: str, other: str) -> bool:
        """Whether neither suit can make a flush, and neither range tells them apart."""
        board, swap = self._setup.board, str.maketrans(one + other, other + one)
        if any(sum(card[1] == suit for card in board) >= 3 for suit in (one, other)):
            return False
        for hands in self._ranges:
            weights = {frozenset(cards_of(hand)): weight for hand, weight in hands.items()}
            for hand, weight in hands.items():
                swapped = frozenset(cards_of(hand.translate(swap)))
                if swapped.isdisjoint(board) and weights.get(swapped) != weight:
                    return False
        return True


def chances_in(
    legal_actions: tuple[str, ...], action: str | None, fields: Mapping[str, str | float]
) -> tuple[list[float], bool]:
    """A reply's chance of each action, and whether it gave a mix that could not be read."""
    text = str(fields.get("mix", "")).strip()
    mix = _prompt.read_mix(text, legal_actions)
    return mix or [float(each == action) for each in legal_actions], bool(text) and not mix
