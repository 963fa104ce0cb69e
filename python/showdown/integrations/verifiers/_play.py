"""Plays one row of a verifiers dataset, and works out its rewards and metrics."""

from __future__ import annotations

from collections.abc import Iterable
from statistics import fmean

from showdown._base.errors import InputError
from showdown._play import Request
from showdown.games import Record, Reply
from showdown.integrations._reward import belief_score, minus_loss
from showdown.integrations._rollout import Place, Rollout, other_players
from showdown.integrations.verifiers._setup import Setup


def has_own_rewards(setup: Setup) -> bool:
    return bool(setup.game.traits.reward_weights) and not setup.arguments.one_decision_a_row


def reward_weights(setup: Setup) -> dict[str, float]:
    """The metrics that add up to the reward."""
    if has_own_rewards(setup):
        key, weights = None, dict(setup.game.traits.reward_weights)
    else:
        episode = setup.game.episode(setup.arguments.seed)
        key = episode.answer_key(episode.open_decisions()[0].id)
        weights = {"ev_reward" if key else "realized": 1.0}
    if belief_weight := setup.arguments.belief_weight:
        if not (key and key.beliefs):
            raise InputError("belief_weight needs beliefs with a key, as in the Count against bots")
        weights["belief_reward"] = belief_weight
    return weights


def ev_reward(record: Record, weight: float = 1.0) -> float | None:
    if record.values is None:
        return None
    values = {action: weight * value for action, value in record.values.items()}
    return minus_loss(values, None if record.fallback else record.action)


class RowRollout(Rollout):
    """Hands out the requests of the model under test one by one, and asks the other seats."""

    def __init__(self, setup: Setup, place: Place, played: Iterable[Record] = ()) -> None:
        setup = setup.of(place)
        given = setup.arguments
        super().__init__(
            setup.game,
            given.seed,
            place,
            played,
            seating=setup.seating,
            strict=given.strict,
            played_by=given.played_by,
        )
        self._setup = setup
        self._in_benchmark = place.part is not None

    @property
    def request(self) -> Request | None:
        """The next one for the model under test, or None once the row is over."""
        return next((each for each in self.pending() if each.decision.player is None), None)

    async def answer(self, reply: Reply) -> Record:
        """Grade the reply to `request`, and play on to the next one."""
        assert self.request is not None
        record = await self.submit(self.request, reply)
        if self.request is None and self.pending():
            await self._ask_other_seats()
        return record

    async def forfeit(self) -> None:
        """A limit ended the rollout. What is left is charged, or stopping early would pay."""
        while self.request is not None:
            await self.answer(Reply(None, timed_out=True))

    def metrics(self) -> dict[str, float]:
        """Of a finished row. Sums are for one seat in one sample, as in a run's summary."""
        game = self.game
        own = [record for record in self.records if record.player is None]
        others = [record for record in self.records if record.player is not None]
        outcomes = [outcome for outcome, _ in self.samples]
        found = {"format_rate": fmean(record.kept_format for record in own)}
        if all(record.loss is not None for record in own):
            shares = len({(record.sample, record.seat) for record in own})
            weight = outcomes[0].exam_weight if game.traits.exam else 1.0
            found |= {
                "ev_loss": weight * sum(record.loss or 0.0 for record in own) / shares,
                "ev_reward": sum(ev_reward(record, weight) or 0.0 for record in own) / shares,
            }
            if marks := [bool(record.correct) for record in own if not record.tied]:
                found["best_action"] = fmean(marks)
        if game.traits.exam:
            found["weight"] = outcomes[0].exam_weight
        if self._in_benchmark:
            found["relative_loss"] = found.pop("ev_loss")
        if scores := [belief_score(game.reply_format, r.beliefs, r) for r in own if r.beliefs]:
            found["belief_reward"] = fmean(scores)
        if outcomes and not game.traits.fixed_spots:
            found["realized"] = fmean(outcome.realized[None] for outcome in outcomes)
        if game.traits.other_players:
            found["opponent_fallbacks"] = float(sum(r.fallback is not None for r in others))
        if game.traits.reward_weights and outcomes:
            analysis = game.analysis()
            analysis.add(*self.samples[0])
            found |= {name: x for name, x in analysis.details(None).items() if name != "reward"}
        return found

    async def _ask_other_seats(self) -> None:
        players = other_players(self._setup.game, self._setup.seating)
        try:
            while self.request is None and (waiting := self.pending()):
                player = players[waiting[0].decision.player]
                await self.submit(waiting[0], await player.ask(waiting[0]))
        finally:
            for player in players.values():
                await player.close()
