"""What `showdown solve endgame` prints and draws: one round of betting."""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np

from showdown import games
from showdown._engine.cards import evaluate, hand_category
from showdown.endgame._histories import ANY_CARD
from showdown.endgame._solution import Solution, Turn

# Rarer turns are left to --json: their strategies are the least settled, and the least useful.
_LEAST_SHOWN = 0.001


def printout(solution: Solution, history: Sequence[str]) -> games.Solution:
    """The round of betting that holds the turn after `history`."""
    (line, dealt), chosen = solution._histories.find_reachable(history), solution.turn(*history)
    start = max((place + 1 for place, step in enumerate(line) if step == ANY_CARD), default=0)
    turns = [t for t in solution.turns_after(dealt) if t.history[:start] == chosen.history[:start]]
    board, stated = "".join([*solution.board, *dealt]), solution._stated.model_dump(mode="json")
    figures = {
        "first_value": solution.first_value,
        "first_equity": solution.first_equity,
        "exploitability": solution.exploitability,
    }
    data = stated | figures | {"board": "".join(solution.board), "iterations": solution.iterations}
    data |= {"decision_nodes": solution.decision_nodes, "turns": [*map(_turn_data, turns)]}
    facts = [["board", " ".join(solution.board)]]
    facts += [[name, stated[name].replace(",", ", ")] for name in ("first_range", "second_range")]
    facts += [["pot, stack", f"{solution.pot:g}, {solution.stack:g}"]]
    facts += [[name, f"{figure:.4f}"] for name, figure in figures.items()]
    least = _LEAST_SHOWN * turns[0].frequency.sum()
    shown = [_turn_table(board, turn) for turn in turns if turn.frequency.sum() > least]
    return games.Solution(
        data,
        [games.Table("", ["", ""], facts), *shown],
        page=lambda: _page(data | {"shown": chosen.history, "dealt": dealt}),
        save=solution.save,
    )


def _page(data: dict[str, Any]) -> str:
    template = files("showdown.endgame").joinpath("range_chart.html").read_text("utf-8")
    # With no "<" in it, a range's text cannot end the script that holds it.
    return template.replace('"SOLUTION"', json.dumps(data).replace("<", "\\u003c"))


def _turn_data(turn: Turn) -> dict[str, Any]:
    names = "weight", "reach", "frequency", "equity", "strategy", "values"
    arrays = turn.weights, turn.reach, turn.frequency, turn.equity, turn.strategy, turn.values
    columns = [[None if np.isnan(row).any() else row.tolist() for row in each] for each in arrays]
    rows = (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))
    hands = dict(zip(turn.hands, rows, strict=True))
    about = {"player": turn.player, "history": turn.history, "actions": turn.actions}
    return about | {"paid": turn.paid, "hands": hands}


def _turn_table(board: str, turn: Turn) -> games.Table:
    """The strategy of each kind of hand, strongest first."""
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
