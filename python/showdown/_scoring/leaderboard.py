"""Ranks runs, and says which gaps between them are within noise."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, TypeVar

from showdown._base.statistics import Estimate, part_loss
from showdown._scoring.comparison import (
    LOWER_IS_BETTER,
    Metric,
    best_metric,
    fallback_notes,
    game_notes,
    measure_gap,
    rule_differences,
    score_of,
)
from showdown._scoring.evidence import Evidence, is_another_seed, joined, pooled_labels
from showdown._scoring.ranks import possible_ranks
from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summarizing import break_down, summarize
from showdown._scoring.summary import CountsSamples, Result, Summary, costliest_label

Item = TypeVar("Item")


class Entry(Result):
    """One player's place. docs/scoring.md describes each field."""

    rank: int
    possible_ranks: tuple[int, int] | None
    """None for a run that has no score, or made too few of its moves to be ranked."""
    model: str
    folder: str
    folders: list[str]
    seeds: list[int]
    """Runs of one model and settings on several seeds are one entry. `folder` is the first."""
    score: Estimate | None
    worst_case: float | None
    """The score if each fallback had been the worst move. The order goes by this."""
    terms: dict[str, Estimate]
    parts: dict[str, float]
    costliest_label: str | None
    fallback_loss: float = 0.0
    """How much of `parts` was lost by fallbacks."""
    samples: int
    decisions: int
    fallbacks: int
    complete: bool
    within_noise_of: list[int]
    """The ranks that this run cannot be told from, taking each pair alone."""


class Gap(Result):
    """The run ranked `a` minus the run ranked `b`."""

    a: int
    b: int
    difference: Estimate
    paired: bool
    within_noise: bool


class Leaderboard(CountsSamples):
    """Runs of one game under the same rules, best first."""

    game: str
    rules: dict[str, Any]
    unit: str
    metric: Metric
    entries: list[Entry]
    gaps: list[Gap]
    notes: list[str]

    @property
    def lower_is_better(self) -> bool:
        return self.metric in LOWER_IS_BETTER

    @property
    def part_names(self) -> list[str]:
        """The columns of the table of run by part."""
        return list({name: None for entry in self.entries for name in (*entry.terms, *entry.parts)})


class Standings(Result):
    """What `showdown report` gives for several folders."""

    leaderboards: list[Leaderboard]
    runs: list[Summary]


def standings(runs: Sequence[Scoreboard]) -> Standings:
    """One leaderboard for each game and set of rules among `runs`."""
    summaries = {run: summarize(run) for run in runs}
    games = grouped(runs, lambda a, b: not rule_differences(a, b))
    return Standings(
        leaderboards=[_leaderboard(group, summaries) for group in games],
        runs=[summaries[run] for run in runs],
    )


def grouped(items: Iterable[Item], go_together: Callable[[Item, Item], bool]) -> list[list[Item]]:
    """Each item joins the first group with all of whose members it goes."""
    groups: list[list[Item]] = []
    for item in items:
        fitting = (each for each in groups if all(go_together(other, item) for other in each))
        if group := next(fitting, None):
            group.append(item)
        else:
            groups.append([item])
    return groups


def _leaderboard(runs: list[Scoreboard], summaries: Mapping[Scoreboard, Summary]) -> Leaderboard:
    metric, game = best_metric(runs), runs[0].game
    started = [run for run in runs if run.samples]
    sign = 1 if metric in LOWER_IS_BETTER else -1

    def place(pool: list[Scoreboard]) -> tuple[bool, float, int]:
        evidence = Evidence.of(*pool)
        worst_case = score_of(joined(evidence.at_worst), game, metric).mean
        not_made = sum(run.moves_not_made for run in pool)
        return not evidence.made_most_moves, sign * round(worst_case, 12), not_made

    pools = sorted(grouped(started, is_another_seed), key=place)
    gaps, ranges = gaps_and_ranges([Evidence.of(*pool) for pool in pools], metric)
    entries = [
        _entry(pool, [summaries[run] for run in pool], metric, rank, ranges.get(rank), gaps)
        for rank, pool in enumerate(pools + [[run] for run in runs if not run.samples], start=1)
    ]
    notes = [*game_notes(runs), *fallback_notes(started), *seed_notes(entries, gaps)]
    if len({run.facts.system_prompt for run in runs}) > 1:
        notes.append("These runs did not all have the same system prompt.")
    return Leaderboard(
        game=game.name,
        rules=game.rules(),
        unit=game.unit,
        sample_name=game.sample_name,
        exam=game.traits.exam,
        metric=metric,
        entries=entries,
        gaps=gaps,
        notes=notes,
    )


def _entry(
    pool: Sequence[Scoreboard],
    summaries: Sequence[Summary],
    metric: Metric,
    rank: int,
    ranks: tuple[int, int] | None,
    gaps: Sequence[Gap],
) -> Entry:
    evidence, game = Evidence.of(*pool), pool[0].game
    scores = joined(evidence.played)
    parts = break_down(scores, game.traits.part_order)
    labels = pooled_labels((summary.labels, summary.samples) for summary in summaries)
    undecided = (gap for gap in gaps if gap.within_noise and rank in (gap.a, gap.b))
    return Entry(
        rank=rank,
        possible_ranks=ranks,
        model=summaries[0].model,
        folder=summaries[0].folder,
        folders=[summary.folder for summary in summaries],
        seeds=[summary.seed for summary in summaries],
        score=score_of(scores, game, metric) if scores else None,
        worst_case=score_of(joined(evidence.at_worst), game, metric).mean if scores else None,
        terms={part: part_loss(scores, part, game.large_mistake) for part in summaries[0].terms},
        parts={name: part.ev_loss for name, part in parts.items()},
        costliest_label=costliest_label(labels, parts),
        fallback_loss=sum(part.fallback_loss for part in parts.values()),
        samples=len(scores),
        decisions=sum(summary.decisions for summary in summaries),
        fallbacks=sum(sum(summary.fallbacks.values()) for summary in summaries),
        complete=all(summary.complete for summary in summaries),
        within_noise_of=[gap.b if gap.a == rank else gap.a for gap in undecided],
    )


def seed_notes(entries: Iterable[Any], gaps: Iterable[Gap]) -> Iterator[str]:
    """For entries that each have a `model` and its `seeds`."""
    for entry in entries:
        if len(entry.seeds) > 1:
            yield f"{entry.model} is pooled over seeds {', '.join(map(str, entry.seeds))}."
    if not all(gap.paired for gap in gaps):
        yield "Runs with different seeds share no deals, so their gaps are less exact."


def gaps_and_ranges(
    ordered: Sequence[Evidence], metric: Metric
) -> tuple[list[Gap], dict[int, tuple[int, int]]]:
    """Every pair's gap, and the possible ranks of each player that can be ranked, by its rank."""
    gaps: list[Gap] = []
    leads: dict[tuple[int, int], float] = {}
    ranked = sum(each.made_most_moves for each in ordered)
    for (a, first), (b, second) in combinations(enumerate(ordered), 2):
        gap = measure_gap(first, second, metric)
        gaps.append(
            Gap(
                a=a + 1,
                b=b + 1,
                difference=gap.difference,
                paired=gap.paired,
                within_noise=gap.better is None,
            )
        )
        if b < ranked:
            leads |= {(a, b): gap.lead_of_a, (b, a): gap.lead_of_b}
    return gaps, dict(enumerate(possible_ranks(ranked, leads), start=1))
