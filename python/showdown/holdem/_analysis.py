"""Hold'em in a summary and the report: kinds of mistake, and the starting hands as played."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from showdown._base.text import counted
from showdown._engine.spot_names import starting_hand, starting_hand_rows
from showdown.games import Analysis, Cell, Grid, Outcome, Panel, Record, Table
from showdown.holdem._ruleset import Ruleset
from showdown.holdem._starting_hands import BestPlay, action_mark, best_plays

MISTAKE_KINDS = {
    "too timid": "checked or folded where a raise was best",
    "too bold": "raised where a check or fold was best",
    "wrong size": "raised where another raise was best",
}


class HoldemAnalysis(Analysis):
    def __init__(self, ruleset: Ruleset, played_out: bool) -> None:
        super().__init__()
        self._ruleset = ruleset
        self._played_out = played_out

    def mistake_kind(self, record: Record) -> str:
        passive = record.legal_actions[-1]
        if record.action == passive:
            return "too timid"
        return "too bold" if record.best_actions == (passive,) else "wrong size"

    def details(self, player: str | None) -> dict[str, Any]:
        chips = sum(round(each.realized * self._ruleset.ante) for each in self.scores(None))
        return {"chips_won": chips} if self._played_out else {}

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        if "chips_won" not in details:
            return ()
        row = [details["chips_won"], details["chips_won"] / self._ruleset.ante]
        return [Table("Won at the table, luck included", ["chips", "antes"], [row], digits=1)]


class StartingHandsAnalysis(HoldemAnalysis):
    def __init__(self, ruleset: Ruleset, played_out: bool) -> None:
        super().__init__(ruleset, played_out)
        self._played: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._wrong: Counter[str] = Counter()
        self._fallbacks: Counter[str] = Counter()
        self._lost: defaultdict[str, float] = defaultdict(float)
        self._exam_questions = 0

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        super().add(outcome, records)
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
            action_mark(played[0][0]).removesuffix("x"),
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
