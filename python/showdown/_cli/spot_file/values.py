"""Values a chunk whose rows may differ in their street and in how many cards are seen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._cli import terminal
from showdown._cli.spot_file.columns import Roles
from showdown._cli.spot_file.readers import Chunk
from showdown._engine.card_arrays import row_error
from showdown.holdem._batches import Batch, chip_sums_batch
from showdown.holdem._ruleset import STREETS, Ruleset
from showdown.holdem._solver import preflop_table

_FLOP = STREETS.index("flop")
# A file with this many flops is likely to have enough more to pay for counting every flop once.
_FLOPS_WORTH_SOLVING = 100_000


@dataclass(frozen=True)
class Cards:
    """One kind of card in each row. A row has the first `counts[row]` of `numbers[row]`."""

    numbers: NDArray[np.uint8]
    counts: NDArray[np.uint8]


@dataclass(frozen=True)
class Valued:
    """The answers for a chunk."""

    cards: list[Cards]
    """The hole cards, the board, the dealer's cards and the dead cards."""
    values: dict[str, NDArray[np.float64]]
    """By action. NaN where it is not legal."""
    verdicts: list[tuple[str, list[str]]]
    """Every street with every set of its actions."""
    verdict_of_row: NDArray[np.intp]
    """Each row's street and best actions, as a place in `verdicts`."""


class Valuer:
    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._engine, self._flops = rules, rules._engine, 0
        self._verdicts: list[tuple[str, list[str]]] = []
        self._first_verdict: list[int] = []
        for street in STREETS:
            actions = rules.actions(street)
            self._first_verdict.append(len(self._verdicts))
            self._verdicts += [
                (street, [action for bit, action in enumerate(actions) if best >> bit & 1])
                for best in range(1 << len(actions))
            ]

    def value(self, chunk: Chunk, roles: Roles) -> Valued:
        rules, size = self._rules, len(chunk.lines)
        actions = dict.fromkeys(action for street in STREETS for action in rules.actions(street))
        values = {action: np.full(size, np.nan) for action in actions}
        verdicts = np.zeros(size, np.intp)
        rows: slice | NDArray[np.intp] = slice(None)
        try:
            cards = _read_cards(chunk, roles)
            for rows in _rows_of_each_shape(cards):
                holes, boards, dealer, dead = (
                    kind.numbers[rows, : kind.counts[rows][0]] for kind in cards
                )
                batch = Batch(holes, boards, dealer, dead, None)
                street, deals = batch.street_and_deals()
                chips = np.ascontiguousarray(self._chip_sums(batch, street).T)
                most, verdict = chips.max(axis=0), self._first_verdict[street]
                for bit, action in enumerate(rules._actions[street]):
                    values[action][rows] = chips[bit] / (deals * rules.ante)
                    verdict += (chips[bit] == most) << bit
                verdicts[rows] = verdict
        except InputError as error:
            # A fault in a shape is the fault of its first row.
            row = getattr(error, "row", 0)
            line = chunk.lines[np.arange(size)[rows][row]]
            message = str(error).removeprefix(f"row {row}: ")
            raise InputError(f"{chunk.unit} {line}: {message}") from None
        return Valued(cards, values, self._verdicts, verdicts)

    def _chip_sums(self, batch: Batch, street: int) -> NDArray[np.int64]:
        holes, boards, dealer, dead, _ = batch
        rules, plain = self._rules, dealer.size + dead.size + self._rules.dealer_cards_face_up == 0
        if street == _FLOP and plain:
            self._flops += len(holes)
            if self._flops >= _FLOPS_WORTH_SOLVING and self._engine is rules._engine:
                self._engine = rules._engine.with_all_flops(None)
            return _core.chip_sums_batch(batch, self._engine)
        if batch.has_openings() and dealer.shape[1] == rules.dealer_cards_face_up:
            with terminal.progress_bar("solving") as progress:
                preflop_table(rules, progress=progress)
        return chip_sums_batch(holes, boards, dealer=dealer, dead=dead, ruleset=rules).chips


def _read_cards(chunk: Chunk, roles: Roles) -> list[Cards]:
    size = len(chunk.lines)
    *holes, starting_hands = _core.read_card_columns(
        list(map(chunk.cards, roles.hole)), starting_hands=True
    )
    cards = [Cards(*holes)]
    for places in (roles.board, roles.dealer, roles.dead):
        numbers, counts = np.zeros((size, 0), np.uint8), np.zeros(size, np.uint8)
        if places:
            numbers, counts, _ = _core.read_card_columns(
                list(map(chunk.cards, places)),
                first_may_be_whole=places is roles.board and roles.has_whole_board,
            )
        if len(without_suits := starting_hands[counts[starting_hands] > 0]):
            raise row_error(
                int(without_suits[0]),
                "the hole cards name no suits, which are needed unless no other card is seen",
            )
        cards.append(Cards(numbers, counts))
    return cards


def _rows_of_each_shape(cards: list[Cards]) -> Iterator[slice | NDArray[np.intp]]:
    """The rows that have the same numbers of cards, in the order in which they first come."""
    shapes = np.stack([kind.counts for kind in cards], axis=1).view(np.uint32).reshape(-1)
    left = np.ones(len(shapes), bool)
    while left.any():
        same = shapes == shapes[left.argmax()]
        yield slice(None) if same.all() else np.flatnonzero(same)
        left &= ~same
