"""Hold'em in the report: its kinds of mistake, its cards, and the starting-hand charts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from showdown._base.text import counted
from showdown._engine.spot_names import starting_hand, starting_hand_rows
from showdown.games import Cell, Grid, Outcome, Panel, Record, Reporter
from showdown.holdem._ruleset import Ruleset
from showdown.holdem._solver import openings, solve


class BestPlay(NamedTuple):
    """How to play a starting hand before the flop."""

    value: float
    raised: float
    """The share of its deals on which a raise is best. It is 0 or 1 unless a card is face up."""
    mark: str
    """The raise, such as "4x", or a dot for a check. With a card face up, `raised` in percent."""
    advice: str
    details: str


def best_plays(ruleset: Ruleset) -> dict[str, BestPlay]:
    """By starting hand. In the face-up game, each is a mean over the dealer's card."""
    solution, by_hand, plays = solve(ruleset).hands, defaultdict(list), {}
    for opening in openings(ruleset.dealer_cards_face_up):
        if opening.name in solution:
            by_hand[opening.starting_hand].append((opening.combinations, solution[opening.name]))
    for hand, rows in by_hand.items():
        if ruleset.dealer_cards_face_up:
            deals = sum(count for count, _ in rows)
            value = sum(count * max(values.values()) for count, values in rows) / deals
            raised = sum(count for count, values in rows if _best_action(values) != "check") / deals
            advice = f"A raise is best against {raised:.0%} of the dealer's cards."
            details = f"{value:+.4f} antes. {advice}"
            plays[hand] = BestPlay(value, raised, f"{100 * raised:.0f}", advice, details)
        else:
            values, best = solution[hand], _best_action(solution[hand])
            details = ", ".join(f"{action} {value:+.4f}" for action, value in values.items())
            mark, advice = _short(best), f"Best is {best}."
            plays[hand] = BestPlay(values[best], best != "check", mark, advice, f"{details} antes.")
    return plays


class HoldemReporter(Reporter):
    title = "Showdown Hold'em"
    part_name = "street"
    label_name = "holding"
    mistake_kinds: ClassVar[Mapping[str, str]] = {
        "too timid": "checked or folded where a raise was best",
        "too bold": "raised where a check or fold was best",
        "wrong size": "raised where another raise was best",
    }

    def __init__(self, ruleset: Ruleset) -> None:
        self.chips_per_unit = ruleset.ante
        self._ruleset = ruleset
        self._played: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._wrong: Counter[str] = Counter()
        self._fallbacks: Counter[str] = Counter()
        self._lost: defaultdict[str, float] = defaultdict(float)
        self._exam_questions = 0

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        first = records[0]
        self._exam_questions += outcome.exam_stake is not None
        if first.stage == "preflop":
            hand = starting_hand(first.observation["hole_cards"])
            if first.fallback:
                self._fallbacks[hand] += 1
                return
            self._played[hand][str(first.action)] += 1
            self._wrong[hand] += not first.correct
            self._lost[hand] += outcome.exam_weight * (first.loss or 0.0)

    def mistake_kind(self, record: Record) -> str:
        passive = record.legal_actions[-1]
        if record.action == passive:
            return "too timid"
        return "too bold" if record.best_actions == (passive,) else "wrong size"

    def cards(self, observation: Mapping[str, Any]) -> Mapping[str, Sequence[str]]:
        shown = {"Dealer": observation["dealer_cards"]} if "dealer_cards" in observation else {}
        return {"Hand": observation["hole_cards"], **shown, "Board": observation["community_cards"]}

    def panels(self, details: Mapping[str, Any]) -> Sequence[Panel]:
        if not self._played:
            return ()
        plays, key = best_plays(self._ruleset), "a raise in antes, and a dot is a check"
        if self._ruleset.dealer_cards_face_up:
            key = "the percentage of the dealer's cards against which a raise is best"
        return [
            _chart(
                "Starting hands, as played",
                plays,
                self._played_cell,
                "The action played most often; the stronger the shade, the more often it raised. "
                "A ring marks a hand misplayed one time in ten or more. Fallbacks are left out, "
                "and a gap has no answer.",
            ),
            _chart(
                "Starting hands, under best play",
                plays,
                _best_cell,
                f"Suited hands are above the diagonal. A number is {key}.",
            ),
        ]

    def _played_cell(self, hand: str, play: BestPlay) -> Cell:
        best, fallbacks = play.advice, self._fallbacks[hand]
        if fallbacks:
            best = f"Left out: {counted(fallbacks, 'fallback')}. {best}"
        if hand not in self._played:
            return Cell("", f"{hand}: {'no answer' if fallbacks else 'never came up'}. {best}")
        played = self._played[hand].most_common()
        times = self._played[hand].total()
        counts = ", ".join(f"{action} {count:,} of {times:,}" for action, count in played)
        if not self._wrong[hand]:
            lost = ""
        elif self._exam_questions:
            lost = f" Adds {self._lost[hand] / self._exam_questions:.4f} to ev_loss."
        else:
            lost = f" Lost {self._lost[hand]:,.2f} antes in all."
        return Cell(
            _short(played[0][0]).removesuffix("x"),
            f"{hand}: {counts}. {best}{lost}",
            shade=1 - self._played[hand]["check"] / times,
            mistake=10 * self._wrong[hand] >= times,
        )


def _chart(
    title: str, plays: Mapping[str, BestPlay], cell: Callable[[str, BestPlay], Cell], caption: str
) -> Grid:
    def dealt(hand: str) -> Cell:
        return cell(hand, plays[hand]) if hand in plays else Cell("", f"{hand}: not in the deck.")

    rows = {rank: [*map(dealt, hands)] for rank, hands in starting_hand_rows().items()}
    return Grid(title, list(rows), rows, caption)


def _best_cell(hand: str, play: BestPlay) -> Cell:
    return Cell(play.mark.removesuffix("x"), f"{hand}: {play.details}", shade=float(play.raised))


def _best_action(values: Mapping[str, float]) -> str:
    return max(values, key=values.__getitem__)


def _short(action: str) -> str:
    return "·" if action == "check" else action.removeprefix("raise_")
