from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from showdown._engine.card_arrays import CardColumn
from showdown._engine.cards import Cards
from showdown.holdem._batches import Batch

_CardArray: TypeAlias = NDArray[np.integer[Any]]
_Spots: TypeAlias = tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.float64]]

__version__: str

# Cards

CATEGORIES: list[str]
WEAKEST: list[int]  # the lowest strength of each category

def parse_cards(cards: Cards) -> list[int]: ...
def card_names(cards: Cards) -> list[str]: ...
def evaluate(cards: Cards) -> int: ...
def holding(hole: Cards, board: Cards, removed_ranks: int = 0) -> str: ...
def hand_category(strength: SupportsIndex) -> str: ...
def evaluate_batch(cards: _CardArray, workers: int | None) -> NDArray[np.int16]: ...
def deal_batch(
    seed: int, start: int, hands: int, deck: int, workers: int | None
) -> NDArray[np.uint8]: ...
def read_card_columns(
    columns: Sequence[CardColumn],
    *,
    starting_hands: bool = False,
    first_may_be_whole: bool = False,
    missing_is_empty: bool = False,
) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uintp]]: ...
def cell_kinds(column: CardColumn) -> NDArray[np.uint8]: ...
def text_encoding(start: bytes) -> str: ...

# Showdown Hold'em

STARTING_HANDS: list[tuple[str, int]]  # each hand's name and number of combinations
MAX_ANTE: int
MAX_RAISE: int
MAX_RAISES: int
MAX_REMOVED_RANKS: int
MAX_BLIND_PAYOUT: int

@final
class Rules:
    def __new__(
        cls, ante: int, blind_payouts: Sequence[int], raises: Sequence[Sequence[int]]
    ) -> Rules: ...
    def with_all_flops(self, workers: int | None) -> Rules: ...

@final
class Deal:
    def __new__(cls, hole: Cards, dealer: Cards, board: Cards) -> Deal: ...
    @staticmethod
    def shuffled(seed: int, hand: int, deck: int) -> Deal: ...
    def __getnewargs__(self) -> tuple[list[str], list[str], list[str]]: ...
    @property
    def hole(self) -> list[str]: ...
    @property
    def dealer(self) -> list[str]: ...
    @property
    def board(self) -> list[str]: ...
    def net_chips(self, rules: Rules, multiple: int) -> int: ...

@final
class Spot:
    def __new__(
        cls, hole: Cards, board: Cards, dealer: Cards | None, dead: Cards | None, deck: int
    ) -> Spot: ...
    @property
    def hole(self) -> list[str]: ...
    @property
    def shown(self) -> int: ...
    @property
    def deals(self) -> int: ...
    @property
    def opening(self) -> int | None: ...
    @property
    def street(self) -> int: ...
    @property
    def starting_hand(self) -> int: ...
    def chip_sums(self, rules: Rules) -> list[int]: ...
    def outcomes(self) -> list[int]: ...
    def simple_raises(self) -> bool | None: ...

def chip_sums_batch(batch: Batch, rules: Rules) -> NDArray[np.int64]: ...
def ev_batch(batch: Batch, rules: Rules) -> NDArray[np.float64]: ...
def outcomes_batch(batch: Batch) -> NDArray[np.int64]: ...
def opening_batch(batch: Batch) -> NDArray[np.int16]: ...
def openings(face_up: bool) -> list[tuple[str, str, int]]: ...
def street_and_deals(widths: Sequence[int], deck: int) -> tuple[int, int]: ...
def simple_raises_batch(batch: Batch) -> NDArray[np.bool_]: ...
def solve(
    rules: Rules,
    deck: int,
    face_up: bool,
    workers: int | None,
    progress: Callable[[int, int], object] | None,
) -> list[int]: ...
def cpu_path() -> str: ...
def keep_to_portable(keep: bool) -> None: ...
def flop_spots(deck: int, shown: Cards) -> _Spots: ...

@final
class RiverSpots:
    def __new__(cls, checks: NDArray[np.float64], deck: int, shown: Cards) -> RiverSpots: ...
    @property
    def boards(self) -> int: ...
    def on_boards(self, first: int, count: int, workers: int | None) -> _Spots: ...

# No-limit poker. Actions and streets are bytes, numbered in the order of play.

NOLIMIT_MAX_SEATS: int
NOLIMIT_MAX_CHIPS: int

@type_check_only
class NoLimitState(TypedDict):
    actor: int | None
    street: int
    board_size: int
    paid: list[int]
    live: list[int]
    costs: list[int]  # of fold, call and raise
    moves: list[tuple[int, int, str, int]]  # seat, street, name, chips

