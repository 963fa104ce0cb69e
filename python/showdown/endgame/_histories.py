"""Finds the place in a game's tree that a history of actions and dealt cards leads to."""

from collections.abc import Iterable

from showdown import _core
from showdown._base.errors import InputError
from showdown._engine.cards import card_names

History = tuple[str, ...]

ANY_CARD = "*"


class Histories:
    def __init__(self, game: _core.Endgame) -> None:
        self._game = game
        self.places = {tuple(node["history"]): at for at, node in enumerate(game.nodes())}
        """By each line of betting, in which `ANY_CARD` stands for a dealt card."""

    def find(self, history: Iterable[str]) -> tuple[History, History]:
        """A history as the tree has it, and its cards."""
        line: History = ()
        dealt: list[str] = []
        for step in history:
            if not isinstance(step, str):
                raise InputError(f"each step of a history is an action or a card, not {step!r}")
            is_card = (*line, ANY_CARD) in self.places
            dealt += card_names([step] * is_card)
            line = (*line, ANY_CARD if is_card else step)
        if line not in self.places:
            start = next(
                line[:end] for end in range(len(line), -1, -1) if line[:end] in self.places
            )
            actions = self._game.nodes()[self.places[start]]["actions"]
            hint = "a card comes next" if (*line, ANY_CARD) in self.places else None
            hint = hint or f"the actions after {with_cards(start, dealt)} are {', '.join(actions)}"
            raise InputError(f"no one acts after {with_cards(line, dealt)}: {hint}")
        return line, tuple(dealt)

    def find_reachable(self, history: Iterable[str]) -> tuple[History, History]:
        """The same, but cards that leave a player no hand are refused."""
        line, dealt = self.find(history)
        for whose, (hands, _) in zip(("first", "second"), self._game.hands(dealt), strict=True):
            if not hands:
                raise InputError(f"{' '.join(dealt)} would leave the {whose} range no hand")
        return line, dealt


def with_cards(line: Iterable[str], dealt: Iterable[str]) -> History:
    cards = iter(dealt)
    return tuple(next(cards, step) if step == ANY_CARD else step for step in line)
