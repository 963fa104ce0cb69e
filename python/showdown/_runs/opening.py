"""A run that is being played: its folder is locked, and its log takes more records."""

import logging
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, closing, contextmanager

from showdown._base.errors import InputError, ProviderError, ShowdownError
from showdown._base.files import QUESTIONS_NAME
from showdown._base.text import counted
from showdown._play import Driver, Request, RequestId
from showdown._runs.experiment import raised_limits, resumed_header
from showdown._runs.folder import Header, has_replies, locked, own_header, write_header
from showdown._runs.log import LogFailed, LogWriter, read_log
from showdown._runs.plan import Plan
from showdown._runs.questions import write_questions
from showdown._runs.run import Run
from showdown._runs.watch import CLOSING_STREAK, BrokenSetUp, SetUpWatch
from showdown._scoring import Summary
from showdown.games import Record, Reply

log = logging.getLogger("showdown")


class RunStopped(ShowdownError):
    """A run ended early. What was answered is on disk, and the same call resumes it."""

    def __init__(self, message: str, summary: Summary) -> None:
        super().__init__(message, summary)  # pickle rebuilds an exception from its args
        self.summary = summary

    def __str__(self) -> str:
        return str(self.args[0])


class OpenRun:
    """The live runner and offline batches both hand their replies to this."""

    def __init__(self, plan: Plan, run: Run, writer: LogWriter, watch: SetUpWatch) -> None:
        self.plan = plan
        self.run = run
        self.log = writer
        self.watch = watch
        tallies = run.scoreboard.tallies
        watch.served |= {seat: [*own.models][-1] for seat, own in tallies.items() if own.models}

    def take(self, request: Request, reply: Reply, number: int) -> Record:
        """Grade and log a model's reply. `number` is the watch's. Raises `BrokenSetUp`."""
        try:
            self.watch.check_model(request.decision.player, reply)
        except BrokenSetUp:
            self.discard(request, reply)
            raise
        record = self.run.driver.submit(request.id, reply)
        self.log.add(record)
        self.log.flush()  # unlike a bot's, this answer cannot be had again for nothing
        self.watch.add(number, self.plan.folder, record)
        return record

    def discard(self, request: Request, reply: Reply) -> None:
        """Count a reply's cost and keep its text, but leave its decision open."""
        self.run.spending.add(request.decision.player, reply.usage)
        self.log.set_aside_reply(request, reply)

    def stopped_by(self, cause: ShowdownError) -> RunStopped:
        """Take out of the score what `cause` has spoilt."""
        spoilt: set[RequestId] = self.watch.spoilt(self.plan.folder)
        if isinstance(cause, ProviderError) and not self.plan.config.keep_going:
            spoilt |= self.run.closing_timeouts
        if isinstance(cause, LogFailed):  # the driver may be ahead of the log
            self._reload()
        elif spoilt:
            self.take_back(spoilt)
        return RunStopped(str(cause), self.run.summary())

    def take_back(self, requests: Container[RequestId]) -> None:
        self.ask_again(lambda record: (record.episode, record.id) in requests)

    def ask_again(self, is_spoilt: Callable[[Record], bool]) -> int:
        """Set aside these records, and all that followed from them. Returns how many that is."""
        header = self.run.header
        driver = Driver(self.plan.game, header.config.seed, range(header.config.episodes))
        lines = set()
        for line, record in read_log(self.plan.folder, header.has_checksums):
            if is_spoilt(record) or not driver.is_open(record):
                lines.add(line)
            else:
                driver.replay(record)
        if lines:
            self.log.set_aside_lines(lines)
            self._reload()
        return len(lines)

    def _reload(self) -> None:
        self.run = _replayed(self.plan, self.run.header)


