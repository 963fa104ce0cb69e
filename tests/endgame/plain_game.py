"""The endgame's rules again, over a matrix of all pairs of hands. It reads only the strategies."""

from functools import cache

import numpy as np

import showdown


class PlainGame:
    def __init__(self, solution, strategy=lambda turn: turn.strategy):
        self.solution, self.strategy = solution, strategy
        turns = solution.turn(), solution.turn("check")
        self.hands = [turn.hands for turn in turns]
        cards = [np.array([_bits(hand) for hand in hands]) for hands in self.hands]
        self.held = cards[0][:, None] | cards[1]
        self.deals = np.outer(*(turn.weights for turn in turns)) * (
            cards[0][:, None] & cards[1] == 0
        )
        self.deals /= self.deals.sum()
        self.turns_after = cache(lambda cards: {t.history: t for t in solution.turns_after(cards)})
        self.share = cache(self._share)

    def best_value(self, player):
        return self.walk(player, (), [0, 0], self.deals).sum()

    def walk(self, player, history, paid, deals, dealt=(), earlier=0):
        """For each of the player's hands, what best play wins over `deals`."""
        street = history[history.index(dealt[-1]) + 1 :] if dealt else history
        mover, pot = len(street) % 2, self.solution.pot + sum(paid)
        if street[-1:] == ("fold",):
            return (deals * (pot * (mover == player) - paid[player])).sum(axis=1 - player)
        if (
            street[-1:] == ("call",)
            or street == ("check", "check")
            or earlier == self.solution.stack
        ):
            board = (*self.solution.board, *dealt)
            if len(board) == 5:
                share = 1 - self.share(board) if player else self.share(board)
                return (deals * (pot * share - paid[player])).sum(axis=1 - player)
            total = 0
            for card in set(showdown.card_names(range(52))) - set(board):
                left = deals * (self.held & _bits(card) == 0) / (48 - len(board))
                total += self.walk(player, (*history, card), paid, left, (*dealt, card), paid[0])
            return total
        turn, values = self.turns_after(dealt)[history], []
        table = np.zeros((len(self.hands[mover]), len(turn.actions)))
        table[[self.hands[mover].index(hand) for hand in turn.hands]] = self.strategy(turn)
        for action, chances in zip(turn.actions, table.T, strict=True):
            totals, chips = (
                {"call": max(paid), "raise": self.solution.stack},
                action.partition("_")[2],
            )
            now = list(paid)
            now[mover] = earlier + float(chips) if chips else totals.get(action, paid[mover])
            reached = deals if mover == player else deals * np.expand_dims(chances, 1 - mover)
            values.append(self.walk(player, (*history, action), now, reached, dealt, earlier))
        return np.max(values, axis=0) if mover == player else np.sum(values, axis=0)

    def _share(self, board):
        text = "".join(board)
        first, second = (
            np.array([0 if _bits(h) & _bits(text) else showdown.evaluate(text + h) for h in hands])
            for hands in self.hands
        )
        return (np.sign(first[:, None] - second) + 1) / 2


@cache
def _bits(cards):
    return sum(1 << card for card in showdown.parse_cards(cards))
