"""The sentences that qualify one run's summary."""

from __future__ import annotations

from collections.abc import Iterator

from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summary import counted_as


def run_notes(board: Scoreboard) -> Iterator[str]:
    """docs/scoring.md says what a fallback does to a score."""
    settings, own = board.facts.settings, board.tallies[None]
    if not board.complete:
        yield (
            f"Unfinished: the scores are of the first {board.samples:,} of "
            f"{board.planned_samples:,} {counted_as(board.game)}s. The same command resumes."
        )
    if board.facts.offline and settings["deadline"]:
        yield "Played offline: deadlines do not apply to replies that come in batch files."
    if len(own.models) > 1:
        yield f"The server named several models in its replies: {', '.join(sorted(own.models))}."
    if 2 * own.fallbacks.total() > own.decisions:
        yield (
            f"{own.fallbacks.total():,} of {own.decisions:,} moves were fallbacks, so the scores "
            "say little of the model."
        )
    if own.handed_over:
        yield f"{own.handed_over:,} of these moves were made by a bot that the seat was handed to."
    for kind, what, flag in (
        ("timeout", "missed the deadline", "--deadline"),
        ("truncated", "were cut off before an answer", "--max-tokens"),
    ):
        if count := sum(tally.fallbacks[kind] for tally in board.tallies.values()):
            yield (
                f"{count:,} replies {what}. To ask only those again, resume with a higher {flag}, "
                "and this run's folder as --out."
            )
    if own.fallbacks["malformed"] > own.decisions / 4 and not settings["structured_output"]:
        yield "Many replies held no readable action. --structured-output sends the reply's schema."
    if any(0 < tally.replies_with_usage < tally.decisions for tally in board.tallies.values()):
        yield "Some replies came without token counts, so tokens and cost are lower bounds."
