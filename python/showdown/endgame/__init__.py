"""Heads-up no-limit flops, turns and rivers: a solver, and a game that is graded by it."""

from showdown.endgame._solution import BestResponse, Solution, Turn, open_solution
from showdown.endgame._solver import memory_gb, solve, solve_batch

__all__ = ["BestResponse", "Solution", "Turn", "memory_gb", "open_solution", "solve", "solve_batch"]
