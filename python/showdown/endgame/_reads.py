"""A river against an opponent who has one of four stated styles: the deal, the key and the bots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from showdown import _core
from showdown._engine.cards import category_in_words, evaluate
from showdown._engine.spot_names import with_symbols
from showdown.endgame import _prompt, _reads_prompt
from showdown.endgame._narration import NarratedEpisode
from showdown.endgame._reads_prompt import CHANCE_FIELDS, STYLE_NAMES
from showdown.endgame._setup import Setup
from showdown.games import AnswerKey, Bot, Decision, Outcome, Record, Turn

EVEN = [1 / len(STYLE_NAMES)] * len(STYLE_NAMES)


def key_for(seen: Mapping[str, Any], chances: Sequence[float]) -> AnswerKey:
    """The values for a player who gives the styles these chances before this hand's betting."""
    engine = _engine(Setup.seen_in(seen))
    pots = engine.values(seen["hole_cards"], seen["history"], seen["styles"], chances)
    # Rounded so that a true tie is one.
    percents = (round(100 * value, 9) + 0.0 for value in pots)
    values = dict(zip(_legal_actions(seen["history"]), percents, strict=True))
    best = tuple(action for action in values if values[action] == max(values.values()))
    return AnswerKey(values, best, beliefs=dict(zip(CHANCE_FIELDS, chances, strict=True)))


def true_chances(seen: Mapping[str, Any]) -> list[float]:
    return _core.style_chances(seen["styles"], seen["earlier"])


@lru_cache(maxsize=64)
def _engine(setup: Setup) -> _core.StyledRiver:
    return _core.StyledRiver(setup.board, setup.ranges, setup.bets[0] / setup.pot)


def _legal_actions(history: Sequence[str]) -> tuple[str, ...]:
    return ("fold", "call") if "bet" in history else ("check", "bet")


class StyledSpot(NarratedEpisode):
    """One decision, followed by the rest of its hand."""

    def __init__(
        self, seed: int, index: int, setup: Setup, story: list[str], system_prompt: str
    ) -> None:
        super().__init__(index, _reads_prompt.REPLY_FORMAT)
        # With no raise, chips beyond the bet play no part.
        bet = setup.bets[index % len(setup.bets)]
        self._setup = setup = replace(setup, bets=(bet,), stack=bet)
        self._dealt = dealt = _engine(setup).deal(seed, index)
        styles = zip(STYLE_NAMES, dealt["styles"], strict=True)
        seen: dict[str, Any] = setup.observation() | {
            "story": story,
            "styles": [{"name": name, **style} for name, style in styles],
            **{name: dealt[name] for name in ("earlier", "history", "hole_cards")},
        }
        decision = _prompt.decision("spot", seen, _legal_actions(dealt["history"]), system_prompt)
        self.offer(replace(decision, prompt=f"{_reads_prompt.opponent(seen)}\n{decision.prompt}"))

    def compute_key(self, decision: Decision) -> AnswerKey:
        return key_for(decision.observation, true_chances(decision.observation))

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        assert action is not None, "every decision has a fallback"
        seen, setup = decision.observation, self._setup
        self._history = history = self._played_out(seen, action)
        player = len(seen["history"]) % 2
        if history[-1] == "fold":
            share = float(len(history) % 2 == player)
        else:
            hands = seen["hole_cards"], self._dealt["opponent_cards"]
            own, other = (evaluate([*setup.board, *cards]) for cards in hands)
            share = (own > other) + (own == other) / 2
        paid = setup.paid_after(history)
        won = setup.percent(share * (setup.pot + sum(paid)) - paid[player])
        best_value = max(self.compute_key(decision).values.values())
        self.settle(Outcome(realized={None: won}, best_value=best_value))

    def narrate_result(self, record: Record) -> str:
        setup, cards = self._setup, self._dealt["opponent_cards"]
        start, chances = len(record.observation["history"]), true_chances(record.observation)
        styles = (f"{name} {chance:.0%}" for name, chance in zip(STYLE_NAMES, chances, strict=True))
        return (
            f"Styles  {', '.join(styles)}. It was {STYLE_NAMES[self._dealt['style']]}\n"
            f"Then    {_prompt.betting(setup, self._history, start % 2, start=start)}\n"
            f"Opponent had {with_symbols(cards)}, {category_in_words([*cards, *setup.board])}\n"
            f"Result  {self.outcomes[0].realized[None]:+.0f}% of the pot, from this decision on"
        )

    def _played_out(self, seen: Mapping[str, Any], action: str) -> list[str]:
        """The betting to its end. A later move of the player's is the best, as in the key."""
        history = [*seen["history"], action]
        if action == "bet":
            return [*history, "call" if self._dealt["would_call"] else "fold"]
        if history != ["check"]:
            return history
        if not self._dealt["would_bet"]:
            return ["check", "check"]
        facing = key_for({**seen, "history": ["check", "bet"]}, true_chances(seen))
        return ["check", "bet", facing.best_actions[0]]


def bots(others: Mapping[str, Bot]) -> dict[str, Bot]:
    """Each states the chances that its move rests on. The `others` read nothing."""

    def likeliest(seen: Mapping[str, Any]) -> list[float]:
        chances = true_chances(seen)
        return [float(place == chances.index(max(chances))) for place in range(len(chances))]

    readers = {"optimal": true_chances, "forgetful": lambda seen: EVEN, "certain": likeliest}
    return {name: partial(_without_a_read, bot) for name, bot in others.items()} | {
        name: partial(_best_reply, believe) for name, believe in readers.items()
    }


def _best_reply(believe: Callable[[Any], list[float]], turn: Turn) -> dict[str, Any]:
    key = key_for(turn.decision.observation, believe(turn.decision.observation))
    return {**(key.beliefs or {}), "action": key.best_actions[0]}


def _without_a_read(bot: Bot, turn: Turn) -> dict[str, Any]:
    return {**dict(zip(CHANCE_FIELDS, EVEN, strict=True)), **bot(turn)}
