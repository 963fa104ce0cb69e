"""One score over several exams, which are rescaled so that random play loses 1 in each."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from pydantic import Field

from showdown._base.statistics import Estimate, gamma_interval
from showdown._base.text import counted
from showdown._scoring.evidence import Evidence, is_another_seed, joined, pooled_labels
from showdown._scoring.leaderboard import Gap, gaps_and_ranges, grouped, seed_notes
from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summary import FALLBACKS, Label, Result
from showdown.games import Score


class Sitting(NamedTuple):
    """One model's runs on one seed."""

    model: str
    folder: str
    parts: Mapping[str, Scoreboard]
    complete: bool


class PartScore(Result):
    folder: str
    score: Estimate
    relative_loss: Estimate
    fallbacks: int
    mistake_kinds: dict[str, Label]
    labels: dict[str, Label]
    """In both, `ev_loss` is a share of what random play loses, and fallbacks are left out."""


class ModelScore(Result):
    """docs/benchmark.md describes each field. A model that has not finished has no score."""

    model: str
    folders: list[str]
    seeds: list[int]
    complete: bool
    rank: int | None = None
    possible_ranks: tuple[int, int] | None = None
    score: Estimate | None = None
    relative_loss: Estimate | None = None
    parts: dict[str, PartScore] = Field(default_factory=dict)
    why: str | None = None
    questions: int
    """Those that it has answered."""
    fallbacks: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None


class BenchmarkResult(Result):
    """What `showdown benchmark --json` prints."""

    version: str
    complete: bool
    models: list[ModelScore]
    """Best first."""
    gaps: list[Gap]
    """In `relative_loss`."""
    textbook: ModelScore | None
    """The mark to beat, on the longest sitting's questions."""
    notes: list[str]


def benchmark_score(relative_loss: float) -> float:
    """Random play, whose relative loss is 1, scores 0. Halving the loss gains up to 15.

    >>> [round(benchmark_score(loss)) for loss in (0, 0.02, 0.25, 1)]
    [100, 76, 29, 0]
    """
    return -50 * math.log10(0.01 + 0.99 * relative_loss) + 0.0


def relative_loss(scores: Sequence[Score]) -> Estimate:
    """For scores whose weights are rescaled."""
    rows = (
        (each.weight * each.loss, each.weight * (each.stake or 0.0), each.group) for each in scores
    )
    return gamma_interval(*zip(*rows, strict=True))


def as_score(loss: Estimate) -> Estimate:
    mean, low, high = map(benchmark_score, (loss.mean, loss.high, loss.low))
    return Estimate(mean=mean, low=low, high=high)


def rescaled(weights: Sequence[float], random_losses: Sequence[float]) -> list[float]:
    """An exam's weights, in shares of what random play loses on its questions."""
    by_random = fmean(weight * loss for weight, loss in zip(weights, random_losses, strict=True))
    return [weight / by_random for weight in weights]


def part_scores(run: Scoreboard) -> list[Score]:
    """As the benchmark counts them: rescaled, with each fallback as the worst action."""
    weights = rescaled([each.weight for each in run.scores], run.random_losses)
    pairs = zip(run.worst_case_scores(), weights, strict=True)
    return [replace(score, weight=weight) for score, weight in pairs]


def benchmark_result(
    version: str, sittings: Sequence[Sitting], textbook: Sitting | None
) -> BenchmarkResult:
    pools = grouped((each for each in sittings if each.complete), _is_another_seed)
    scored = sorted(
        map(_scored, pools), key=lambda each: relative_loss(joined(each[1].played)).mean
    )
    gaps, ranges = gaps_and_ranges([evidence for _, evidence in scored], "ev_loss")
    models = [
        model.model_copy(update={"rank": rank, "possible_ranks": ranges[rank]})
        for rank, (model, _) in enumerate(scored, start=1)
    ] + [_unscored([each]) for each in sittings if not each.complete]
    names = [each.model for each in models]
    for place, each in enumerate(models):
        if names.count(each.model) > 1:  # one model under other settings
            name = f"{each.model} ({Path(each.folders[0]).name})"
            models[place] = each.model_copy(update={"model": name})
    return BenchmarkResult(
        version=version,
        complete=all(each.complete for each in sittings),
        models=models,
        gaps=gaps,
        textbook=textbook and _scored([textbook])[0],
        notes=[*seed_notes(models, gaps), *_notes(sittings, models)],
    )


