"""Single-decision no-limit hold'em, as its users in verifiers know it. See docs/poker.md."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from showdown.poker._parser import PokerJSONParser

__all__ = ["PokerJSONParser", "load_environment"]


def load_environment(
    dataset_size: int = 200,
    starting_stack: int = 10_000,
    small_blind: int = 50,
    big_blind: int = 100,
    min_raise: int = 500,
    num_opponents: int = 2,
    use_llm_poker: bool = True,
    seed: int = 0,
    opp_probs: Sequence[float] | None = None,
    opponent_mode: str = "offline",
    opponent_models: Sequence[str] | None = None,
    system_prompt: str | None = None,
    streets: Sequence[str] | None = None,
    **kwargs: Any,
) -> Any:
    """A verifiers 0.3 `SingleTurnEnv`, which gets any other keyword arguments."""
    arguments = dict(locals())
    from showdown.integrations import verifiers

    del arguments["kwargs"]
    verifiers._require_environment_classes("load_environment")
    from showdown.poker._parser import PokerJSONParser

    return verifiers.load_environment("poker", **{"parser": PokerJSONParser()} | arguments | kwargs)


def __getattr__(name: str) -> Any:
    """The parser is a verifiers class, and the game must load without verifiers."""
    if name != "PokerJSONParser":
        raise AttributeError(f"module 'showdown.poker' has no attribute {name!r}")
    from showdown.integrations import verifiers

    verifiers._require_environment_classes(name)
    from showdown.poker._parser import PokerJSONParser

    return PokerJSONParser
