"""Plays several runs under one progress count and one cost cap."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from showdown._base.errors import InputError, ShowdownError
from showdown._base.files import folder_name
from showdown._base.providers import provider_of
from showdown._base.text import counted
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
from showdown._runs.offline import Exchange, FilePath, FilePaths, play_offline
from showdown.games import Progress

log = logging.getLogger("showdown")


class Suite:
    def __init__(self, plans: Sequence[Plan], max_cost: float | None, folder: Path | None) -> None:
        """`max_cost` is for all the runs together, and `folder` holds them all, if one does."""
        self.plans = plans
        self.folder = folder
        self.stop_causes: dict[Path, str] = {}
        """By a run's folder."""
        self._budget = None if max_cost is None else Budget(max_cost)
        self._runs: dict[Path, Run] = {}
        self._is_benchmark = any(plan.header.cell and plan.header.cell.benchmark for plan in plans)
        _check_folders_differ(plans)
        for plan in plans:
            if max_cost and plan.seating.remote and plan.config.input_price is None:
                raise InputError(f"max_cost needs input_price and output_price for {plan.label}")

    def find_players(self) -> None:
        """Refuse a mistyped name. A missing key stops only the runs that need it."""
        for plan in self.plans:
            try:
                plan.players()
            except MissingKey as error:
                self.stop_causes[plan.folder] = str(error)

    def open(self) -> None:
        """Read what each folder holds. One that holds another run is refused before any request."""
        self.find_players()
        for plan in self.plans:
            with open_run(plan) as opened:
                if not self._is_benchmark:
                    announce_resume(opened)
                self._count(opened.run)
        if self._is_benchmark and (kept := sum(run.scoreboard.samples for run in self.runs)):
            log.info("%s holds %s, which are not asked again", self.folder, counted(kept, "answer"))

    def play_offline(self, export: FilePath | None, replies: FilePaths | None) -> Exchange:
        if self._budget:
            raise InputError("--max-cost cannot be kept in a batch: leave it out")
        exchange = play_offline(self.plans, export, replies)
        self._runs = {run.folder: run for run in exchange.runs}
        self.stop_causes = {folder: str(stop) for folder, stop in exchange.stops.items()}
        return exchange

    async def play(self, progress: Progress) -> None:
        """Play what the opened runs lack. A run that fails has its cause kept; the rest go on.

        Servers work side by side. The runs of one server take turns, so that its `concurrency`
        and `requests_per_minute` hold, and no model's requests queue behind another's.
        """

        def report(*_: int) -> None:
            boards = [run.scoreboard for run in self.runs]
            progress(sum(b.samples for b in boards), sum(b.planned_samples for b in boards))

        async def play_in_turn(plans: Sequence[Plan]) -> None:
            failed = set()
            for plan in (plan for plan in plans if plan.label not in failed):
                try:
                    await self._play(plan, report)
                except ShowdownError as error:
                    log.warning("%s stopped, and the other runs go on", plan.folder)
                    self.stop_causes[plan.folder] = str(error)
                    if self._is_benchmark:  # its other parts would cost money and fail too
                        failed.add(plan.label)

        by_server: defaultdict[str | None, list[Plan]] = defaultdict(list)
        for plan in self.plans:
            if not (plan.folder in self.stop_causes or self._runs[plan.folder].scoreboard.complete):
                by_server[_server_of(plan)].append(plan)
        async with asyncio.TaskGroup() as servers:
            for plans in by_server.values():
                servers.create_task(play_in_turn(plans))

    @property
    def runs(self) -> list[Run]:
        """In the order of `plans`, once they are opened."""
        return [self._runs[plan.folder] for plan in self.plans if plan.folder in self._runs]

    async def _play(self, plan: Plan, progress: Progress) -> None:
        with open_run(plan) as opened:
            self._count(opened.run)
            try:
                await play_live(opened, plan.players(), progress, budget=self._budget)
            finally:  # a run that stops may take some answers out of its score
                self._count(opened.run)

    def _count(self, run: Run) -> None:
        self._runs[run.folder] = run
        if self._budget:
            self._budget.count(str(run.folder), run.spending)


def plan_models(
    models: Sequence[str], keywords: Mapping[str, Any], solving: Progress | None = None
) -> Suite:
    """One run for each model. With `out`, their folders are inside that one."""
    plans, out = [], keywords.get("out")
    check_one_server([{"model": model} for model in models], keywords)
    for model in models:
        own = {"model": model, "out": out and out / folder_name(model), "max_cost": None}
        plans.append(plan_from_keywords({**keywords, **own}, solving))
    return Suite(plans, keywords.get("max_cost"), out)


def check_one_server(models: Sequence[Mapping[str, Any]], shared: Mapping[str, Any]) -> None:
    """Refuse settings for several models that would send one server's key to another."""
    names = (own["model"] for own in models if not own.keys() & {"base_url", "api_key_var"})
    providers = {provider_of(n) for n in names if isinstance(n, str) and not n.startswith("bot:")}
    named = [name for name in ("base_url", "api_key_var", "extra_headers") if shared.get(name)]
    named += ["a key in extra_body"] * bool(split_body(shared.get("extra_body"))[1])
    if len(providers) > 1 and named:
        raise InputError(
            f"{named[0]} is for one server, and these models are of several providers: give each "
            "model its own in a suite file"
        )


def _check_folders_differ(plans: Sequence[Plan]) -> None:
    taken: dict[str, Plan] = {}
    for plan in plans:
        # Some systems do not tell letter case apart.
        first = taken.setdefault(str(plan.folder).casefold(), plan)
        if first is not plan:
            raise InputError(
                f"{first.label} and {plan.label} would share the folder {plan.folder}. Name "
                "each model once; in a suite, a `name` tells two entries of one model apart"
            )


def _server_of(plan: Plan) -> str | None:
    if None not in plan.seating.remote:
        return None
    return find_endpoint(plan.config.model, plan.config.base_url).base_url.rstrip("/")
