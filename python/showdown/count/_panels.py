"""The Count in the report: how the player read the cards and the room, the grid, and replays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from showdown.count._options import CountOptions
from showdown.count._queries import grid
from showdown.count._shoe import ShoeOutcome, decision_id
from showdown.count._tables import grid_table
from showdown.games import Chart, Panel, Record, Replay, Round, Series, Table

# The replay has a shoe for each table, until they add up to this many moves. It always has one.
_MAX_REPLAYED_MOVES = 2000

_TRUTH_LABELS = {
    "p": "the share of winners left",
    "other_bettors": "the number of other bettors to expect",
}

Points = Sequence[Mapping[str, Any]]


class _ReplayedShoe(NamedTuple):
    loss: float
    outcome: ShoeOutcome
    seat: int
    records: Mapping[str, Record]
    """The records of `seat`, by id. That is the first seat that the model under test holds."""


def shoe_panels(options: CountOptions, details: Mapping[str, Any], replay: Replay) -> list[Panel]:
    others = options.seats - 1
    return [
        *_bet_rate_charts(details["by_p"]),
        _belief_chart(details, "cards", "p", "p_win", most=1),
        _belief_chart(details, "room", "other_bettors", "expected_other_bettors", most=others),
        _cards_against_room(details),
        replay,
        _grid_with_this_run(options, details["tables"]),
    ]


def _grid_with_this_run(options: CountOptions, tables: Mapping[str, Any]) -> Table:
    table = grid_table(grid(options), options)
    own = [tables[rule]["ev"]["mean"] if rule in tables else None for rule in table.columns[1:]]
    played_a_grid_table = any(ev is not None for ev in own)
    return replace(
        table,
        title=f"The grid: {table.title.lower()}",
        rows=[*table.rows, ["this run's ev", *own]] if played_a_grid_table else table.rows,
        caption=f"Each rule's exact take against a table on one rule. {table.caption}",
    )


class Replays:
    """Keeps the costliest shoe at each table."""

    def __init__(self, options: CountOptions) -> None:
        self._options = options
        self._costliest: dict[str, _ReplayedShoe] = {}

    def add(self, outcome: ShoeOutcome, records: Sequence[Record]) -> None:
        seat = min(record.seat for record in records if record.player is None)
        own = {record.id: record for record in records if record.seat == seat}
        loss = sum(record.loss or 0.0 for record in own.values())
        kept = self._costliest.get(outcome.stratum)
        if kept is None or loss > kept.loss:
            self._costliest[outcome.stratum] = _ReplayedShoe(loss, outcome, seat, own)

    def panel(self) -> Replay:
        ranked = sorted(self._costliest.values(), key=lambda shoe: -shoe.loss)
        shown = ranked[: max(1, _MAX_REPLAYED_MOVES // (self._options.cards * self._options.seats))]
        models = shown[0].outcome.seating.models
        which = "costliest" if self._options.exact else "first"
        left_out = f", for {len(shown)} of {len(ranked)} tables" if shown != ranked else ""
        return Replay(
            "A shoe, round by round",
            {self._replay_name(shoe): list(self._rounds(shoe)) for shoe in shown},
            seats=[seat for seat, player in models.items() if player is None],
            caption="W is a winning card and L a losing one. Each block is a seat that bet, as "
            f"tall as what it won or lost. Shown is the {which} shoe at each table{left_out}.",
        )

    def _replay_name(self, shoe: _ReplayedShoe) -> str:
        episode = next(iter(shoe.records.values())).episode
        lost = f", gave up {shoe.loss:.2f}" if self._options.exact else ""
        took = shoe.outcome.realized[None]
        return f"shoe {episode}, table {shoe.outcome.stratum}: took {took:+z.2f}{lost}"

    def _rounds(self, shoe: _ReplayedShoe) -> Iterator[Round]:
        take = 0.0
        for number, played in enumerate(shoe.outcome.rounds, start=1):
            record = shoe.records[decision_id(number, shoe.seat)]
            paid = {seat: played.payoffs[seat] for seat, bet in enumerate(played.bets) if bet}
            take += played.payoffs[shoe.seat]
            sentences = [
                f"Round {number}: {played.before.winners} of {played.before.cards} left win "
                f"(p {played.before.p:.2f}). A {'winner' if played.winner else 'loser'} came.",
                f"Bettors: seat {', '.join(map(str, paid))}, paid {max(paid.values()):+.2f} each."
                if paid
                else "Nobody bet.",
                f"Seat {shoe.seat} {_describe_move(record)}, and stands at {take:+z.2f}.",
                _stated_beliefs(record),
            ]
            yield Round(
                "W" if played.winner else "L",
                " ".join(filter(None, sentences)),
                paid,
                mistake=record.correct is False,
            )


def _describe_move(record: Record) -> str:
    move = "bet" if record.action == "bet" else "passed"
    fallback = f" by fallback ({record.fallback})" if record.fallback else ""
    cost = f", which gave up {record.loss:.2f}" if record.correct is False else ""
    return move + fallback + cost


def _stated_beliefs(record: Record) -> str:
    names = [name for name in ("p_win", "expected_other_bettors") if name in record.fields]
    said = " and ".join(f"{name} {record.fields[name]:.3g}" for name in names)
    return said and f"It said {said}."


def _curve(name: str, points: Points, x: str, y: str) -> Series:
    known = [point for point in points if point[y] is not None]
    return Series(name, [point[x] for point in known], [point[y] for point in known])


def _bet_rate_charts(by_p: Points) -> Iterator[Chart]:
    solo = _curve("bet rate", by_p, "solo_value", "bet_rate")
    # The reference steps from 0 to 1 at zero. Its corners are a hair apart, so each x has one y.
    step_x = [x for x in (min(solo.x), -1e-9) if x < 0] + [x for x in (1e-9, max(solo.x)) if x > 0]
    yield Chart(
        "Bet rate against the solo value",
        "value of a lone bet, in chips",
        "share of rounds bet",
        [solo, Series("best if alone", step_x, [float(x > 0) for x in step_x], "reference")],
        "A player who reads the cards never bets left of zero. Rounds are grouped by tenths of p.",
    )
    equilibrium = _curve("equilibrium rate", by_p, "p", "equilibrium_rate")
    yield Chart(
        "Bet rate against the equilibrium rate",
        "p, the share of winners left",
        "share of rounds bet",
        [_curve("bet rate", by_p, "p", "bet_rate"), replace(equilibrium, style="reference")],
        "Above the dashed line, a table that all played this way would crowd the pot and lose.",
    )


def _belief_chart(
    details: Mapping[str, Any], skill: str, truth: str, field: str, most: int
) -> Chart:
    """What the replies stated as `field` against `truth`, which runs from 0 to `most`."""
    error = details[skill]["belief_error"]
    return Chart(
        f"Belief about the {skill} against the truth",
        _TRUTH_LABELS[truth],
        f"{field}, as stated",
        [
            replace(_curve("mean belief", details[f"by_{truth}"], truth, field), style="points"),
            Series("the truth", [0, most], [0, most], "reference"),
        ],
        f"No reply stated a usable {field}."
        if error is None
        else f"A single belief is off by {error:.3f} on average, over "
        f"{details[skill]['beliefs']:,} replies. Errors can cancel in a mean.",
    )


def _cards_against_room(details: Mapping[str, Any]) -> Chart:
    def point(table: str, row: Mapping[str, Any]) -> Series:
        return Series(table, [row["card_loss"]["mean"]], [row["room_loss"]["mean"]], "points")

    cards, room = (details[skill]["ev_loss"]["mean"] for skill in ("cards", "room"))
    points = [point(table, row) for table, row in details["tables"].items()]
    most = max(max(*series.x, *series.y) for series in points) or 1.0
    estimates = " These are estimates." if details["key"] == "estimate" else ""
    return Chart(
        "Card loss against room loss, by table",
        "card loss, chips a shoe",
        "room loss, chips a shoe",
        [*points, Series("equal losses", [0, most], [0, most], "reference")],
        f"Over all tables it loses {cards:.2f} on the cards and {room:.2f} on the room. A card "
        f"loss is wrong whatever the others do.{estimates}",
    )
