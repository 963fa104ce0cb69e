"""A player's figures for reading the cards and reading the room: the summary's `details`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from showdown._base.statistics import Estimate, estimate_scores, part_loss, sample_weights
from showdown.count._moves import CARDS, ROOM, Flags, GradedMoves
from showdown.count._options import CountOptions
from showdown.count._stakes import Floats, bet_value
from showdown.games import Game, Score

_BINS_OF_P = 10


class WeightedMeans:
    """Means over moves, in which each table weighs the same and NaN is left out."""

    def __init__(self, weights: Floats) -> None:
        self._weights = weights

    def of(self, values: Floats, where: Flags | bool = True) -> float | None:
        kept = where & ~np.isnan(values)
        return float(np.average(values[kept], weights=self._weights[kept])) if kept.any() else None

    def slope(self, x: Floats, y: Floats) -> float | None:
        """The slope of the least-squares line, or None if `x` never varies."""
        if np.ptp(x) == 0:
            return None
        centred = x - np.average(x, weights=self._weights)
        # Shifting y does not change the slope. Shifting by y[0] makes it exactly 0 if y is flat.
        return float((self._weights * centred) @ (y - y[0]) / ((self._weights * centred) @ centred))

    def belief(self, stated: Floats, truth: Floats) -> dict[str, Any]:
        return {
            "belief_error": self.of(np.abs(stated - truth)),
            "belief_bias": self.of(stated - truth),
            "beliefs": int((~np.isnan(stated)).sum()),
        }


def summary_details(
    moves: GradedMoves, scores: Sequence[Score], game: Game[CountOptions]
) -> dict[str, Any]:
    """docs/count.md describes each field."""
    options = game.options
    means = WeightedMeans(np.array(sample_weights(scores))[moves.shoe])
    solo = bet_value(options.stakes, moves.p, 0.0)
    tables: dict[str, list[Score]] = {}
    for score in scores:
        tables.setdefault(score.stratum, []).append(score)
    return {
        "key": "exact" if options.exact else "estimate",
        CARDS: {
            "ev_loss": part_loss(scores, CARDS, game.large_mistake).model_dump(),
            "bet_slope": means.slope(solo, moves.bet),
            "bet_rate_when_negative": means.of(moves.bet, solo < -options.stakes.tie_tolerance),
            **means.belief(moves.stated_p, moves.p),
        },
        ROOM: {
            "ev_loss": part_loss(scores, ROOM, game.large_mistake).model_dump(),
            "excess_bet_rate": means.of(moves.bet - moves.equilibrium_rate),
            **means.belief(moves.stated_bettors, moves.expected_bettors),
            "belief_error_against_actual": means.of(
                np.abs(moves.stated_bettors - moves.other_bettors)
            ),
        },
        "tables": {name: _table_row(shoes, game) for name, shoes in tables.items()},
        "by_p": _by_p(moves, solo, means),
        "by_other_bettors": _by_other_bettors(moves, means),
    }


def _table_row(scores: Sequence[Score], game: Game[CountOptions]) -> dict[str, Any]:
    found = estimate_scores(scores, game.large_mistake)
    realized, ev, lost, best = found.realized, found.ev, found.ev_loss, found.best_ev
    assert realized and ev and lost and best is not None  # noqa: PT018 - this narrows types
    if game.options.exact:  # the best take is known, so only the loss is uncertain
        ev = Estimate(mean=best - lost.mean, low=best - lost.high, high=best - lost.low)
    return {
        "shoes": len(scores),
        "realized": realized.model_dump(),
        "ev": ev.model_dump(),
        "best_ev": best,
        "card_loss": part_loss(scores, CARDS, game.large_mistake).model_dump(),
        "room_loss": part_loss(scores, ROOM, game.large_mistake).model_dump(),
    }


def _by_p(moves: GradedMoves, solo: Floats, means: WeightedMeans) -> list[dict[str, Any]]:
    columns = {
        "p": moves.p,
        "solo_value": solo,
        "bet_rate": moves.bet,
        "equilibrium_rate": moves.equilibrium_rate,
        "excess_bet_rate": moves.bet - moves.equilibrium_rate,
        "p_win": moves.stated_p,
        "other_bettors": moves.expected_bettors,
        "expected_other_bettors": moves.stated_bettors,
    }
    bins = np.digitize(moves.p, np.arange(1, _BINS_OF_P) / _BINS_OF_P)
    return [
        {"low": place / _BINS_OF_P, "high": (place + 1) / _BINS_OF_P}
        | _bin_means(columns, bins == place, means)
        for place in np.unique(bins).tolist()
    ]


def _by_other_bettors(moves: GradedMoves, means: WeightedMeans) -> list[dict[str, Any]]:
    columns = {
        "other_bettors": moves.expected_bettors,
        "expected_other_bettors": moves.stated_bettors,
    }
    bins = np.rint(moves.expected_bettors)
    return [_bin_means(columns, bins == count, means) for count in np.unique(bins)]


def _bin_means(columns: dict[str, Floats], where: Flags, means: WeightedMeans) -> dict[str, Any]:
    return {"moves": int(where.sum())} | {
        name: means.of(values, where) for name, values in columns.items()
    }
