"""Works a summary out of a scoreboard, and so out of nothing but the log."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from showdown._base.statistics import accuracy, estimate_scores, is_keyed, part_loss, sample_weights
from showdown._scoring.beliefs import summarize_beliefs
from showdown._scoring.notes import run_notes, stated_conditions, stated_notes
from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summary import (
    Latency,
    Mistake,
    Part,
    PlayerSummary,
    Summary,
    Tokens,
)
from showdown._scoring.tally import Tally
from showdown.games import Grade, Score


def summarize(board: Scoreboard) -> Summary:
    game, facts = board.game, board.facts
    return Summary(
        **dict(_summarize_player(board, None)),
        game=game.name,
        complete=board.complete,
        seed=facts.seed,
        episodes=facts.episodes,
        samples=board.samples,
        planned_samples=board.planned_samples,
        sample_name=game.sample_name,
        exam=game.traits.exam,
        unit=game.unit,
        conditions=stated_conditions(game) | {"strict": facts.settings["strict"]},
        notes=[*stated_notes(game), *run_notes(board)],
        others={player: _summarize_player(board, player) for player in game.traits.other_players},
        folder=facts.folder,
    )


def break_down(scores: Sequence[Score], order: Sequence[str] = ()) -> dict[str, Part]:
    """Decisions, accuracy and loss by part of the game. Other parts follow as they came up."""
    grades: defaultdict[str, list[Grade]] = defaultdict(list, {part: [] for part in order})
    lost: defaultdict[str, float] = defaultdict(float)
    by_fallbacks: defaultdict[str, float] = defaultdict(float)
    for score, weight in zip(scores, sample_weights(scores), strict=True):
        for grade in score.grades:
            grades[grade.part].append(grade)
            lost[grade.part] += grade.loss * weight / score.seats
            if grade.fallback:
                by_fallbacks[grade.part] += grade.loss * weight / score.seats
    return {
        part: Part(
            decisions=len(own),
            accuracy=accuracy(own),
            ev_loss=lost[part],
            fallback_loss=by_fallbacks[part],
        )
        for part, own in grades.items()
        if own
    }


def _summarize_player(board: Scoreboard, player: str | None) -> PlayerSummary:
    tally, scores = board.tallies[player], board.analysis.scores(player)
    headline_parts = board.game.traits.headline_parts if is_keyed(scores) else ()
    return PlayerSummary(
        model=board.facts.model if player is None else player,
        **estimate_scores(
            scores, board.game.large_mistake, fixed_spots=board.game.traits.fixed_spots
        )._asdict(),
        terms={part: part_loss(scores, part, board.game.large_mistake) for part in headline_parts},
        accuracy=accuracy(grade for score in scores for grade in score.grades),
        parts=break_down(scores, board.game.traits.part_order),
        labels=board.labels[player].costliest_first(scores),
        mistake_kinds=board.mistake_kinds[player].costliest_first(scores),
        beliefs={
            name: beliefs
            for name, statements in board.statements[player].items()
            if (beliefs := summarize_beliefs(statements))
        },
        decisions=tally.decisions,
        format_rate=tally.kept_format / tally.decisions if tally.decisions else None,
        fallbacks=dict(sorted(tally.fallbacks.items())),
        faults=dict(sorted(tally.faults.items())),
        retries=tally.retries,
        usage=_tokens(tally, board.cost(player)),
        latency=_latency(tally),
        mistakes=[
            Mistake(
                situation=board.game.situation(record.observation).text,
                **record.model_dump(include=set(Mistake.model_fields)),
            )
            for record in tally.costliest()
        ],
        details=board.analysis.details(player),
    )


def _tokens(tally: Tally, cost: float | None) -> Tokens:
    known = tally.replies_with_usage > 0
    return Tokens(
        input_tokens=tally.input_tokens if known else None,
        output_tokens=tally.output_tokens if known else None,
        reasoning_tokens=tally.reasoning_tokens,
        cached_input_tokens=tally.cached_input_tokens or None,
        cache_write_tokens=tally.cache_write_tokens or None,
        cost=cost if known else None,
        replies_without_usage=tally.decisions - tally.replies_with_usage,
    )


def _latency(tally: Tally) -> Latency | None:
    if not tally.latencies:
        return None
    median, p95, longest = np.quantile(tally.latencies, [0.5, 0.95, 1])
    return Latency(median=median, p95=p95, max=longest)
