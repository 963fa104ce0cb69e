"""An endless, repeatable stream of rows."""

from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import closing
from functools import cached_property, partial
from itertools import count, islice
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from showdown import games
from showdown._base.errors import InputError
from showdown._base.limits import check_range
from showdown._base.validation import validated
from showdown._play import BEST_BOT, find_bot
from showdown._play.questions import HeldOut, exam_questions, held_out, row_source
from showdown._play.rows import DEFAULT_TEST_FRACTION, Row, write_rows
from showdown.datasets._shards import (
    RowBatch,
    Selection,
    Withheld,
    exam_rows,
    make_batch,
    shard_episodes,
    turns,
)
from showdown.datasets._sifting import ROWS_TO_FIND_GROUPS, GroupOf, Sieve, common_groups, label_of
from showdown.datasets._summary import ExportSummary, ExportTally
from showdown.games import Progress

MAX_ROWS = 10**9
MAX_DECISIONS_WITHOUT_A_ROW = 100_000
MAX_SECONDS_WITHOUT_A_ROW = 30  # for games whose keys are slow to compute
DEFAULT_PREFETCH = 8


class Recipe:
    """Says which rows a dataset holds. The same recipe gives the same rows on any machine.

    Each argument is the flag of `showdown dataset` with the same name.

    >>> [row["best_actions"] for row in Recipe("holdem", stages="river").rows(2)]
    [['fold'], ['fold']]
    """

    def __init__(
        self,
        game: str,
        *,
        seed: int | None = None,
        options: Mapping[str, Any] | None = None,
        system_prompt: str | None = None,
        played_by: str = BEST_BOT,
        stages: str | Iterable[str] = (),
        min_margin: float = 0.0,
        max_margin: float | None = None,
        split: Literal["train", "test"] | None = None,
        test_fraction: float = DEFAULT_TEST_FRACTION,
        supervised: bool = False,
        exam: bool = False,
        unique: bool = False,
        balance: Literal["stage", "action"] | None = None,
    ) -> None:
        given = {name: value for name, value in locals().items() if name in Selection.model_fields}
        self._game = games.make(game, options, system_prompt=system_prompt)
        self._system_prompt = system_prompt
        given["seed"] = self._game.traits.default_seed if seed is None else seed
        given["stages"] = [stages] if isinstance(stages, str) else stages
        self._selection = validated(Selection, given, "dataset")
        if not self._selection.exam:
            find_bot(self._game, self._selection.played_by)
        if self._game.traits.fixed_spots:
            raise InputError("a dataset is dealt from a seed, and these options fix the spots")
        if self._game.traits.other_players:
            raise InputError(
                f"a dataset is made without models, and these {game} options seat "
                f"{', '.join(self._game.traits.other_players)}"
            )

    def shard(self, index: int) -> list[Row]:
        """The rows of one shard. Shards 0, 1, 2 and so on, joined, are what `rows` yields."""
        check_range("the shard's index", index, 0, MAX_ROWS)
        if self._selection.exam:
            raise InputError("an exam is chosen as a whole, so it has no shards: use rows")
        if self._selection.unique or self._selection.balance:
            raise InputError("unique and balanced rows depend on all the rows before: use rows")
        return list(_kept(self._batch(shard_episodes(self._game, index)).rows, Counter()))

    def rows(
        self, n: int, *, executor: Executor | None = None, prefetch: int = DEFAULT_PREFETCH
    ) -> Iterator[Row]:
        """The first `n` rows. An `executor` makes them, with `prefetch` shards asked of it."""
        return self._stream(n, executor, prefetch, None, Counter())

    def write(
        self,
        path: str | PathLike[str],
        n: int,
        *,
        executor: Executor | None = None,
        prefetch: int = DEFAULT_PREFETCH,
        progress: Progress | None = None,
    ) -> ExportSummary:
        """Stream `rows` to a .jsonl or .parquet file, which appears only once it is whole."""
        reply_format = self._game.reply_format
        tally = ExportTally(reply_format.action_field)
        with closing(self._stream(n, executor, prefetch, progress, tally.withheld)) as rows:
            write_rows(Path(path), tally.counting(rows), reply_format.actions)
        return tally.summary(self._held_out.classes_by_stage() if self._held_out else None)

    def __getstate__(self) -> tuple[Any, ...]:
        # A game caches things that need not pickle, so a worker makes its own. Choosing the
        # exams takes seconds, so that is done here, once.
        options = self._game.options.model_dump(mode="json")
        return type(self._game), options, self._system_prompt, self._selection, self._held_out

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        game_type, options, self._system_prompt, self._selection, self._held_out = state
        self._game = game_type(options, self._system_prompt)

    @cached_property
    def _source(self) -> games.Game[Any]:
        return row_source(self._game)

    @cached_property
    def _held_out(self) -> HeldOut | None:
        training = self._selection.split == "train"
        return held_out(self._game, self._selection.seed) if training else None

    def _batch(self, episodes: range) -> RowBatch:
        return make_batch(self._source, self._selection, episodes, self._held_out)

    def _stream(
        self,
        n: int,
        executor: Executor | None,
        prefetch: int,
        progress: Progress | None,
        withheld: Counter[str],
    ) -> Generator[Row]:
        check_range("the number of rows", n, 1, MAX_ROWS)
        check_range("prefetch", prefetch, 1, MAX_ROWS)
        if self._selection.exam:
            questions = exam_questions(self._game, self._selection.seed, n, progress)
            return exam_rows(self._game, self._selection, questions)
        self._check_stages()
        if executor is not None:
            _ = self._held_out  # computed once now, and not by each of the executor's threads
        return _first_rows(self._batches(executor, prefetch), n, progress, self._sieve(), withheld)

    def _sieve(self) -> Sieve | None:
        unique = self._selection.unique
        if self._selection.balance is None:
            return Sieve([""], lambda row: "", unique=True) if unique else None
        by_action = partial(label_of, action_field=self._game.reply_format.action_field)
        group_of: GroupOf = (
            by_action if self._selection.balance == "action" else itemgetter("stage")
        )
        opening_rows = _first_rows(
            self._batches(None, 1), ROWS_TO_FIND_GROUPS, None, None, Counter()
        )
        return Sieve(common_groups(opening_rows, group_of), group_of, unique=unique)

    def _batches(self, executor: Executor | None, prefetch: int) -> Generator[RowBatch]:
        if executor is None:
            yield from (self._batch(range(index, index + 1)) for index in count())
            return
        # Not `executor.map`, which would submit all of an endless stream at once.
        pending: deque[Future[RowBatch]] = deque()
        try:
            for shard in count():
                pending.append(executor.submit(self._batch, shard_episodes(self._game, shard)))
                if len(pending) >= prefetch:
                    yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()

    def _check_stages(self) -> None:
        wanted, seen = set(self._selection.stages), dict[str, None]()
        for turn in turns(self._source, self._selection, shard_episodes(self._game, 0)):
            if wanted <= seen.keys():
                return
            seen[turn.decision.stage] = None
        if missing := wanted - seen.keys():
            raise InputError(
                f"{self._selection.played_by} meets no {min(missing)!r} decision in "
                f"{self._game.name}: choose {', '.join(seen)}"
            )


