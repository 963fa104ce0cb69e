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
    RunStopped,
    announce_resume,
    plan_from_keywords,
    play_live,
)
from showdown._runs.offline import Exchange, FilePath, FilePaths, play_offline
from showdown._runs.sittings import Sittings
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
        caps = {plan.sitting: plan.config.max_cost for plan in plans}
        self._own_budgets = {sitting: Budget(cap) for sitting, cap in caps.items() if cap}
        self._sittings = Sittings(plans)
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
            with self._sittings.open(plan) as opened:
                if not self._is_benchmark:
                    announce_resume(opened)
                self._count(plan, opened.run)
        kept = sum(run.scoreboard.tallies[None].decisions for run in self.runs)
        if self._is_benchmark and kept:
            log.info("%s holds %s, which are not asked again", self.folder, counted(kept, "answer"))
        self._warn_of_longer_runs()

    def play_offline(self, export: FilePath | None, replies: FilePaths | None) -> Exchange:
        if self._budget:
            raise InputError("--max-cost cannot be kept in a batch: leave it out")
        exchange = play_offline(self.plans, export, replies)
        self._runs = {run.folder: run for run in exchange.runs}
        self.stop_causes = {folder: str(stop) for folder, stop in exchange.stops.items()}
        self._warn_of_longer_runs()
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
            for plan in (plan for plan in plans if plan.sitting not in failed):
                try:
                    await self._play(plan, report)
                except ShowdownError as error:
                    log.warning("%s stopped, and the other runs go on", plan.folder)
                    self.stop_causes[plan.folder] = str(error)
                    failed.add(plan.sitting)  # its other parts would cost money and fail too

        by_server: defaultdict[str | None, list[Plan]] = defaultdict(list)
        for plan in self.plans:
            if not (plan.folder in self.stop_causes or self._runs[plan.folder].scoreboard.complete):
                by_server[server_of(plan)].append(plan)
        async with asyncio.TaskGroup() as servers:
            for plans in by_server.values():
                servers.create_task(play_in_turn(plans))

    @property
    def runs(self) -> list[Run]:
        """In the order of `plans`, once they are opened."""
        return [self._runs[plan.folder] for plan in self.plans if plan.folder in self._runs]

    async def _play(self, plan: Plan, progress: Progress) -> None:
        with self._sittings.open(plan) as opened:
            self._count(plan, opened.run)
            try:
                await play_live(opened, plan.players(), progress, shared_budgets=self._caps(plan))
            except RunStopped as stop:
                for run in self._sittings.stop_other_parts(plan, stop.__cause__):
                    self._count(plan, run)
                raise
            finally:  # a run that stops may take some answers out of its score
                self._count(plan, opened.run)

    def _caps(self, plan: Plan) -> list[Budget]:
        return list(filter(None, (self._budget, self._own_budgets.get(plan.sitting))))

    def _count(self, plan: Plan, run: Run) -> None:
        """`run` is the plan's, or another of its sitting."""
        self._runs[run.folder] = run
        for budget in self._caps(plan):
            budget.count(str(run.folder), run.spending)

    def _warn_of_longer_runs(self) -> None:
        a_part_of_each = {plan.sitting: self._runs[plan.folder] for plan in self.plans}
        for sitting, run in a_part_of_each.items():
            held, asked = run.header.config.episodes, run.scoreboard.planned_samples
            if self._is_benchmark and held > asked:
                log.warning(
                    "%s has %d questions a part. This result is of the first %d, but a page, a "
                    "table or a pack has them all",
                    *(sitting, held, asked),
                )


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
    takers = [own for own in models if "base_url" not in own and _is_served(own["model"])]
    keyless = [own for own in takers if "api_key_var" not in own]
    given = {**shared, "a key in extra_body": split_body(shared.get("extra_body"))[1]}
    reached = {
        # Models that each name a key of their own can share a gateway.
        "base_url": takers if keyless else [],
        "api_key_var": keyless,
        "extra_headers": takers,
        "a key in extra_body": takers,
    }
    for name, own_settings in reached.items():
        if given.get(name) and len({provider_of(own["model"]) for own in own_settings}) > 1:
            raise InputError(
                f"{name} is for one server, and these models are of several providers: give each "
                "model its own in a suite file"
            )


def _is_served(model: object) -> bool:
    return isinstance(model, str) and not model.startswith("bot:")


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


def server_of(plan: Plan) -> str | None:
    if None not in plan.seating.remote:
        return None
    return find_endpoint(plan.config.model, plan.config.base_url).base_url.rstrip("/")
