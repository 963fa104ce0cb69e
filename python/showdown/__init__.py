"""Card-game evaluations for language models, with every decision graded against an answer key."""

from typing import TYPE_CHECKING

from showdown._errors import InputError, ProviderError, RunStopped, ShowdownError
from showdown._lazy import lazy_names

if TYPE_CHECKING:
    from showdown import count, datasets, endgame, games, holdem, poker, testing
    from showdown._api import arun, compare, report, run
    from showdown._cards import card_names, evaluate, evaluate_batch, hand_category, parse_cards
    from showdown._rows import grade
    from showdown._scoring import Comparison, Summary
    from showdown._statistics import Estimate
    from showdown._version import __version__ as __version__
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "_api": ["arun", "compare", "report", "run"],
            "_cards": ["card_names", "evaluate", "evaluate_batch", "hand_category", "parse_cards"],
            "_rows": ["grade"],
            "_scoring": ["Comparison", "Summary"],
            "_statistics": ["Estimate"],
            "_version": ["__version__"],
        },
        submodules=["count", "datasets", "endgame", "games", "holdem", "poker", "testing"],
    )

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
    "endgame",
    "evaluate",
    "evaluate_batch",
    "games",
    "grade",
    "hand_category",
    "holdem",
    "parse_cards",
    "poker",
    "report",
    "run",
    "testing",
]
