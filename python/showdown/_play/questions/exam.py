"""A game's exam: an endless list of weighted questions that depends only on the seed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, cycle, islice
from typing import Any

from showdown._base.errors import InputError
from showdown._base.limits import MAX_SEED, MAX_SPOTS, check_range
from showdown._play.questions.draw import draw
from showdown._play.questions.pool import Candidate, deal_pool, key_of
from showdown._play.questions.question_set import QuestionSet
from showdown.games import Decision, ExamPool, Game, Progress, Question, Turn

DEFAULT_QUESTIONS = 600


def make_exam(
    game: Game[Any], seed: int, questions: int | None = None, progress: Progress | None = None
) -> QuestionSet:
    """The first questions of the exam."""
    size = DEFAULT_QUESTIONS if questions is None else questions
    return QuestionSet(game, list(exam_questions(game, seed, size, progress)))


def exam_questions(
    game: Game[Any], seed: int, size: int, progress: Progress | None = None
) -> Iterator[Question]:
    """The same one by one. Bad arguments are refused at once."""
    chosen, rules = _chosen(game, seed, size, progress), _added_rules(game)
    return (
        replace(Question.cut_out(decision, key(), name, weight, game.system_prompt), rules=rules)
        for (name, decision, key), weight in chosen
    )


def exam_decisions(game: Game[Any], seed: int, size: int) -> Iterator[tuple[str, Decision]]:
    """The same questions' ids and decisions, without the wait for their keys."""
    return ((each.id, each.decision) for each, _ in _chosen(game, seed, size, None))


def row_source(game: Game[Any]) -> Game[Any]:
    """What deals a dataset's rows: the exam's source if it keys them otherwise, or else `game`."""
    with suppress(InputError):  # these options have no exam
        if _added_rules(game):
            return _dealer(game)
    return game


def _dealer(game: Game[Any]) -> Game[Any]:
    return game.exam_pool.dealer or game


def _added_rules(game: Game[Any]) -> dict[str, Any]:
    own = game.rules()
    return {name: rule for name, rule in _dealer(game).rules().items() if name not in own}


def _chosen(
    game: Game[Any], seed: int, size: int, progress: Progress | None
) -> Iterator[tuple[Candidate, float]]:
    seed = check_range("seed", seed, 0, MAX_SEED)
    size = check_range("the number of questions", size, 1, MAX_SPOTS)
    if game.traits.fixed_spots:
        raise InputError("an exam chooses its own questions, so it cannot be given spots")
    if game.traits.other_players:
        raise InputError(
            f"an exam is the same for every model, and these {game.name} options seat "
            f"{', '.join(game.traits.other_players)}: play against bots"
        )
    parts = game.exam_pool.parts or [game]
    first = game.episode(seed)
    for decision in first.open_decisions()[:1]:
        key_of(game, Turn(seed, first, decision))
    exams = [_blocks(_dealer(part), part.exam_pool, seed, progress) for part in parts]
    return (next(exam) for exam in islice(cycle(exams), size))


def _blocks(
    dealer: Game[Any], wanted: ExamPool, seed: int, progress: Progress | None
) -> Iterator[tuple[Candidate, float]]:
    """Each block of questions has a pool of new deals, so a longer exam never runs dry."""
    dealt, usual = 0, (wanted.decisions, wanted.questions)
    for block in count():
        decisions, block_size = usual if block else wanted.first_block or usual
        sized = replace(wanted, decisions=decisions, questions=block_size)
        pool = deal_pool(dealer, sized, seed, dealt, progress)
        dealt += pool.episodes
        rows, weights = draw(
            pool.losses, pool.shares, pool.kinds, block_size, f"exam/{seed}/{block}"
        )
        yield from zip(map(pool.candidate, rows.tolist()), weights.tolist(), strict=True)
