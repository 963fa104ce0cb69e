"""A player's figures for reading the cards and reading the room: the summary's `details`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from showdown._scoring.estimates import estimate_scores, sample_weights
from showdown._scoring.interval import Estimate, by_stratum, estimate
from showdown.count._moves import Flags, Floats, Graded
from showdown.count._options import CountOptions
from showdown.count._stakes import bet_value
from showdown.games import Game, Score

CARDS, ROOM = "cards", "room"

_BINS_OF_P = 10


class _Means:
    """Means over moves, in which each table weighs the same and NaN is left out."""

    def __init__(self, weights: Floats) -> None:
        self._weights = weights

    def of(self, values: Floats, where: Flags | bool = True) -> float | None:
        kept = where & ~np.isnan(values)
        return float(np.average(values[kept], weights=self._weights[kept])) if kept.any() else None

    def slope(self, x: Floats, y: Floats) -> float | None:
        """Of the least-squares line."""
        if np.ptp(x) == 0:
            return None
        centred = x - np.average(x, weights=self._weights)
        # Any constant may be taken from y. This one gives a steady player exactly 0.
        return float((self._weights * centred) @ (y - y[0]) / ((self._weights * centred) @ centred))

    def belief(self, said: Floats, truth: Floats) -> dict[str, Any]:
        return {
            "belief_error": self.of(np.abs(said - truth)),
            "belief_bias": self.of(said - truth),
            "beliefs": int((~np.isnan(said)).sum()),
        }


def figures(moves: Graded, scores: Sequence[Score], game: Game[CountOptions]) -> dict[str, Any]:
    """docs/count.md describes each field."""
    options = game.options
    means = _Means(np.array(sample_weights(scores))[moves.shoe])
    solo = bet_value(options.stakes, moves.p, 0.0)
    tables: dict[str, list[Score]] = {}
    for score in scores:
        tables.setdefault(score.stratum, []).append(score)
    return {
        "key": "exact" if options.exact else "estimate",
        CARDS: {
            "ev_loss": _part_loss(scores, CARDS, game),
            "bet_slope": means.slope(solo, moves.bet),
            "bet_rate_when_negative": means.of(moves.bet, solo < -options.stakes.tie),
            **means.belief(moves.said_p, moves.p),
        },
        ROOM: {
            "ev_loss": _part_loss(scores, ROOM, game),
            "excess_bet_rate": means.of(moves.bet - moves.equilibrium_rate),
            **means.belief(moves.said_bettors, moves.expected_bettors),
            "belief_error_against_actual": means.of(
                np.abs(moves.said_bettors - moves.other_bettors)
            ),
        },
        "tables": {name: _table_row(shoes, game) for name, shoes in tables.items()},
        "by_p": _by_p(moves, solo, means),
        "by_other_bettors": _by_other_bettors(moves, means),
    }


def _part_loss(scores: Sequence[Score], part: str, game: Game[CountOptions]) -> dict[str, float]:
    losses = [
        sum(grade.loss for grade in score.grades if grade.part == part) / score.seats
        for score in scores
    ]
    groups = by_stratum(losses, [score.stratum for score in scores])
    return estimate(groups, game.large_mistake, floor=0.0).model_dump()


def _table_row(scores: Sequence[Score], game: Game[CountOptions]) -> dict[str, Any]:
    found = estimate_scores(scores, game)
    realized, ev, lost, best = found.realized, found.ev, found.ev_loss, found.best_ev
    assert realized and ev and lost and best is not None  # noqa: PT018 - this narrows types
    if game.options.exact:  # even one shoe knows the best take, and cannot beat it
        ev = Estimate(mean=best - lost.mean, low=best - lost.high, high=best - lost.low)
    return {
        "shoes": len(scores),
        "realized": realized.model_dump(),
        "ev": ev.model_dump(),
        "best_ev": best,
        "card_loss": _part_loss(scores, CARDS, game),
        "room_loss": _part_loss(scores, ROOM, game),
    }


def _by_p(moves: Graded, solo: Floats, means: _Means) -> list[dict[str, Any]]:
    curves = {
        "p": moves.p,
        "solo_value": solo,
        "bet_rate": moves.bet,
        "equilibrium_rate": moves.equilibrium_rate,
        "excess_bet_rate": moves.bet - moves.equilibrium_rate,
        "p_win": moves.said_p,
        "other_bettors": moves.expected_bettors,
        "expected_other_bettors": moves.said_bettors,
    }
    bins = np.digitize(moves.p, np.arange(1, _BINS_OF_P) / _BINS_OF_P)
    return [
        {"low": place / _BINS_OF_P, "high": (place + 1) / _BINS_OF_P}
        | _point(curves, bins == place, means)
        for place in np.unique(bins).tolist()
    ]


def _by_other_bettors(moves: Graded, means: _Means) -> list[dict[str, Any]]:
    curves = {"other_bettors": moves.expected_bettors, "expected_other_bettors": moves.said_bettors}
    bins = np.rint(moves.expected_bettors)
    return [_point(curves, bins == count, means) for count in np.unique(bins)]


def _point(curves: dict[str, Floats], where: Flags, means: _Means) -> dict[str, Any]:
    return {"moves": int(where.sum())} | {
        name: means.of(values, where) for name, values in curves.items()
    }
