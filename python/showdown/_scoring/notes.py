"""The sentences that qualify one run's summary."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summary import counted_as
from showdown._scoring.tally import made_most
from showdown.games import Game

EXAM_NOTE = (
    "An exam's questions are chosen by what is at stake, and weighted back. Its ev_loss is the "
    "loss on best play's path, and its accuracy is not accuracy in play."
)
_SPOTS_NOTE = "These spots were picked, not dealt, so the loss is not the game's ev."

# Replies that the set-up can cause, by fallback or format fault: what they did, and the fix.
SET_UP_FAULTS = {
    "timeout": (
        "missed the deadline",
        "Check that the server is still working. If the model is only slow, raise --deadline",
    ),
    "truncated": (
        "were cut off before an answer",
        "Raise the token limit with --max-tokens or --max-completion-tokens, or the server's own",
    ),
    "answer_in_reasoning": (
        "had their answer only in the reasoning field",
        "Change or remove the server's reasoning parser (--reasoning-parser in vLLM and SGLang, "
        "--reasoning-format in llama.cpp)",
    ),
    "answer_in_tool_call": (
        "had a tool call in place of text",
        "Turn off the server's tool-call parser (--tool-call-parser in vLLM and SGLang)",
    ),
    "empty": ("were empty", "Check the server's chat template and its stop sequences"),
    "refusal": ("were refused", "Check the provider's content filter"),
}


def stated_conditions(game: Game[Any]) -> dict[str, Any]:
    own_prompt = game.system_prompt == game.default_system_prompt()
    return {"prompt": game.prompt_version if own_prompt else "custom", **game.traits.conditions}


def stated_notes(game: Game[Any]) -> list[str]:
    """What holds for any run of this game."""
    traits = game.traits
    return [*traits.notes, *([EXAM_NOTE if traits.exam else _SPOTS_NOTE] * traits.fixed_spots)]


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
    if not made_most(own.decisions, own.fallbacks.total()):
        yield (
            f"{own.fallbacks.total():,} of {own.decisions:,} moves were fallbacks, so the scores "
            "say little of the model."
        )
    if own.handed_over:
        yield f"{own.handed_over:,} of these moves were made by a bot that the seat was handed to."
    counts = sum((each.fallbacks + each.faults for each in board.tallies.values()), Counter[str]())
    counts["empty"] -= counts["answer_in_reasoning"] + counts["answer_in_tool_call"]
    for kind, (what, fix) in SET_UP_FAULTS.items():
        if counts[kind]:
            yield f"{counts[kind]:,} replies {what}. {fix}."
    if counts["timeout"] or counts["truncated"]:
        yield "With a higher limit, and this run's folder as --out, only those are asked again."
    if own.fallbacks["malformed"] > own.decisions / 4 and not settings["structured_output"]:
        yield "Many replies held no readable action. --structured-output sends the reply's schema."
    if any(0 < tally.replies_with_usage < tally.decisions for tally in board.tallies.values()):
        yield "Some replies came without token counts, so tokens and cost are lower bounds."
