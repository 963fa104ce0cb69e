"""Heads-up no-limit river games: a solver, and a game that is graded by it."""

from showdown.endgame._solution import BestResponse, Solution, Turn
from showdown.endgame._solver import solve, solve_batch

__all__ = ["BestResponse", "Solution", "Turn", "solve", "solve_batch"]
