"""Values rows that may differ in their street and in how many cards are seen."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._cli import terminal
from showdown._cli.spot_file.columns import Roles, read_cards
from showdown._cli.table_file.rows import Rows, number_array, text_array
from showdown._engine.card_arrays import row_error
from showdown.holdem._batches import Batch, chip_sums_batch
from showdown.holdem._ruleset import STREETS, Ruleset
from showdown.holdem._solver import preflop_chips

# A file with this many flops is likely to have enough more to pay for counting every flop once.
_FLOPS_WORTH_SOLVING = 100_000


class RowCards(NamedTuple):
    """One kind of card in each row. A row has the first `counts[row]` of `numbers[row]`."""

    numbers: NDArray[np.uint8]
    counts: NDArray[np.uint8]


def _read_cards(rows: Rows, roles: Roles, dealer_seen: bool) -> list[RowCards]:
    """The hole cards, the board, the dealer's cards and the dead cards."""
    read = partial(read_cards, rows)
    *holes, starting_hands = read(roles.hole, starting_hands=True)
    board = RowCards(*read(roles.board, first_may_be_whole=roles.has_whole_board)[:2])
    dealer, dead = RowCards(*read(roles.dealer)[:2]), RowCards(*read(roles.dead)[:2])
    for row in starting_hands[(board.counts | dealer.counts | dead.counts)[starting_hands] > 0]:
        raise row_error(
            row, "the hole cards name no suits, which are needed unless no other card is seen"
        )
    # A hand history has both of the dealer's cards, though the player saw neither.
    names = [rows.names[place] for place in roles.dealer]
    said_shown = all(re.search("show[ns]|up", name.lower()) for name in names)
    if 2 in dealer.counts and not (dealer_seen or said_shown):
        raise row_error(
            np.argmax(dealer.counts == 2),
            "did the player see both of the dealer's cards before acting? If so, give "
            "--dealer-seen. If they were only shown at the end, give "
            + " ".join(f"--ignore {name!r}" for name in names),
        )
    return [RowCards(*holes), board, dealer, dead]


class Valuer:
    def __init__(self, rules: Ruleset, dealer_seen: bool) -> None:
        self._rules, self._engine, self._flops = rules, rules._engine, 0
        self._actions = list(dict.fromkeys(a for street in STREETS for a in rules.actions(street)))
        self._dealer_seen = dealer_seen

    def extend(self, rows: Rows, roles: Roles, suffix: str) -> Rows:
        cards = _read_cards(rows, roles, self._dealer_seen)
        added = self._columns(cards, as_lists="json" in suffix)
        if suffix == ".json":
            return Rows([], [], objects=list(_as_spots(rows, cards, added)))
        return rows.with_columns(added)

    def _columns(self, cards: list[RowCards], as_lists: bool) -> dict[str, pa.Array]:
        """The street, each action's value, and the best actions, as a list or as text."""
        size = len(cards[0].counts)
        values = {action: np.full(size, np.nan) for action in self._actions}
        streets, best = np.zeros(size, np.int8), np.zeros(size, np.int32)
        action_sets: list[list[str]] = []  # which `best` indexes
        for rows in _rows_of_each_shape(cards):
            holes, boards, dealer, dead = (c.numbers[rows, : c.counts[rows][0]] for c in cards)
            batch = Batch(holes, boards, dealer, dead, self._rules._deck, None)
            try:
                street, deals = batch.street_and_deals()
                chips = np.ascontiguousarray(self._chip_sums(batch).T)
            except InputError as error:
                # A wrong number of cards names no row, because all of these rows have it.
                row = np.arange(size)[rows][getattr(error, "row", 0)]
                raise row_error(row, re.sub(r"^row \d+: ", "", str(error))) from None
            actions, most = self._rules._actions[street], chips.max(axis=0)
            streets[rows], best[rows] = street, len(action_sets)
            for bit, action in enumerate(actions):
                values[action][rows] = chips[bit] / (deals * self._rules.ante)
                best[rows] += (chips[bit] == most) << bit
            for bits in range(1 << len(actions)):
                action_sets.append([each for bit, each in enumerate(actions) if bits >> bit & 1])
        if as_lists:
            lists = pa.array(action_sets, pa.list_(pa.string()))
            best_actions = pa.DictionaryArray.from_arrays(number_array(best), lists)
        else:
            best_actions = text_array(list(map(" ".join, action_sets))).take(number_array(best))
        return {
            "street": text_array(STREETS).take(number_array(streets)),
            **{action: number_array(column) for action, column in values.items()},
            "best_actions": best_actions,
        }

    def _chip_sums(self, batch: Batch) -> NDArray[np.int64]:
        holes, boards, dealer, dead, *_ = batch
        rules = self._rules
        if boards.shape[1] == 3 and dealer.size + dead.size == 0 and rules == rules._standard:
            self._flops += len(holes)
            if self._flops >= _FLOPS_WORTH_SOLVING and self._engine is rules._engine:
                self._engine = rules._engine.with_all_flops(None)
            return _core.chip_sums_batch(batch, self._engine)
        if batch.has_openings() and dealer.shape[1] == rules.dealer_cards_face_up:
            with terminal.progress_bar("solving") as progress:
                preflop_chips(rules, progress=progress)
        return chip_sums_batch(holes, boards, dealer=dealer, dead=dead, ruleset=rules).chips


def _rows_of_each_shape(cards: list[RowCards]) -> Iterator[slice | NDArray[np.intp]]:
    """The rows that have the same numbers of cards, in the order in which they first come."""
    shapes = np.stack([kind.counts for kind in cards], axis=1).view(np.uint32).reshape(-1)
    left = np.ones(len(shapes), bool)
    while left.any():
        same = shapes == shapes[left.argmax()]
        yield slice(None) if same.all() else np.flatnonzero(same)
        left &= ~same


def _as_spots(rows: Rows, cards: list[RowCards], added: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each row as `showdown ev --json` gives a spot, with its line and its own columns."""
    given = rows.objects or rows.with_columns({}).as_dicts()
    for row, values in enumerate(Rows(list(added), list(added.values())).as_dicts()):
        hole, board, dealer, dead = (
            _core.card_names(kind.numbers[row, : kind.counts[row]].tolist()) for kind in cards
        )
        street, best_actions = values.pop("street"), values.pop("best_actions")
        values["check"] = values.pop("check")  # two streets share it, and it comes last on both
        yield {
            "line": rows.lines[row],
            "hole": hole,
            "board": board,
            **{key: names for key, names in (("dealer", dealer), ("dead", dead)) if names},
            "street": street,
            "values": {action: value for action, value in values.items() if value is not None},
            "best_actions": best_actions,
            "columns": given[row],
        }