@contextmanager
def open_run(
    plan: Plan, *, offline: bool = False, watch: SetUpWatch | None = None
) -> Iterator[OpenRun]:
    """Start or resume. Nothing in the folder changes until its log is found to be this run's."""
    folder = plan.folder
    with ExitStack() as stack:
        try:
            own_header(folder, plan.header)  # before the lock, which is a file too
            stack.enter_context(locked(folder))
            stored = own_header(folder, plan.header)
            resumed = stored if has_replies(folder) else None
            header = resumed_header(plan.header, resumed, folder) if resumed else plan.header
            header = header.model_copy(update={"offline": offline or header.offline})
            run = _replayed(plan, header)
            if resumed:
                _check_token_limits(run, resumed)
                _check_key(run)
            elif stored and stored.has_questions:  # of a run that got no reply
                (folder / QUESTIONS_NAME).unlink(missing_ok=True)
            write_header(folder, resumed or header)  # first, since it marks the other files as ours
            write_questions(folder, plan.game)
            writer = stack.enter_context(closing(LogWriter(folder, plan.game.traits.key_version)))
            opened = OpenRun(plan, run, writer, watch or SetUpWatch(plan.config, plan.seats))
            if resumed:
                _reopen_spoilt_decisions(opened, resumed)
                write_header(folder, header)
        except OSError as error:
            raise InputError(f"cannot write a run to {folder}: {error.strerror}") from None
        yield opened


def announce_resume(opened: OpenRun) -> None:
    """So that nobody takes an earlier score for a new one."""
    run, wanted = opened.run, opened.plan.config.episodes
    began = f"{run.folder}, begun on {run.header.created[:10]}"
    answered = counted(sum(each.decisions for each in run.scoreboard.tallies.values()), "answer")
    if run.driver.complete:
        level = logging.WARNING if opened.plan.seating.remote else logging.INFO
        log.log(
            level, "%s, is finished, so nothing is asked. To run anew, give another --out", began
        )
    elif has_replies(run.folder):
        log.info("resuming %s, which has %s", began, answered)
    if (stored := run.header.config.episodes) > wanted:
        log.warning(
            "%s has %d episodes; this summary is of the first %d", run.folder, stored, wanted
        )


def _replayed(plan: Plan, header: Header) -> Run:
    return Run(plan.game, plan.folder, header, plan.config.episodes, plan.seating.bots)


def _check_key(run: Run) -> None:
    if run.is_outdated and not run.driver.complete:
        raise InputError(
            f"{run.folder} was dealt by an earlier release's solver, so it cannot be extended. "
            "Every reply in it is kept, and `showdown report` scores them. To go on, give "
            "another --out"
        )


def _check_token_limits(run: Run, stored: Header) -> None:
    """A limit may be set where there was none, but only one that the answers so far have kept."""
    before, now = (h.config.by_seat(run.game.traits.other_players) for h in (stored, run.header))
    for seat, tally in run.scoreboard.tallies.items():
        limit = now[seat].token_limit
        if limit and not before[seat].token_limit and tally.most_output_tokens > limit:
            raise InputError(
                f"{run.folder} holds a reply of {tally.most_output_tokens:,} tokens, which a limit "
                f"of {limit:,} would have cut off. Give a higher one, or another --out"
            )


def _reopen_spoilt_decisions(opened: OpenRun, stored: Header) -> None:
    """Those that a lower limit cut short, and the faults amid which a run was interrupted."""
    plan, run = opened.plan, opened.run
    raised = raised_limits(stored.config.by_seat(plan.game.traits.other_players), plan.seats)
    raised = {(seat, kind) for seat, kind in raised if run.scoreboard.tallies[seat].fallbacks[kind]}
    planned = (
        min(stored.config.episodes, plan.config.episodes) * plan.game.traits.samples_per_episode
    )
    interrupted = run.driver.finished_samples < planned and not plan.config.keep_going
    # A batch is never interrupted: each file of results is watched to its end.
    is_streak = len(run.closing_faults) >= CLOSING_STREAK and not run.header.offline
    last = (run.closing_faults if is_streak else run.closing_timeouts) if interrupted else set()
    if (raised or last) and not run.is_outdated:
        count = opened.ask_again(
            lambda r: (r.player, r.fallback) in raised or (r.episode, r.id) in last
        )
        log.info("asking %s again, which the set-up had spoilt", counted(count, "decision"))
