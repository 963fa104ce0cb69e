"""Single-decision no-limit hold'em. See docs/poker.md.

The two public names belong to the verifiers adapter. Its users look for them here, so they are
loaded on first use, and the game itself never depends on them.
"""

from importlib.metadata import distributions
from typing import TYPE_CHECKING

from showdown._lazy import lazy_names

if TYPE_CHECKING:
    from showdown.integrations._poker import load_environment
    from showdown.integrations.verifiers._poker_parser import PokerJSONParser
else:
    __getattr__, __dir__ = lazy_names(
        __name__, {".integrations._poker": ["PokerJSONParser", "load_environment"]}
    )

__all__ = ["load_environment"]
# The parser is a class of verifiers 0.3, and `import *` must work without that.
if any(found.version.startswith("0.3.") for found in distributions(name="verifiers")):
    __all__ += ["PokerJSONParser"]