@final
class NoLimitTable:
    def __new__(
        cls, seats: int, stack: int, blinds: Sequence[int], min_raise: int, chances: Sequence[float]
    ) -> NoLimitTable: ...
    def __getnewargs__(self) -> tuple[int, int, list[int], int, list[float]]: ...
    @property
    def raise_size(self) -> int: ...
    def spot(self, streets: bytes, seed: int, row: int) -> tuple[int, list[str], bytes]: ...
    def state(self, actions: bytes) -> NoLimitState: ...
    def play_out(self, actions: bytes, hero: int, seed: int, row: int) -> bytes: ...
    def winnings(self, actions: bytes, cards: Cards) -> list[int]: ...
    def answer_key(
        self, actions: bytes, hole: Cards, board: Cards, workers: int | None
    ) -> tuple[list[float], float]: ...
    def rough_keys(
        self, streets: bytes, seed: int, rows: tuple[int, int], workers: int | None
    ) -> list[tuple[int, list[float], float]]: ...

# Rivers against an opponent who can be read. Bets and values are in pots.

@final
class StyledRiver:
    def __new__(cls, board: Cards, ranges: Sequence[str], bet: float) -> StyledRiver: ...
    def values(
        self, hole: Cards, history: Sequence[str], styles: Sequence[Any], chances: Sequence[float]
    ) -> list[float]: ...
    def deal(self, seed: int, index: int) -> dict[str, Any]: ...

def style_chances(styles: Sequence[Any], earlier: Sequence[Any]) -> list[float]: ...

# River endgames. A table has a row for each hand and a column for each action.

@final
class Endgame:
    def __new__(
        cls,
        board: Cards,
        ranges: Sequence[str],
        pot: float,
        stack: float,
        bets: Sequence[float],
        raises: Sequence[float],
    ) -> Endgame: ...

@type_check_only
class EndgameTurn(TypedDict):
    player: int
    history: list[str]
    actions: list[str]
    paid: list[float]
    strategy: NDArray[np.float64]
    values: NDArray[np.float64]
    frequency: NDArray[np.float64]
    equity: NDArray[np.float64]

@final
class EndgameProfile:
    @property
    def board(self) -> list[str]: ...
    @property
    def pot(self) -> float: ...
    @property
    def stack(self) -> float: ...
    @property
    def first_value(self) -> float: ...
    @property
    def best_values(self) -> list[float]: ...
    @property
    def exploitability(self) -> float: ...
    @property
    def iterations(self) -> int: ...
    @property
    def turn_count(self) -> int: ...
    def hands(self, second_player: bool) -> tuple[list[str], list[float]]: ...
    def turn(self, place: int) -> EndgameTurn: ...
    def with_strategy(
        self, second_player: bool, tables: Sequence[NDArray[np.float64]]
    ) -> EndgameProfile: ...

@type_check_only
class EndgameDeal(TypedDict):
    board: list[str]
    ranges: list[str]
    pot: float
    stack: float
    bets: list[float]
    seats: list[str]
    preflop: tuple[int, int]  # the number of raises, and who made the last
    streets: list[tuple[int, float] | None]  # who bet and how much, on the flop and the turn

@type_check_only
class EndgameKey(TypedDict):
    profile: EndgameProfile
    dropped: float
    turns: NDArray[np.uintp]  # these four have an entry for each question
    hands: NDArray[np.uintp]
    weights: NDArray[np.float64]
    errors: NDArray[np.float64]

def plain_ranges(ranges: Sequence[str], *, stored: bool) -> list[str]: ...
def solve_endgames(
    games: Sequence[Endgame], target: float, workers: int | None
) -> list[EndgameProfile]: ...
def deal_endgame(seed: int, index: int) -> EndgameDeal: ...
def key_endgames(games: Sequence[Endgame], workers: int | None) -> list[EndgameKey]: ...

class Range:
    def __init__(self, text: str) -> None: ...
    def text(self) -> str: ...
    def hands(self) -> tuple[list[str], list[float]]: ...

class _Equity(TypedDict):
    equities: list[float]
    wins: list[float]
    ties: list[float]
    standard_errors: list[float]
    samples: int
    by_hand: list[list[tuple[str, float, float]]]

_EquityMethod: TypeAlias = tuple[float | None, int, int]

def equity(
    players: list[Range],
    board: Cards,
    dead: Cards,
    by_hand: bool,
    method: _EquityMethod,
    threads: int | None,
) -> _Equity: ...
def equity_batch(
    players: list[Range | _CardArray],
    boards: _CardArray,
    dead: _CardArray,
    method: _EquityMethod,
    threads: int | None,
) -> NDArray[np.float64]: ...
