"""The options of single-decision poker, under the names that `load_environment` takes."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from showdown import _core
from showdown._base.limits import MAX_EPISODES, MAX_SEED
from showdown.games import Options

Street = Literal["preflop", "flop", "turn", "river"]
STREETS: tuple[Street, ...] = get_args(Street)

_Chips = Annotated[int, Field(ge=1, le=_core.NOLIMIT_MAX_CHIPS)]


def _in_order_of_play(streets: list[Street]) -> list[Street]:
    return [street for street in STREETS if street in streets]


_Streets = Annotated[list[Street], Field(min_length=1), AfterValidator(_in_order_of_play)]


class PokerOptions(Options):
    """docs/poker.md describes each option."""

    dataset_size: Annotated[int, Field(ge=1, le=MAX_EPISODES)] = 200
    starting_stack: _Chips = 10_000
    small_blind: _Chips = 50
    big_blind: _Chips = 100
    min_raise: _Chips = 500
    num_opponents: Annotated[int, Field(ge=1, le=_core.NOLIMIT_MAX_SEATS - 1)] = 2
    use_llm_poker: bool = True
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None
    opp_probs: list[float] = Field([0.2, 0.6, 0.2], min_length=3, max_length=3)
    opponent_mode: Literal["offline", "llm"] = "offline"
    opponent_models: list[Annotated[str, Field(min_length=1)]] = Field([])
    system_prompt: str | None = None
    streets: _Streets = Field(list(STREETS))

    @model_validator(mode="before")
    @classmethod
    def _null_asks_for_the_default(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.opponent_mode == "llm" and not self.opponent_models:
            raise ValueError('opponent_mode "llm" needs at least one name in opponent_models')
        # The engine names any stakes or chances that it cannot play, and streets it cannot reach.
        self.table().spot(self.street_codes, self.seed or 0, 0)
        return self

    def table(self) -> _core.NoLimitTable:
        return _core.NoLimitTable(
            self.num_opponents + 1,
            self.starting_stack,
            (self.small_blind, self.big_blind),
            self.min_raise,
            self.opp_probs,
        )

    @property
    def street_codes(self) -> bytes:
        return bytes(map(STREETS.index, self.streets))

    @property
    def seated_models(self) -> tuple[str, ...]:
        """The model in each opponent's seat, clockwise from the model under test, if any play."""
        if self.opponent_mode == "offline" or not self.use_llm_poker:
            return ()
        models = self.opponent_models
        return tuple(models[place % len(models)] for place in range(self.num_opponents))
