"""Works a summary out of a scoreboard, and so out of nothing but the log."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summary import (
    Latency,
    Mistake,
    Part,
    PlayerSummary,
    Summary,
    Tokens,
    counted_as,
)
from showdown._scoring.tally import Tally
from showdown._statistics import accuracy, estimate_scores, is_keyed, part_loss, sample_weights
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
        exam=game.exam,
        unit=game.unit,
        conditions=game.conditions() | {"strict": facts.settings["strict"]},
        notes=[*game.notes(), *_warnings(board)],
        others={player: _summarize_player(board, player) for player in game.other_players},
        folder=facts.folder,
    )


def break_down(scores: Sequence[Score]) -> dict[str, Part]:
    """Decisions, accuracy and loss by part of the game, in the order that the parts came up."""
    grades: defaultdict[str, list[Grade]] = defaultdict(list)
    lost: defaultdict[str, float] = defaultdict(float)
    for score, weight in zip(scores, sample_weights(scores), strict=True):
        for grade in score.grades:
            grades[grade.part].append(grade)
            lost[grade.part] += grade.loss * weight / score.seats
    return {
        part: Part(decisions=len(own), accuracy=accuracy(own), ev_loss=lost[part])
        for part, own in grades.items()
    }


def _summarize_player(board: Scoreboard, player: str | None) -> PlayerSummary:
    tally, scores = board.tallies[player], board.scorer.scores(player)
    parts = break_down(scores)
    headline_parts = board.game.headline_parts if is_keyed(scores) else ()
    return PlayerSummary(
        model=board.facts.model if player is None else player,
        **estimate_scores(scores, board.game)._asdict(),
        terms={part: part_loss(scores, part, board.game) for part in headline_parts},
        accuracy=accuracy(grade for score in scores for grade in score.grades),
        parts={name: parts[name] for name in (*board.game.part_order, *parts) if name in parts},
        labels=board.labels[player].costliest_first(scores),
        decisions=tally.decisions,
        format_rate=tally.kept_format / tally.decisions if tally.decisions else None,
        fallbacks=dict(sorted(tally.fallbacks.items())),
        faults=dict(sorted(tally.faults.items())),
        retries=tally.retries,
        usage=_tokens(tally, board.cost(player)),
        latency=_latency(tally),
        mistakes=[
            Mistake(
                situation=board.game.describe(record.observation),
                **record.model_dump(include=set(Mistake.model_fields)),
            )
            for record in tally.costliest()
        ],
        details=board.scorer.details(player),
    )


def _tokens(tally: Tally, cost: float | None) -> Tokens:
    known = tally.replies_with_usage > 0
    return Tokens(
        input_tokens=tally.input_tokens if known else None,
        output_tokens=tally.output_tokens if known else None,
        reasoning_tokens=tally.reasoning_tokens,
        cached_input_tokens=tally.cached_input_tokens or None,
        cost=cost if known else None,
        replies_without_usage=tally.decisions - tally.replies_with_usage,
    )


def _latency(tally: Tally) -> Latency | None:
    if not tally.latencies:
        return None
    median, p95, longest = np.quantile(tally.latencies, [0.5, 0.95, 1])
    return Latency(median=median, p95=p95, max=longest)


def _warnings(board: Scoreboard) -> Iterator[str]:
    """What may make the score say more about the set-up than about the model."""
    settings = board.facts.settings
    fallbacks = sum((tally.fallbacks for tally in board.tallies.values()), Counter())
    if not board.complete:
        yield (
            f"Unfinished: the scores are of the first {board.samples:,} of "
            f"{board.planned_samples:,} {counted_as(board.game)}s. The same command resumes."
        )
    if board.facts.offline:
        yield "Played offline: deadlines do not apply to replies that come in batch files."
    own = board.tallies[None]
    if 2 * own.fallbacks.total() > own.decisions:
        yield (
            f"{own.fallbacks.total():,} of {own.decisions:,} moves were fallbacks, so the scores "
            "say little of the model."
        )
    if handed_over := board.tallies[None].handed_over:
        yield f"{handed_over:,} of these moves were made by a bot that the seat was handed to."
    if late := fallbacks["timeout"]:
        yield (
            f"{late:,} replies missed the {settings['deadline']:g} s deadline. A server that "
            "answers one request at a time makes the rest queue: lower --concurrency, or raise "
            "--deadline."
        )
    if cut := fallbacks["truncated"]:
        yield (
            f"{cut:,} replies were cut off before an answer: raise the token limit with "
            "--max-tokens or --max-completion-tokens."
        )
    yield from _server_advice(board.tallies[None], settings)
    if (
        fallbacks["malformed"] > board.tallies[None].decisions / 4
        and not settings["structured_output"]
    ):
        yield "Many replies held no readable action. --structured-output sends the reply's schema."
    for tally in board.tallies.values():
        if 0 < tally.replies_with_usage < tally.decisions:
            yield "Some replies came without token counts, so tokens and cost are lower bounds."
            break


def _server_advice(tally: Tally, settings: Mapping[str, Any]) -> Iterator[str]:
    if count := tally.faults["answer_in_reasoning"]:
        yield (
            f"{count:,} replies were empty, with the answer only in the reasoning field. The "
            "server splits this model's output wrongly: change or remove its reasoning parser "
            "(--reasoning-parser in vLLM and SGLang, --reasoning-format in llama.cpp)."
        )
    if count := tally.faults["answer_in_tool_call"]:
        yield (
            f"{count:,} replies were empty, with a tool call (tool_calls) in place of text. Turn "
            "off the server's tool-call parser (--tool-call-parser in vLLM and SGLang)."
        )
    if tally.fallbacks["refusal"] > tally.decisions / 4:
        yield "Many requests were refused, so the score may be that of a provider's content filter."
    if tally.most_output_tokens > (settings["max_completion_tokens"] or math.inf):
        yield "The server ignored --max-completion-tokens, as Ollama does: use --max-tokens."
