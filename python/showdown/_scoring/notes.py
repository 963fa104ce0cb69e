"""The sentences that qualify one run's summary."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summary import counted_as
from showdown._scoring.tally import Tally


def run_notes(board: Scoreboard) -> Iterator[str]:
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
