"""The Count: the value of a bet, the equilibrium rate, and the exact grid of its rules."""

from showdown.count._queries import crowded_value, equilibrium_rate, solo_value, solve
from showdown.count._rules import RULES

__all__ = ["RULES", "crowded_value", "equilibrium_rate", "solo_value", "solve"]
