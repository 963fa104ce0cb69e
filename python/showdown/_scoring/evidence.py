"""What a player is ranked on: the scores of one run, or of several that add up."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self, TypeAlias

from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summary import Label
from showdown._scoring.tally import made_most
from showdown.games import Game, Score

ByDeal: TypeAlias = Mapping[Any, Sequence[Score]]
"""Scores by what was dealt, such as a seed."""


class Evidence(NamedTuple):
    game: Game[Any]
    played: ByDeal
    at_worst: ByDeal
    """If each move that the player did not make had been the worst one."""
    made_most_moves: bool

    @classmethod
    def of(cls, *runs: Scoreboard) -> Self:
        """For runs of one game, on different seeds."""
        played: ByDeal = {run.facts.seed: run.scores for run in runs}
        at_worst = played
        if any(run.charges for run in runs):
            at_worst = {run.facts.seed: run.worst_case_scores() for run in runs}
        decisions = sum(run.tallies[None].decisions for run in runs)
        not_made = sum(run.moves_not_made for run in runs)
        return cls(runs[0].game, played, at_worst, made_most(decisions, not_made))


def joined(scores: ByDeal) -> list[Score]:
    return list(chain(*scores.values()))


def paired_scores(a: ByDeal, b: ByDeal) -> list[tuple[Score, Score]]:
    """The samples that both were dealt."""
    pairs = [pair for deal in a if deal in b for pair in zip(a[deal], b[deal], strict=False)]
    # One seed is not enough: other rules, or another release, choose other exam questions.
    are_alike = all(x.stratum == y.stratum and math.isclose(x.weight, y.weight) for x, y in pairs)
    return pairs if are_alike else []


def is_another_seed(a: Scoreboard, b: Scoreboard) -> bool:
    """Whether two runs are of one player, and differ only in their seed."""
    x, y = (
        (facts.model, facts.server, facts.system_prompt, {**facts.settings, "seed": None})
        for facts in (a.facts, b.facts)
    )
    is_same_model = x == y and {*a.tallies[None].models} == {*b.tallies[None].models}
    # A lambda has no name by which to know it again.
    return is_same_model and a.facts.seed != b.facts.seed and "<lambda>" not in a.facts.model


def pooled_labels(runs: Iterable[tuple[Mapping[str, Label], int]]) -> dict[str, Label]:
    """Several runs' labels as one's, costliest first. Each comes with its number of samples."""
    by_name, total = defaultdict(list), 0
    for labels, samples in runs:
        total += samples
        for name, label in labels.items():
            by_name[name].append((label, samples))
    pooled = {
        name: Label(
            decisions=sum(label.decisions for label, _ in found),
            mistakes=sum(label.mistakes for label, _ in found),
            ev_loss=sum(label.ev_loss * samples for label, samples in found) / total,
        )
        for name, found in by_name.items()
    }
    return dict(sorted(pooled.items(), key=lambda item: -item[1].ev_loss))
