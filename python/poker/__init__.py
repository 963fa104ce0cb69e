"""Showdown's single-decision poker, under the verifiers id `poker`."""

import showdown.poker as _poker
from showdown.integrations.verifiers import exports as _exports

globals().update(_exports("poker"), load_environment=_poker.load_environment)


def __getattr__(name: str) -> object:
    if name == "PokerJSONParser":
        return _poker.PokerJSONParser
    raise AttributeError(f"module 'poker' has no attribute {name!r}")
