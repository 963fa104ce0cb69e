"""Plays one row, and works out its rewards and metrics."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, Protocol, runtime_checkable

from showdown._errors import ProviderError
from showdown.games import Decision, Outcome, Record, Reply, Turn
from showdown.integrations._reward import minus_loss
from showdown.integrations.verifiers._setup import Place, Setup


@runtime_checkable
class HasRewards(Protocol):
    """A game of one decision a sample, whose users know it by rewards of its own."""

    reward_weights: Mapping[str, float]

    def rewards(self, outcome: Outcome, record: Record) -> Mapping[str, float]: ...


def has_own_rewards(setup: Setup) -> bool:
    return isinstance(setup.game, HasRewards) and not setup.arguments.single_decisions


def reward_weights(setup: Setup) -> dict[str, float]:
    """The metrics that add up to the reward."""
    if isinstance(setup.game, HasRewards) and has_own_rewards(setup):
        return dict(setup.game.reward_weights)
    episode = setup.game.episode(setup.arguments.seed)
    is_keyed = episode.answer_key(episode.open_decisions()[0].id) is not None
    return {"ev_reward" if is_keyed else "realized": 1.0}


def ev_reward(record: Record) -> float | None:
    if record.values is None:
        return None
    return minus_loss(record.values, None if record.fallback else record.action)


class Rollout:
    """Hands out the decisions of the model under test one by one, and asks the other seats."""

    def __init__(self, setup: Setup, place: Place, played: Iterable[Record] = ()) -> None:
        self.records = list(played)
        self._setup = setup
        self._place = place
        self._episode = setup.episode_at(place)
        for record in self.records:
            self._episode.act(record.id, record.action, record.fields)

    @property
    def turn(self) -> Turn | None:
        """The next decision of the model under test, or None once the row is over."""
        own = [decision for decision in self._open_decisions() if decision.player is None]
        return self._turn(own[0]) if own else None

    async def answer(self, reply: Reply) -> Record:
        """Grade the reply to `turn`, and play on to the next one."""
        assert self.turn is not None
        record = await self._submit(self.turn.decision, reply)
        if self.turn is None and self._open_decisions():
            await self._ask_other_seats()
        return record

    async def forfeit(self) -> None:
        """A limit ended the rollout. What is left is charged, or stopping early would pay."""
        while self.turn is not None:
            await self.answer(Reply(None, timed_out=True))

    def metrics(self) -> dict[str, float]:
        """Of a finished row. Sums are for one seat in one sample, as in a run's summary."""
        game = self._setup.game
        own = [record for record in self.records if record.player is None]
        others = [record for record in self.records if record.player is not None]
        outcomes = [self._episode.outcomes[sample] for sample in self._place.samples]
        found = {"format_rate": fmean(record.kept_format for record in own)}
        if all(record.loss is not None for record in own):
            shares = len({(record.sample, record.seat) for record in own})
            found |= {
                "ev_loss": sum(record.loss or 0.0 for record in own) / shares,
                "ev_reward": sum(ev_reward(record) or 0.0 for record in own) / shares,
                "best_action": fmean(bool(record.correct) for record in own),
            }
        if outcomes and not game.fixed_spots:
            found["realized"] = fmean(outcome.realized[None] for outcome in outcomes)
        if game.other_players:
            found["opponent_fallbacks"] = float(sum(r.fallback is not None for r in others))
        if isinstance(game, HasRewards) and outcomes:
            found |= game.rewards(outcomes[0], own[0])
        return found

    def _open_decisions(self) -> Sequence[Decision]:
        return [
            decision
            for decision in self._episode.open_decisions()
            if decision.sample in self._place.samples or decision.id == self._place.decision
        ]

    def _turn(self, decision: Decision) -> Turn:
        return Turn(self._setup.arguments.seed, self._episode, decision)

    async def _submit(self, decision: Decision, reply: Reply) -> Record:
        # A sampled key can take a second, in which other rollouts should go on.
        record = await asyncio.to_thread(
            self._episode.submit, decision.id, reply, strict=self._setup.arguments.strict
        )
        self.records.append(record)
        return record

    async def _ask_other_seats(self) -> None:
        players = self._setup.other_players()
        try:
            while self.turn is None and (waiting := self._open_decisions()):
                reply = await players[waiting[0].player].ask(self._turn(waiting[0]))
                if reply.timed_out:
                    raise ProviderError(f"{waiting[0].player} did not answer")
                await self._submit(waiting[0], reply)
        finally:
            for player in players.values():
                await player.close()


def as_json(records: Iterable[Record]) -> list[dict[str, Any]]:
    """Graded decisions, as the lines of a run's log."""
    return [record.model_dump(mode="json") for record in records]
