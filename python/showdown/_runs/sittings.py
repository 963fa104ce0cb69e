"""The parts of one model's benchmark are runs of their own, but they are watched as one."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager

from showdown._base.errors import ProviderError
from showdown._runs.opening import OpenRun, open_run
from showdown._runs.plan import Plan
from showdown._runs.run import Run
from showdown._runs.watch import SetUpWatch


class Sittings:
    """Opens some plans, so that a streak of faults or a change of model shows across parts."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self._plans = plans
        self._watches = {plan.sitting: SetUpWatch(plan.config, plan.seats) for plan in plans}

    def open(self, plan: Plan, *, offline: bool = False) -> AbstractContextManager[OpenRun]:
        return open_run(plan, offline=offline, watch=self._watches[plan.sitting])

    def stop_other_parts(self, stopped: Plan, cause: BaseException | None) -> Iterator[Run]:
        """Each of them, once what `cause` has spoilt is out of its score."""
        if not isinstance(cause, ProviderError):
            return
        for plan in self._plans:
            if plan.sitting == stopped.sitting and plan is not stopped:
                with self.open(plan) as opened:
                    opened.stopped_by(cause)
                    yield opened.run
