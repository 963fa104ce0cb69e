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

    def read_parts(self) -> None:
        """Show each watch the models that have answered so far, in whichever part."""
        for plan in self._plans:
            if plan.sitting != plan.folder:
                with self.open(plan):
                    pass

    def stop_other_parts(self, stopped: Plan, cause: BaseException | None) -> Iterator[Run]:
        """Those that lose answers because of `cause`."""
        watch = self._watches[stopped.sitting]
        has_failed = isinstance(cause, ProviderError) and not stopped.config.keep_going
        for plan in self._plans:
            unanswered = watch.unanswered(plan.folder) if has_failed else set()
            if plan is not stopped and (spoilt := watch.spoilt(plan.folder) | unanswered):
                with self.open(plan) as opened:
                    opened.take_back(spoilt)
                    yield opened.run
