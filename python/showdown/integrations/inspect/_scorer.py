"""Scores samples with the game's own analysis and our intervals, so that both tools agree."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from showdown import games
from showdown._base.statistics import accuracy, by_stratum, estimate_scores, is_keyed
from showdown._runs.benchmark import part_game
from showdown._scoring import as_score, break_down, relative_loss
from showdown.games import Game, Record
from showdown.integrations._rollout import Place, Rollout, from_json
from showdown.integrations.inspect._solver import RECORDS, game_finder

_Play = tuple[dict[str, Any], list[Record]]
"""A sample's metadata, and its records."""

# The viewer's header shows the first five metrics, and the rest on request.
_HEADLINE = ("ev", "ev_low", "ev_high", "ev_loss", "ev_loss_stderr")


@metric(scores="unreduced")
def summary(name: str, options: dict[str, Any]) -> Metric:
    """The figures of `showdown run`, each mean with the ends of its 95% interval."""
    game = games.make(name, options)

    def compute(scores: list[SampleScore]) -> Value:
        return _figures(game, _plays(scores)) if scores else {}

    return compute


@metric(scores="unreduced")
def benchmark_summary(questions: int) -> Metric:
    """The figures of `showdown benchmark`. As there, a model that has not finished has none."""

    def compute(scores: list[SampleScore]) -> Value:
        plays = defaultdict(list)
        for play in _plays(scores):
            plays[play[0]["part"]].append(play)
        parts = {part: _scores(part_game(part), own) for part, own in plays.items()}
        if sum(map(len, parts.values())) < questions:
            return {"score": math.nan}
        score = as_score(relative_loss([each for own in parts.values() for each in own]))
        by_part = {part: as_score(relative_loss(own)).mean for part, own in parts.items()}
        return {"score": score.mean, "score_low": score.low, "score_high": score.high, **by_part}

    return compute


@scorer(metrics=[])
def answer_key(name: str, options: dict[str, Any]) -> Scorer:
    """A sample's loss, what it won, and its share of best actions."""
    game_of = game_finder(name, options)

    async def score(state: TaskState, target: Target) -> Score:
        if RECORDS not in state.store:
            return Score.unscored(explanation="A limit or an error ended the play early.")
        metadata = {"records": state.store.get(RECORDS)}
        game, records = game_of(state.metadata.get("part")), from_json(metadata["records"])
        own = [record for record in records if record.player is None]
        scores = _scores(game, [(state.metadata, records)])
        in_exam = Place.model_validate(state.metadata).exam_question is not None
        value = {} if in_exam else {"realized": fmean(each.realized for each in scores)}
        # An estimate that is made from the whole run says nothing of one sample alone.
        if all(record.loss is not None for record in own):
            right = accuracy(grade for each in scores for grade in each.grades)
            value = {
                "ev_loss": fmean(each.weight * each.loss for each in scores),
                "accuracy": math.nan if right is None else right,  # Inspect leaves NaN out
                **value,
            }
        return Score(
            value=value,
            answer=", ".join(record.action or "no action" for record in own),
            explanation="\n\n".join(_explained(game, record) for record in own),
            metadata=metadata,
        )

    return score


def _plays(scores: list[SampleScore]) -> list[_Play]:
    return [(each.sample_metadata, from_json(each.score.metadata["records"])) for each in scores]


def _figures(game: Game[Any], plays: Sequence[_Play]) -> dict[str, float]:
    scores = _scores(game, plays)
    played = _played(game, plays)
    estimates = estimate_scores(scores, played.large_mistake, fixed_spots=played.traits.fixed_spots)
    figures: dict[str, float] = {}
    for name in ("ev", "ev_loss", "realized"):
        if found := getattr(estimates, name):
            figures |= {name: found.mean, f"{name}_low": found.low, f"{name}_high": found.high}
    if is_keyed(scores):
        figures |= _standard_error(scores)
        if (right := accuracy(grade for each in scores for grade in each.grades)) is not None:
            figures["accuracy"] = right
        figures |= {f"ev_loss_{name}": part.ev_loss for name, part in break_down(scores).items()}
    own = [record for _, records in plays for record in records if record.player is None]
    figures["format_rate"] = fmean(record.kept_format for record in own)
    figures["fallback_rate"] = fmean(record.fallback is not None for record in own)
    return {name: figures[name] for name in _HEADLINE if name in figures} | figures


def _played(game: Game[Any], plays: Sequence[_Play]) -> Game[Any]:
    """`game`, or its exam if that is what was asked."""
    return Place.model_validate(plays[0][0]).played_in(game)


def _scores(game: Game[Any], plays: Sequence[_Play]) -> list[games.Score]:
    """One score for each hand, shoe or spot, however many decisions and epochs it had."""
    analysis, dealt = _played(game, plays).analysis(), []
    for metadata, records in sorted(
        plays, key=lambda play: (play[0]["episode"], play[0]["samples"])
    ):
        place = Place.model_validate(metadata)
        for outcome, own in Rollout(game, metadata["seed"], place, records).samples:
            analysis.add(outcome, own)
            dealt.append((place.episode, outcome.sample))
    epochs = defaultdict(list)
    for deal, score in zip(dealt, analysis.scores(None), strict=True):
        epochs[deal].append(score)
    return [
        replace(
            same_deal[0],
            realized=fmean(each.realized for each in same_deal),
            grades=tuple(grade for each in same_deal for grade in each.grades),
            seats=sum(each.seats for each in same_deal),
        )
        for same_deal in epochs.values()
    ]


def _standard_error(scores: Sequence[games.Score]) -> dict[str, float]:
    """The usual error of the stratified mean loss, where every stratum has a spread to measure."""
    strata = by_stratum(
        [each.weight * each.loss for each in scores], [each.stratum for each in scores]
    )
    if min(map(len, strata)) < 2:
        return {}
    variance = sum(losses.var(ddof=1) / len(losses) for losses in strata)
    return {"ev_loss_stderr": math.sqrt(variance) / len(strata)}


def _explained(game: Game[Any], record: Record) -> str:
    line = f"{game.situation(record.observation).text}: {record.action or 'no action'}"
    if record.fallback:
        line += f" ({record.fallback} reply)"
    if record.best_actions is None:
        return f"{line}."
    if record.correct:
        return f"{line}, a best action."
    return f"{line} gives up {record.loss:.4f} {game.unit} to {' or '.join(record.best_actions)}."
