"""Card-game evaluations for language models, with every decision graded against an answer key."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from showdown import holdem
from showdown._cards import card_names, evaluate, evaluate_batch, hand_category, parse_cards
from showdown._errors import InputError, ProviderError, RunStopped, ShowdownError

if TYPE_CHECKING:
    from showdown import count, datasets, games, poker, testing
    from showdown._api import arun, compare, report, run
    from showdown._scoring.comparison import Comparison
    from showdown._scoring.interval import Estimate
    from showdown._scoring.summary import Summary

__all__ = [
    "Comparison",
    "Estimate",
    "InputError",
    "ProviderError",
    "RunStopped",
    "ShowdownError",
    "Summary",
    "arun",
    "card_names",
    "compare",
    "count",
    "datasets",
    "evaluate",
    "evaluate_batch",
    "games",
    "hand_category",
    "holdem",
    "parse_cards",
    "poker",
    "report",
    "run",
    "testing",
]

# Loaded on first use, so that someone who only wants expected values waits for NumPy alone.
_LAZY_MODULES = ("count", "datasets", "games", "poker", "testing")
_LAZY_NAMES = {
    "Comparison": "_scoring.comparison",
    "Estimate": "_scoring.interval",
    "Summary": "_scoring.summary",
    "arun": "_api",
    "compare": "_api",
    "report": "_api",
    "run": "_api",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY_MODULES:
        return import_module(f"showdown.{name}")
    if name in _LAZY_NAMES:
        return getattr(import_module(f"showdown.{_LAZY_NAMES[name]}"), name)
    if name == "__version__":
        return import_module("importlib.metadata").version("showdown-eval")
    raise AttributeError(f"module 'showdown' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
