"""Endgames in the report: the model's range charts beside the solver's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from showdown._engine.spot_names import starting_hand, starting_hand_rows
from showdown.endgame import _prompt
from showdown.endgame._bots import hands_in, mix_at
from showdown.endgame._hands import hand_in
from showdown.endgame._setup import Setup
from showdown.endgame._spots import cards_of
from showdown.endgame._whole_range import RangeOutcome, chances_in
from showdown.games import Cell, Chart, Grid, Outcome, Panel, Record, Series

_EQUITY_BANDS = 10
_LETTERS = {"check": "·", "fold": "·", "call": "C", "raise": "R", "bet_small": "b"}
_LEGEND = (
    "Suited hands are above the diagonal. The letter is the most frequent action: B bet, b smaller "
    "bet, C call, R raise, and a dot for a check or fold. The stronger the shade, the more often "
    "chips went in. Fallbacks are left out."
)


@dataclass
class _Choices:
    """How the model and the solver played some hands."""

    model: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    solver: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    wrong: bool = False

    def add(self, record: Record, solver: Mapping[str, float], weight: float) -> None:
        chances, _ = chances_in(record.legal_actions, record.action, record.fields)
        for action, chance in zip(record.legal_actions, chances, strict=True):
            self.model[action] += weight * chance
            self.solver[action] += weight * solver.get(action, 0.0)
        self.wrong |= not record.correct


class Charts:
    def __init__(self) -> None:
        self._charts: defaultdict[str, defaultdict[str, _Choices]] = defaultdict(
            lambda: defaultdict(_Choices)
        )
        self._bands: defaultdict[tuple[bool, int], _Choices] = defaultdict(_Choices)
        self._whole_range = False

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        records = [record for record in records if not record.fallback]
        if isinstance(outcome, RangeOutcome):
            # Charts of different boards cannot be added up, so they show the first endgame.
            charted, self._whole_range = not self._whole_range, True
            for record in records:
                self._add_range(outcome, record, charted)
            return
        for record in records:
            best = record.best_actions or ()
            solver = {action: 1 / len(best) for action in best}
            chart = "Facing a bet or raise" if "fold" in record.legal_actions else "Free to check"
            hand = starting_hand(record.observation["hole_cards"])
            self._charts[chart][hand].add(record, solver, outcome.exam_weight)
            self._band(record).add(record, solver, outcome.exam_weight)

    def panels(self) -> list[Panel]:
        return [*self._strength_charts(), *self._range_charts()]

    def _add_range(self, outcome: RangeOutcome, record: Record, charted: bool) -> None:
        seen = record.observation
        setup, turn = Setup.seen_in(seen), outcome.equilibrium[tuple(seen["history"])]
        told = _prompt.betting(setup, seen["history"], turn.player, ("model", "opponent"))
        title, solver = f"{' '.join(setup.board)}, {told or 'first to act'}", mix_at(turn, seen)
        for hand in hands_in(seen):
            row = turn.hands.index(hand)
            self._band(record).add(record, solver, turn.frequency[row])
            if charted:
                square = self._charts[title][starting_hand(cards_of(hand))]
                square.add(record, solver, turn.weights[row])

    def _band(self, record: Record) -> _Choices:
        band = min(int(hand_in(record.observation).equity * _EQUITY_BANDS), _EQUITY_BANDS - 1)
        return self._bands["fold" in record.legal_actions, band]

    def _strength_charts(self) -> Iterator[Chart]:
        for facing, title, move in (
            (False, "Betting", "bet"),
            (True, "Defending", "called or raised"),
        ):
            bands = {
                100 * (band + 0.5) / _EQUITY_BANDS: choices
                for (faced, band), choices in sorted(self._bands.items())
                if faced == facing and sum(choices.model.values()) > 1e-6
            }
            if bands:
                model = [100 * _chips_in(choices.model) for choices in bands.values()]
                solver = [100 * _chips_in(choices.solver) for choices in bands.values()]
                yield Chart(
                    f"{title}, by the hand's strength",
                    "equity against the opponent's range, %",
                    f"{move}, %",
                    [
                        Series("played", [*bands], model),
                        Series("solver", [*bands], solver, "reference"),
                    ],
                    ("" if facing else "Bets at the left are bluffs. ") + "Fallbacks are left out.",
                )

    def _range_charts(self) -> Iterator[Grid]:
        source = (
            "The equilibrium's mix, with the same hands."
            if self._whole_range
            else "The best actions in the same spots, whatever their boards."
        )
        for title, squares in self._charts.items():
            for by_model in (True, False):
                rows = {
                    rank: [_cell(hand, squares.get(hand), by_model) for hand in hands]
                    for rank, hands in starting_hand_rows().items()
                }
                name = f"{title}: {'as played' if by_model else 'the solver'}"
                caption = f"{_LEGEND} A ring marks a mistake." if by_model else source
                yield Grid(name, list(rows), rows, caption)


def _chips_in(shares: Mapping[str, float]) -> float:
    return 1 - (shares.get("check", 0.0) + shares.get("fold", 0.0)) / sum(shares.values())


def _cell(hand: str, choices: _Choices | None, by_model: bool) -> Cell:
    if choices is None:
        return Cell("", f"{hand}: not asked, or not answered.")
    shares = choices.model if by_model else choices.solver
    return Cell(
        _LETTERS.get(max(shares, key=shares.__getitem__), "B"),
        f"{hand}: played {_in_words(choices.model)}. The solver: {_in_words(choices.solver)}.",
        shade=min(max(_chips_in(shares), 0.0), 1.0),
        mistake=by_model and choices.wrong,
    )


def _in_words(shares: Mapping[str, float]) -> str:
    total = sum(shares.values())
    return ", ".join(f"{a} {s / total:.0%}" for a, s in shares.items() if s / total >= 0.005)
