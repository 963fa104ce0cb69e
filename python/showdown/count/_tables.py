"""The Count's grid and a summary's `details`, as tables for the terminal and the report."""

from collections.abc import Mapping
from typing import Any

from showdown._base.statistics import Estimate, interval_text
from showdown.count._options import CountOptions
from showdown.games import Table

_SKILL_COLUMNS = ("", "reading the cards", "reading the room")


def grid_table(grid: Mapping[str, Mapping[str, float]], options: CountOptions) -> Table:
    tables = list(next(iter(grid.values())))
    return Table(
        "Mean take per shoe, in chips",
        ["you \\ table", *tables],
        [[rule, *takes.values()] for rule, takes in grid.items()],
        digits=2,
        coloured=True,
        caption=(
            f"{options.seats} seats, {options.winners} winners, {options.losers} losers, "
            f"pot {options.pot:.15g}, loss {options.loss:.15g}."
        ),
    )


def question_tables(details: Mapping[str, Any]) -> list[Table]:
    """Single questions do not show how often a player bets in play."""
    return [Table("Beliefs", _SKILL_COLUMNS, _belief_rows(details)), _loss_by_table(details)]


def shoe_tables(details: Mapping[str, Any]) -> list[Table]:
    label = " (ev and losses are estimates)" if details["key"] == "estimate" else ""
    return [_cards_and_room(details, label), *_by_table(details, label), _by_p(details)]


def _belief_rows(details: Mapping[str, Any]) -> list[list[str]]:
    cards, room = details["cards"], details["room"]
    return [
        ["belief", "p_win", "expected_other_bettors"],
        ["  mean error", *(_figure(part["belief_error"], ".3f") for part in (cards, room))],
        ["  bias", *(_figure(part["belief_bias"], "+z.3f") for part in (cards, room))],
        ["  replies with one", *(f"{part['beliefs']:,}" for part in (cards, room))],
    ]


def _loss_by_table(details: Mapping[str, Any]) -> Table:
    return Table(
        "Loss by table",
        ["table", "questions", "card loss", "room loss"],
        [[name, *row.values()] for name, row in details["loss_by_table"].items()],
        caption="Together these add up to ev_loss.",
    )


def _cards_and_room(details: Mapping[str, Any], label: str) -> Table:
    cards, room = details["cards"], details["room"]
    rows = [
        *_belief_rows(details),
        [
            "bet rate",
            f"{_figure(cards['bet_slope'], '+z.3f')} a chip of solo value",
            f"{_figure(room['excess_bet_rate'], '+z.1%')} on equilibrium",
        ],
        ["", f"{_figure(cards['bet_rate_when_negative'], '.1%')} where that is negative", ""],
    ]
    return Table(f"Cards and room{label}", _SKILL_COLUMNS, rows)


def _by_table(details: Mapping[str, Any], label: str) -> list[Table]:
    """Two tables, so that each fits 80 columns."""
    rows = details["tables"].items()
    takes = [
        [name, row["shoes"], _interval(row["realized"], "+z.1f"), _interval(row["ev"], "+z.1f")]
        for name, row in rows
    ]
    losses = [
        [name, row["best_ev"], *(_interval(row[key], "z.2f") for key in ("card_loss", "room_loss"))]
        for name, row in rows
    ]
    return [
        Table(f"Take a shoe, by table{label}", ["table", "shoes", "realized", "ev"], takes),
        Table(
            f"EV lost a shoe, by table{label}",
            ["table", "best take", "card loss", "room loss"],
            losses,
            digits=2,
        ),
    ]


def _by_p(details: Mapping[str, Any]) -> Table:
    shown = {
        "moves": "moves",
        "solo value": "solo_value",
        "bet rate": "bet_rate",
        "equilibrium": "equilibrium_rate",
        "excess": "excess_bet_rate",
        "p_win said": "p_win",
    }
    rows = [
        [f"{point['low']:.1f} to {point['high']:.1f}", *(point[key] for key in shown.values())]
        for point in details["by_p"]
    ]
    return Table("By the share of winners left", ["p", *shown], rows, digits=2)


def _figure(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def _interval(figure: Mapping[str, float], spec: str) -> str:
    return interval_text(Estimate(**figure), spec)
