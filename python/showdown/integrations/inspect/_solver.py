"""Plays a sample, with a fresh context for each decision."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageUser,
    ContentText,
    ModelOutput,
    get_model,
    model_roles,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import collect

from showdown import games
from showdown._base.errors import ProviderError
from showdown._models import Player
from showdown._play import Request, Seating
from showdown._runs.benchmark import part_game
from showdown.games import Game, Reply
from showdown.integrations._rollout import Place, Rollout, as_json, other_players

RECORDS = "showdown:records"
"""Where a sample's store holds its graded decisions."""

_FINISH_REASONS = {"max_tokens": "length", "model_length": "length"}


def game_finder(
    name: str, options: dict[str, Any], system_prompt: str | None = None
) -> Callable[[str | None], Game[Any]]:
    """A task's game, by a sample's part. Only the benchmark has parts."""
    own = cache(lambda: games.make(name, options, system_prompt=system_prompt))
    return lambda part: part_game(part) if part else own()


@solver
def play(name: str, options: dict[str, Any], system_prompt: str | None, strict: bool) -> Solver:
    game_of = game_finder(name, options, system_prompt)

    @cache
    def seating(game: Game[Any], roles: tuple[str, ...]) -> Seating:
        return Seating(game, answered_elsewhere=roles)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        place = Place.model_validate(state.metadata)
        game = game_of(place.part)
        seats = seating(game, tuple(model_roles()))
        rollout = Rollout(game, state.metadata["seed"], place, seating=seats, strict=strict)
        functions = other_players(game, seats, only=seats.functions)
        # These messages are for the viewer, and are never sent.
        state.messages = [ChatMessageSystem(content=game.system_prompt)]
        while requests := rollout.pending():
            asked = [_ask(request, functions) for request in requests]
            answers = await collect(*asked) if len(asked) > 1 else [await asked[0]]
            for request, (reply, output) in zip(requests, answers, strict=True):
                await rollout.submit(request, reply)
                if output and request.decision.player is None:
                    state.output = output
                    asking = ChatMessageUser(content=request.decision.prompt)
                    state.messages += [asking, output.message]
        state.store.set(RECORDS, as_json(rollout.records))
        return state

    return solve


async def _ask(
    request: Request, functions: Mapping[str | None, Player]
) -> tuple[Reply, ModelOutput | None]:
    """A seat's reply, and Inspect's own form of it unless one of the game's functions gave it."""
    decision, player = request.decision, request.decision.player
    if player in functions:
        return await functions[player].ask(request), None
    messages: list[ChatMessage] = [
        ChatMessageSystem(content=decision.system_prompt),
        ChatMessageUser(content=decision.prompt),
    ]
    model = get_model(role=player, required=True) if player else get_model()
    output: ModelOutput = await model.generate(messages)
    # Inspect turns a rejected request into an output, but it is no move of the model's.
    if output.empty or (output.stop_reason == "model_length" and output.usage is None):
        raise ProviderError(f"{model} gave no reply: {output.completion or 'no choices'}")
    return _reply(output), output


def _reply(output: ModelOutput) -> Reply:
    said: list[str] = []
    thought: list[str] = []
    content, refused = output.message.content, False
    for part in [ContentText(text=content)] if isinstance(content, str) else content:
        if part.type == "reasoning":
            thought.append((part.summary or "") if part.redacted else part.reasoning)
        elif part.type == "text":
            # Inspect's own `completion` joins a Responses API's commentary to the final answer.
            phase = part.internal.get("message_phase") if isinstance(part.internal, dict) else None
            (thought if phase == "commentary" else said).append(part.text)
            refused |= bool(part.refusal)
    text = "\n".join(said)
    return Reply(
        None if refused else text,
        reasoning="".join(thought) or None,
        refusal=text if refused else None,
        finish_reason=_FINISH_REASONS.get(output.stop_reason, output.stop_reason),
    )
