"""Gives the equities of rows that may differ in their players, board and dead cards."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._cli.spot_file.columns import Roles, is_text, read_cards
from showdown._cli.table_file.rows import Rows, number_array
from showdown._engine.card_arrays import CellKind, row_error
from showdown._engine.equity import equity_batch
from showdown._engine.ranges import Range


class PlayerColumn(NamedTuple):
    """A row has the range `ranges[kind - 1]`, or `cards` if its kind is 0, or nothing if -1."""

    kinds: NDArray[np.int64]
    cards: NDArray[np.uint8]
    ranges: list[Range | None]


def extend(rows: Rows, roles: Roles, others: list[Range], method: dict[str, Any]) -> Rows:
    """`others` play in every row, after the players of its columns."""
    seats = [roles.hole, *([place] for place in roles.opponents), roles.dealer]
    players = [_read_player(rows, places) for places in seats if places]
    boards, shown, _ = read_cards(rows, roles.board, first_may_be_whole=roles.has_whole_board)
    dead, dropped, _ = read_cards(rows, roles.dead)
    names = [f"equity_{seat + 1}" for seat in range(len(players) + len(others))]
    added = np.full((len(names) + 1, len(rows.lines)), np.nan)

    # Rows with the same ranges and the same numbers of cards make one batch.
    shapes = np.array([shown, dropped, *(player.kinds for player in players)])
    order = np.lexsort(shapes)
    starts = np.flatnonzero(np.diff(shapes[:, order], prepend=-2).any(axis=0))
    for same in np.split(order, starts)[1:]:
        on_board, out_of_deck, *kinds = shapes[:, same[0]]
        present = {
            seat: player.ranges[kind - 1] if kind else player.cards[same]
            for seat, (player, kind) in enumerate(zip(players, kinds, strict=True))
            if kind >= 0
        } | dict(enumerate(others, len(players)))
        cards = {"boards": boards[same, :on_board], "dead": dead[same, :out_of_deck]}
        try:
            shares, errors = equity_batch(present.values(), with_errors=True, **cards, **method)
        except InputError as error:
            message = re.sub(r"^row \d+: ", "", str(error))
            raise row_error(same[getattr(error, "row", 0)], message) from None
        added[np.ix_(np.array(list(present)), same)], added[-1, same] = shares.T, errors
    columns = zip([*names, "standard_error"], map(number_array, added), strict=True)
    return rows.with_columns(dict(columns))


def _read_player(rows: Rows, places: list[int]) -> PlayerColumn:
    if len(places) > 1 or not is_text(rows.columns[places[0]]):
        cards, counts, _ = read_cards(rows, places)
        for row in np.flatnonzero((counts != 0) & (counts != 2)):
            raise row_error(row, f"there must be 2 hole cards, not {counts[row]}")
        return PlayerColumn(np.where(counts, 0, -1), cards[:, :2], [])
    # Texts repeat, so each is read once.
    texts = rows.columns[places[0]].cast(pa.large_string()).dictionary_encode("encode")
    picks, ranges = texts.indices.to_numpy(), []
    kinds, cards = np.full(len(texts.dictionary), -1), np.zeros((len(texts.dictionary), 2), "u1")
    for pick, text in enumerate(texts.dictionary.to_pylist()):
        try:
            ranges.append(found := _range(text))
        except InputError as error:
            raise row_error(np.argmax(picks == pick), error) from None
        if found is not None and len(hands := found.hands) == 1:
            kinds[pick], cards[pick] = 0, _core.parse_cards(hands[0])
        elif found is not None:
            kinds[pick] = pick + 1
    return PlayerColumn(kinds[picks], cards[picks], ranges)


@lru_cache(maxsize=10_000)
def _range(text: str | None) -> Range | None:
    return None if text is None or _core.cell_kinds([text])[0] == CellKind.EMPTY else Range(text)
