"""The `poker` environment under the names that its users know. See docs/poker.md."""

from collections.abc import Sequence
from typing import Any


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
    del arguments["kwargs"]
    from showdown.integrations import verifiers

    parser = verifiers._poker_parser_type("load_environment")()
    return verifiers.load_environment("poker", **{"parser": parser} | arguments | kwargs)


def __getattr__(name: str) -> Any:
    """The parser is a verifiers class, and this module must load without verifiers."""
    if name != "PokerJSONParser":
        raise AttributeError(name)
    from showdown.integrations import verifiers

    return verifiers._poker_parser_type(name)
