"""Plays a sample, with a fresh context for each decision."""

from __future__ import annotations

import json
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageUser,
    ModelOutput,
    get_model,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import collect

from showdown import games
from showdown._errors import ProviderError
from showdown._players.seating import find_bot
from showdown.games import Game, Reply, Turn
from showdown.integrations.inspect._place import Place

RECORDS = "showdown:records"
"""Where a sample's store holds its graded decisions."""

_FINISH_REASONS = {"max_tokens": "length", "model_length": "length"}


@solver
def play(name: str, options: dict[str, Any], system_prompt: str | None, strict: bool) -> Solver:
    game = games.make(name, options, system_prompt=system_prompt)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        place = Place.model_validate(state.metadata)
        episode, records = game.episode(place.seed, place.episode), []
        # These messages are for the viewer, and are never sent.
        state.messages = [ChatMessageSystem(content=game.system_prompt)]
        while decisions := place.open_decisions(episode):
            asked = [_ask(game, Turn(place.seed, episode, decision)) for decision in decisions]
            outputs = await collect(*asked) if len(asked) > 1 else [await asked[0]]
            for decision, output in zip(decisions, outputs, strict=True):
                record = episode.submit(decision.id, _reply(output), strict=strict)
                records.append(record.model_dump(mode="json"))
                if decision.player is None:
                    state.output = output
                    state.messages += [ChatMessageUser(content=decision.prompt), output.message]
        state.store.set(RECORDS, records)
        return state

    return solve


async def _ask(game: Game[Any], turn: Turn) -> ModelOutput:
    decision, player = turn.decision, turn.decision.player
    if player and player.startswith("bot:"):
        return ModelOutput.from_content(player, json.dumps(find_bot(game, player)(turn)))
    messages: list[ChatMessage] = [
        ChatMessageSystem(content=decision.system_prompt),
        ChatMessageUser(content=decision.prompt),
    ]
    model = get_model(role=player, required=True) if player else get_model()
    output: ModelOutput = await model.generate(messages)
    # Inspect turns a rejected request into an output, but it is no move of the model's.
    if output.empty or (output.stop_reason == "model_length" and output.usage is None):
        raise ProviderError(f"{model} gave no reply: {output.completion or 'no choices'}")
    return output


def _reply(output: ModelOutput) -> Reply:
    parts = [] if isinstance(output.message.content, str) else output.message.content
    refused = any(part.type == "text" and part.refusal for part in parts)
    return Reply(
        None if refused else output.completion,
        refusal=output.completion if refused else None,
        finish_reason=_FINISH_REASONS.get(output.stop_reason, output.stop_reason),
    )