def _kept(rows: Iterable[Row | Withheld], withheld: Counter[str]) -> Iterator[Row]:
    """Counts withheld rows only as it reaches them, so that a batch's size changes no count."""
    for row in rows:
        if isinstance(row, Withheld):
            withheld[row.stage] += 1
        else:
            yield row


def _first_rows(
    batches: Generator[RowBatch],
    n: int,
    progress: Progress | None,
    sieve: Sieve | None,
    withheld: Counter[str],
) -> Generator[Row]:
    done, passed_over, searched_for = 0, 0, 0.0
    with closing(batches):
        while done < n:
            batch = next(batches)
            kept = _kept(batch.rows, withheld)
            rows = list(islice(sieve.sift(kept) if sieve else kept, n - done))
            passed_over = 0 if rows else passed_over + batch.decisions
            searched_for = 0.0 if rows else searched_for + batch.seconds
            if (
                passed_over > MAX_DECISIONS_WITHOUT_A_ROW
                or searched_for > MAX_SECONDS_WITHOUT_A_ROW
            ):
                fewer = f"ask for at most {done:,} rows, or " if done else ""
                exams = f". {withheld.total():,} rows were left out for giving an exam away"
                raise InputError(
                    f"none of {passed_over:,} decisions in a row passed the filters: {fewer}"
                    f"widen the margins, the stages or the split{exams if withheld else ''}"
                )
            yield from rows
            done += len(rows)
            if progress:
                progress(done, n)
