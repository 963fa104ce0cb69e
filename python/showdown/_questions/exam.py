"""A game's exam: an endless list of weighted questions that depends only on the seed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from showdown._driver import Driver
from showdown._errors import InputError
from showdown._limits import MAX_SEED, MAX_SPOTS, check_range
from showdown._questions.draw import draw
from showdown._questions.question import Question, row_id
from showdown._questions.question_set import QuestionSet
from showdown._questions.revisit import best_player
from showdown.games import AnswerKey, Decision, Game, Progress

DEFAULT_QUESTIONS = 600
# A game is refused if, of this many pools' worth of decisions, too few have anything at stake.
_MAX_POOLS_SEARCHED = 10


class _Candidate(NamedTuple):
    id: str
    decision: Decision
    key: AnswerKey
    stratum: str
    seats: int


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
    seed = check_range("seed", seed, 0, MAX_SEED)
    size = check_range("the number of questions", size, 1, MAX_SPOTS)
    if game.fixed_spots:
        raise InputError("an exam chooses its own questions, so it cannot be given spots")
    if game.other_players:
        raise InputError(
            f"an exam is the same for every model, and these {game.name} options seat "
            f"{', '.join(game.other_players)}: play against bots"
        )
    first = game.episode(seed)
    if any(first.answer_key(each.id) is None for each in first.open_decisions()[:1]):
        raise _no_key(game)
    return islice(_questions(game, seed, size, progress), size)


def _questions(
    game: Game[Any], seed: int, size: int, progress: Progress | None
) -> Iterator[Question]:
    """Each block of questions has a pool of new deals, so a longer exam never runs dry."""
    episodes, block_size = count(), game.exam_pool.questions
    for block in count():
        if progress:
            progress(block * block_size, size)
        pool, samples = _deal_pool(game, seed, episodes)
        losses = np.zeros((len(pool), max(len(each.key.values) for each in pool)))
        for row, each in zip(losses, pool, strict=True):
            best = max(each.key.values.values())
            row[: len(each.key.values)] = [best - value for value in each.key.values.values()]
        shares = [1 / (len(samples) * samples[each.stratum] * each.seats) for each in pool]
        names = [f"{each.decision.stage}/{each.stratum}/{each.key.best_actions}" for each in pool]
        kinds = np.unique(names, return_inverse=True)[1]
        picked, weights = draw(losses, np.array(shares), kinds, block_size, f"exam/{seed}/{block}")
        for place, weight in zip(picked.tolist(), weights.tolist(), strict=True):
            each = pool[place]
            yield Question.cut_out(each.decision, each.key, each.id, weight, game.system_prompt)


def _deal_pool(
    game: Game[Any], seed: int, episodes: Iterator[int]
) -> tuple[list[_Candidate], Counter[str]]:
    """The decisions with a stake that best play meets, and the number of samples by stratum."""
    bot, wanted = best_player(game), game.exam_pool
    pool: list[_Candidate] = []
    samples: Counter[str] = Counter()
    seen = 0
    while seen < wanted.decisions or len(pool) < 2 * wanted.questions:
        if seen > _MAX_POOLS_SEARCHED * wanted.decisions:
            raise InputError(
                f"there is nothing to examine: under these {game.name} options, only "
                f"{len(pool):,} of {seen:,} decisions have a wrong answer"
            )
        index = next(episodes)
        driver, met, seats = Driver(game, seed, range(index, index + 1)), [], defaultdict(set)
        while request := driver.next_request():
            episode, decision = request.episode, request.decision
            if (key := episode.answer_key(decision.id)) is None:
                raise _no_key(game)
            met.append((row_id(request), decision, key))
            seats[decision.sample].add(decision.seat)
            driver.act_as(bot, request)
        outcomes = (episode if met else game.episode(seed, index)).outcomes
        samples.update(outcome.stratum for outcome in outcomes.values())
        seen += len(met) or 1
        pool += [
            _Candidate(name, asked, key, outcomes[asked.sample].stratum, len(seats[asked.sample]))
            for name, asked, key in met
            if key.loss(None) > 0
        ]
    return pool, samples


def _no_key(game: Game[Any]) -> InputError:
    return InputError(f"an exam needs an answer key, and these {game.name} options give none")
