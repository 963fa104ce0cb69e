"""When two runs are one experiment, so that one may go on from the other."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from showdown import games
from showdown._base.errors import InputError
from showdown._base.text import differences
from showdown._models import ModelSettings
from showdown._runs.config import LIMITS
from showdown._runs.folder import Header

Seats: TypeAlias = Mapping[str | None, ModelSettings]

_PRICES = {"input_price", "output_price", "cached_input_price", "cache_write_price"}


def identity(header: Header, leaving_out: frozenset[str] = frozenset()) -> dict[str, Any]:
    return header.config.experiment(leaving_out) | {"system prompt": header.system_prompt}


def conflicts(stored: Header, wanted: Header) -> list[str]:
    """Why `wanted` cannot go on from `stored`."""
    # Options go through the game, so that one added by a later release takes its default.
    game = games.make(stored.config.game, stored.config.options)
    before = identity(stored, LIMITS) | {"options": game.options.model_dump(mode="json")}
    if changes := list(differences(before, identity(wanted, LIMITS))):
        return changes
    seats = (each.config.by_seat(game.traits.other_players) for each in (stored, wanted))
    return list(_lowered_limits(*seats))


def raised_limits(before: Seats, after: Seats) -> set[tuple[str | None, str]]:
    """Each seat whose limit has changed, with the kind of fallback that the old limit caused."""
    late = {seat for seat in before if before[seat].deadline != after[seat].deadline}
    cut = {seat for seat in before if before[seat].token_limit != after[seat].token_limit}
    return {(seat, "timeout") for seat in late} | {(seat, "truncated") for seat in cut}


def resumed_header(wanted: Header, stored: Header, folder: Path) -> Header:
    """The header with which a stored run continues. Another experiment is refused."""
    if changes := conflicts(stored, wanted):
        raise InputError(
            f"{folder} holds another run: {'; '.join(changes)}. "
            "Use the same settings, or another --out"
        )
    kept: dict[str, Any] = {"episodes": max(stored.config.episodes, wanted.config.episodes)}
    if wanted.config.input_price is None:
        kept |= stored.config.model_dump(include=_PRICES)
    config = wanted.config.model_copy(update=kept)
    cell = wanted.cell or stored.cell
    return stored.model_copy(update={"config": config, "server": wanted.server, "cell": cell})


def _lowered_limits(before: Seats, after: Seats) -> Iterator[str]:
    """With no token limit a server applies its own, which may be lower than any that is given."""
    for seat, old in before.items():
        new = after[seat]
        if (new.deadline or math.inf) < (old.deadline or math.inf):
            yield f"the deadline is shorter ({new.deadline:g} s against {old.deadline or 'none'})"
        if (new.token_limit or math.inf) < (old.token_limit or 0):
            yield f"the token limit is lower ({new.token_limit} against {old.token_limit})"
