"""Plays several runs under one progress count and one cost cap."""

from __future__ import annotations

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from showdown._base.errors import InputError, ShowdownError
from showdown._base.providers import provider_of
from showdown._models import MissingKey, find_endpoint, split_body
from showdown._runs import (
    Budget,
    Plan,
    Run,
    announce_resume,
    open_run,
    plan_from_keywords,
    play_live,
)
from showdown._scoring import Scoreboard, SuiteResult, suite_result
from showdown.games import Progress

log = logging.getLogger("showdown")


@dataclass
class SuiteRun:
    """One model under one condition."""

    model: str
    condition: str
    plan: Plan
    stop_cause: str | None = None


class Suite:
    def __init__(self, runs: Sequence[SuiteRun], max_cost: float | None) -> None:
        """`max_cost` is for all the runs together."""
        self.runs = runs
        self._budget = None if max_cost is None else Budget(max_cost)
        self._scoreboards: dict[Path, Scoreboard] = {}
        _check_folders_differ(runs)
        for run in runs:
            if max_cost and run.plan.seating.remote and run.plan.config.input_price is None:
                raise InputError(f"max_cost needs input_price and output_price for {run.model}")
            try:
                run.plan.players()  # finds a mistyped name
            except MissingKey as error:
                run.stop_cause = str(error)

    def open(self) -> None:
        """Read what each folder holds. One that holds another run is refused before any request."""
        for run in self.runs:
            with open_run(run.plan) as opened:
                announce_resume(opened)
                self._count(opened.run)

    async def play(self, progress: Progress) -> None:
        """Play what the opened runs lack. A run that fails gets a `stop_cause`; the rest go on.

        Servers work side by side. The runs of one server take turns, so that its `concurrency`
        and `requests_per_minute` hold, and no model's requests queue behind another's.
        """

        def report(*_: int) -> None:
            boards = self._scoreboards.values()
            progress(sum(b.samples for b in boards), sum(b.planned_samples for b in boards))

        async def play_in_turn(runs: Sequence[SuiteRun]) -> None:
            for run in runs:
                try:
                    with open_run(run.plan) as opened:
                        self._count(opened.run)
                        try:
                            await play_live(opened, run.plan.players(), report, budget=self._budget)
                        finally:  # a run that stops may take some answers out of its score
                            self._count(opened.run)
                except ShowdownError as error:
                    run.stop_cause = str(error)
                    log.warning("%s stopped, and the other runs go on", run.plan.folder)

        by_server: defaultdict[str | None, list[SuiteRun]] = defaultdict(list)
        for run in self.runs:
            if not (run.stop_cause or self._scoreboards[run.plan.folder].complete):
                by_server[_server_of(run.plan)].append(run)
        async with asyncio.TaskGroup() as servers:
            for runs in by_server.values():
                servers.create_task(play_in_turn(runs))

    @property
    def scoreboards(self) -> list[Scoreboard]:
        """In the order of `runs`, once they are opened."""
        return [self._scoreboards[run.plan.folder] for run in self.runs]

    def result(self) -> SuiteResult:
        cells = [(run.model, run.condition) for run in self.runs]
        return suite_result(dict(zip(cells, self.scoreboards, strict=True)))

    def _count(self, run: Run) -> None:
        self._scoreboards[run.folder] = run.scoreboard
        if self._budget:
            self._budget.count(str(run.folder), run.spending)


def plan_models(
    models: Sequence[str], keywords: Mapping[str, Any], solving: Progress | None = None
) -> Suite:
    """One run for each model. With `out`, their folders are inside that one."""
    runs, out = [], keywords.get("out")
    check_one_server(models, keywords)
    for model in models:
        own = {"model": model, "out": out and out / folder_name(model), "max_cost": None}
        runs.append(SuiteRun(model, "", plan_from_keywords({**keywords, **own}, solving)))
    return Suite(runs, keywords.get("max_cost"))


def check_one_server(models: Sequence[str], shared: Mapping[str, Any]) -> None:
    """Refuse settings for several models that would send one server's key to another."""
    providers = {provider_of(model) for model in models if not model.startswith("bot:")}
    named = [name for name in ("base_url", "api_key_var", "extra_headers") if shared.get(name)]
    named += ["a key in extra_body"] * bool(split_body(shared.get("extra_body"))[1])
    if len(providers) > 1 and named:
        raise InputError(
            f"{named[0]} is for one server, and these models are of several providers: give each "
            "model its own in a suite file"
        )


def folder_name(name: str) -> str:
    """A model's or a condition's name, as one step of a path on any system."""
    return re.sub(r"[^\w.]+", "-", name).strip(".-")[:80] or "unnamed"


def _check_folders_differ(runs: Sequence[SuiteRun]) -> None:
    taken: dict[str, SuiteRun] = {}
    for run in runs:
        # Some systems do not tell letter case apart.
        first = taken.setdefault(str(run.plan.folder).casefold(), run)
        if first is not run:
            raise InputError(
                f"{first.model} and {run.model} would share the folder {run.plan.folder}. Name "
                "each model once; in a suite, a `name` tells two entries of one model apart"
            )


def _server_of(plan: Plan) -> str | None:
    if None not in plan.seating.remote:
        return None
    return find_endpoint(plan.config.model, plan.config.base_url).base_url.rstrip("/")
