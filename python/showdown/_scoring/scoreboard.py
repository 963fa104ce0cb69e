"""All that scoring knows of a run: a few facts, and the totals of its records."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from showdown._scoring.beliefs import Statement, statement
from showdown._scoring.breakdown import Breakdown, Verdict, judge
from showdown._scoring.tally import HANDED_OVER, Tally, made_most
from showdown.games import Game, Grade, Outcome, Record, Score, Usage


@dataclass(frozen=True)
class RunFacts:
    model: str
    seed: int
    episodes: int
    folder: str
    """Only shown, to say which run is meant."""
    system_prompt: str
    settings: Mapping[str, Any]
    """Those that can change an answer or its grade."""
    prices: Mapping[str | None, Callable[[Usage], float | None]]
    """By seat: what so many tokens cost, if that is known."""
    offline: bool = False
    server: str | None = None


def random_loss(values: Mapping[str, float]) -> float:
    """What a player loses who chooses evenly among the actions."""
    return max(values.values()) - fmean(values.values())


class Scoreboard:
    """Takes each record as it is made, and each finished sample in dealing order."""

    def __init__(self, game: Game[Any], facts: RunFacts) -> None:
        self.game = game
        self.facts = facts
        self.analysis = game.analysis()
        self.tallies = {player: Tally() for player in (None, *game.traits.other_players)}
        self.labels = {player: Breakdown() for player in self.tallies}
        self.mistake_kinds = {player: Breakdown() for player in self.tallies}
        self.statements: dict[str | None, dict[str, list[Statement]]] = {
            player: {name: [] for name in game.traits.beliefs} for player in self.tallies
        }
        self.samples = 0
        self.planned_samples = facts.episodes * game.traits.samples_per_episode
        self.charges: dict[int, float] = {}
        """By sample: how much more the worst moves would have lost than its fallbacks did."""
        self.random_losses: list[float] = []
        """In an exam, by question: the mean loss of its legal actions."""
        self._worst_exploitability: dict[int, float] = {}

    def add_record(self, record: Record) -> None:
        self.tallies[record.player].add_reply(record)

    def add_sample(self, outcome: Outcome, records: Sequence[Record]) -> list[Verdict]:
        self.analysis.add(outcome, records)
        if self.game.traits.exam:
            self.random_losses.append(random_loss(records[0].values or {}))
        if self.moves_not_made:
            self._add_worst_case(outcome, [record for record in records if record.player is None])
        verdicts = [judge(record, self.samples, self.game, self.analysis) for record in records]
        for record, verdict in zip(records, verdicts, strict=True):
            self.labels[record.player].add(verdict.label, verdict)
            self.mistake_kinds[record.player].add(verdict.mistake_kind, verdict)
            for name, fields in self.game.traits.beliefs.items():
                if stated := statement(verdict, fields):
                    self.statements[record.player][name].append(stated)
            if record.loss and not record.correct:
                self.tallies[record.player].add_mistake(record, record.loss)
        self.samples += 1
        return verdicts

    @property
    def complete(self) -> bool:
        return self.samples == self.planned_samples

    @property
    def scores(self) -> Sequence[Score]:
        """The result of the model under test in each finished sample."""
        return self.analysis.scores(None)

    @property
    def moves_not_made(self) -> int:
        """The fallbacks of the model under test, and the moves that a person left to a bot."""
        tally = self.tallies[None]
        return tally.handed_over + sum(tally.fallbacks.values())

    @property
    def made_most_moves(self) -> bool:
        return made_most(self.tallies[None].decisions, self.moves_not_made)

    def worst_case_scores(self) -> Sequence[Score]:
        """`scores`, if each move that the model did not make had been the worst one."""
        scores = list(self.scores)
        for place, charge in self.charges.items():
            score = scores[place]
            scores[place] = replace(
                score,
                realized=score.realized - charge / score.seats,
                grades=(*score.grades, Grade("fallbacks", charge, correct=False)),
                exploitability=self._worst_exploitability.get(place),
            )
        return scores

    def cost(self, player: str | None) -> float | None:
        """What a seat's replies have cost, at that seat's prices."""
        return self.facts.prices[player](self.tallies[player].usage)

    def _add_worst_case(self, outcome: Outcome, own: Sequence[Record]) -> None:
        not_made = [r for r in own if r.fallback or r.finish_reason == HANDED_OVER]
        if not not_made:
            return
        charge = 0.0
        for record in not_made:
            if record.values is None:  # with no key, a sample of fallbacks is one large mistake
                charge += self.game.large_mistake / sum(r.seat == record.seat for r in own)
            elif record.action is not None:  # no action at all is charged as the worst already
                charge += record.values[record.action] - min(record.values.values())
        self.charges[self.samples] = charge
        if outcome.exploitability is not None:
            worst = outcome.worst_exploitability([record.id for record in not_made])
            self._worst_exploitability[self.samples] = (
                outcome.exploitability + self.game.large_mistake if worst is None else worst
            )
