"""Reads a run folder without changing it. The run may be unfinished, or still going."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from showdown import games
from showdown._errors import InputError
from showdown._runs.folder import Header, read_header
from showdown._runs.ledger import Ledger, SampleListener
from showdown._scoring.summarize import summarize
from showdown._scoring.summary import Summary
from showdown.games import Game


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    header: Header
    ledger: Ledger

    @cached_property
    def summary(self) -> Summary:
        return summarize(self.ledger, self.folder)


def load_run(
    path: str | PathLike[str], listen: Callable[[Game[Any]], SampleListener] | None = None
) -> StoredRun:
    """Replay a folder's log. `listen` makes a listener that is shown each scored sample."""
    folder = Path(path)
    try:
        header = read_header(folder)
        config = header.config
        custom_prompt = None if header.prompt_version else header.system_prompt
        game = games.make(config.game, config.options, system_prompt=custom_prompt)
        ledger = Ledger(game, config, listen(game) if listen else None)
        ledger.replay_log(folder, config.episodes)
    except OSError as error:
        raise InputError(f"cannot read the run in {folder}: {error.strerror}") from None
    return StoredRun(folder, header, ledger)
