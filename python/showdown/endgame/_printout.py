"""What `showdown solve endgame` prints."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from showdown import games
from showdown._engine.cards import evaluate, hand_category
from showdown.endgame._solution import Solution, Turn

# Rarer turns are left to --json: their strategies are the least settled, and the least useful.
_LEAST_SHOWN = 0.001


def printout(stated: Mapping[str, Any], solution: Solution) -> games.Solution:
    figures = {
        "first_value": solution.first_value,
        "first_equity": solution.first_equity,
        "exploitability": solution.exploitability,
    }
    data = {**stated, **figures, "iterations": solution.iterations}
    facts = [["board", " ".join(solution.board)]]
    facts += [[name, stated[name].replace(",", ", ")] for name in ("first_range", "second_range")]
    facts += [["pot, stack", f"{solution.pot:g}, {solution.stack:g}"]]
    facts += [[name, f"{figure:.4f}"] for name, figure in figures.items()]
    shown = [turn for turn in solution.turns if turn.frequency.sum() >= _LEAST_SHOWN]
    return games.Solution(
        data | {"turns": [_turn_data(turn) for turn in solution.turns]},
        [games.Table("", ["", ""], facts), *(_turn_table(solution, turn) for turn in shown)],
    )


def _turn_data(turn: Turn) -> dict[str, Any]:
    values = [None if np.isnan(row[0]) else row for row in turn.values.tolist()]
    columns = zip(turn.hands, turn.frequency.tolist(), turn.strategy.tolist(), values, strict=True)
    return {
        "player": turn.player,
        "history": turn.history,
        "actions": turn.actions,
        "hands": {
            hand: {"frequency": frequency, "strategy": strategy, "values": values}
            for hand, frequency, strategy, values in columns
        },
    }


def _turn_table(solution: Solution, turn: Turn) -> games.Table:
    """The strategy of each kind of hand, strongest first."""
    board = "".join(solution.board)
    strengths = [evaluate(board + hand) for hand in turn.hands]
    few = len({hand[::2] for hand in turn.hands}) <= 8
    kinds = np.array(
        [hand[::2] for hand in turn.hands] if few else [*map(hand_category, strengths)]
    )
    groups = {kind.replace("_", " "): kinds == kind for kind in reversed(kinds.tolist())}
    rows = []
    for name, hands in (groups | {"all": np.ones(len(kinds), bool)}).items():
        frequency = turn.frequency * hands
        if (share := frequency.sum() / turn.frequency.sum()) >= _LEAST_SHOWN:
            shares = [share, *frequency @ turn.strategy / frequency.sum()]
            rows.append([name, *(100 * float(each) for each in shares)])
    after = f" after {', '.join(turn.history)}" if turn.history else ""
    title = f"{('First', 'Second')[turn.player]} player{after}, in %"
    return games.Table(title, ["", "of the range", *turn.actions], rows, digits=1)