def _is_another_seed(a: Sitting, b: Sitting) -> bool:
    return a.model == b.model and all(is_another_seed(a.parts[n], b.parts[n]) for n in a.parts)


def _unscored(pool: Sequence[Sitting]) -> ModelScore:
    runs = [run for sitting in pool for run in sitting.parts.values()]
    tallies, costs = [run.tallies[None] for run in runs], [run.cost(None) for run in runs]
    has_usage = any(tally.replies_with_usage for tally in tallies)
    return ModelScore(
        model=pool[0].model,
        folders=[sitting.folder for sitting in pool],
        seeds=list({run.facts.seed: None for run in runs}),
        complete=pool[0].complete,
        questions=sum(tally.decisions for tally in tallies),
        fallbacks=sum(tally.fallbacks.total() for tally in tallies),
        input_tokens=sum(tally.input_tokens for tally in tallies) if has_usage else None,
        output_tokens=sum(tally.output_tokens for tally in tallies) if has_usage else None,
        cost=sum(filter(None, costs)) if has_usage and None not in costs else None,
    )


def _scored(pool: Sequence[Sitting]) -> tuple[ModelScore, Evidence]:
    runs = {name: [sitting.parts[name] for sitting in pool] for name in pool[0].parts}
    scores = {run: part_scores(run) for own in runs.values() for run in own}
    parts = {name: _part({run: scores[run] for run in own}) for name, own in runs.items()}
    by_deal = {(run.facts.seed, name): scores[run] for name, own in runs.items() for run in own}
    evidence = Evidence(next(iter(scores)).game, by_deal, by_deal, made_most_moves=True)
    loss = relative_loss(joined(evidence.played))
    why = _why(parts, {name: own[0].game.traits.mistake_kinds for name, own in runs.items()})
    figures = {"score": as_score(loss), "relative_loss": loss, "parts": parts, "why": why}
    return _unscored(pool).model_copy(update=figures), evidence


def _part(scores: Mapping[Scoreboard, Sequence[Score]]) -> PartScore:
    loss = relative_loss([score for own in scores.values() for score in own])
    kinds, labels = (
        pooled_labels(
            (getattr(run, by)[None].costliest_first(own), len(own)) for run, own in scores.items()
        )
        for by in ("mistake_kinds", "labels")
    )
    kinds.pop("fallback", None)
    labels.pop(FALLBACKS, None)
    return PartScore(
        folder=next(iter(scores)).facts.folder,
        score=as_score(loss),
        relative_loss=loss,
        fallbacks=sum(run.tallies[None].fallbacks.total() for run in scores),
        mistake_kinds=kinds,
        labels=labels,
    )


def _why(parts: Mapping[str, PartScore], meanings: Mapping[str, Mapping[str, str]]) -> str:
    if not (total := sum(part.relative_loss.mean for part in parts.values())):
        return "It loses nothing."
    own = {
        n: sum(kind.ev_loss for kind in part.mistake_kinds.values()) for n, part in parts.items()
    }
    name = max(own, key=own.__getitem__)
    if (by_fallbacks := total - sum(own.values())) > own[name]:
        replies = counted(sum(part.fallbacks for part in parts.values()), "answer")
        return f"{by_fallbacks / total:.0%} of its loss is from {replies} with no legal action."
    kind, label = next(iter(parts[name].mistake_kinds)), next(iter(parts[name].labels), None)
    meaning = f" ({meanings[name][kind]})" if kind in meanings[name] else ""
    return (
        f"{own[name] / total:.0%} of its loss is in {name}, where its costliest mistake is "
        f'"{kind}"{meaning}' + (f', and it loses most with "{label}".' if label else ".")
    )


def _notes(sittings: Sequence[Sitting], models: Sequence[ModelScore]) -> Iterator[str]:
    if any(model.fallbacks for model in models):
        yield "A fallback, which is a reply with no legal action, counts as the worst action."
    if len({model.questions for model in models if model.complete}) > 1:
        yield "These models did not all answer as many questions."
    for sitting in sittings:
        served = {name for run in sitting.parts.values() for name in run.tallies[None].models}
        if len(served) > 1:
            yield f"The server of {sitting.model} named several: {', '.join(sorted(served))}."
        if not sitting.complete:
            yield f"{sitting.folder} is unfinished, so it has no score. The same command resumes."
