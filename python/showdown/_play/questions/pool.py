"""The decisions from which one block of an exam is drawn."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from showdown._base.errors import InputError, ShowdownError
from showdown._play import Driver
from showdown._play.questions.draw import Floats
from showdown._play.questions.revisit import best_player
from showdown.games import AnswerKey, Decision, ExamPool, Game, Progress, Survey, Turn

# A game is refused if, of this many pools' worth of decisions, too few have anything at stake.
_MAX_POOLS_SEARCHED = 10


class Candidate(NamedTuple):
    id: str
    decision: Decision
    key: Callable[[], AnswerKey]
    """Not every caller needs it, and it can take far longer than the deal."""


class Pool(NamedTuple):
    """Decisions with something at stake. `draw` describes the arrays."""

    episodes: int
    losses: Floats
    shares: Floats
    kinds: NDArray[np.intp]
    candidate: Callable[[int], Candidate]
    """The decision in a row of the arrays."""


def deal_pool(
    game: Game[Any], wanted: ExamPool, seed: int, first_episode: int, progress: Progress | None
) -> Pool:
    if wanted.survey is None:
        return _played(game, wanted, seed, first_episode, progress)
    survey = wanted.survey(seed, first_episode, wanted.decisions, progress)
    kept = np.flatnonzero(survey.losses.any(axis=1))
    if len(kept) < wanted.questions:
        raise _nothing_at_stake(game, len(kept), len(survey.losses))
    columns: tuple[Any, ...] = survey[1:]
    survey = Survey(survey.episodes, *(column[kept] for column in columns))
    shares = np.full(len(kept), 1 / (survey.episodes * game.traits.samples_per_episode))
    opening = game.episode(seed).open_decisions()
    independent = len({decision.sample for decision in opening}) == game.traits.samples_per_episode
    candidate = partial(_surveyed, game, seed, first_episode, survey, independent)
    return Pool(survey.episodes, survey.losses, shares, survey.kinds, candidate)


def key_of(game: Game[Any], turn: Turn) -> AnswerKey:
    if (key := turn.episode.answer_key(turn.decision.id)) is None:
        raise InputError(f"an exam needs an answer key, and these {game.name} options give none")
    return key


def _best_play(game: Game[Any], seed: int, index: int, samples: range | None) -> Iterator[Turn]:
    driver, bot = Driver(game, seed, range(index, index + 1), samples=samples), best_player(game)
    while request := driver.next_request():
        yield request
        driver.act_as(bot, request)


def _surveyed(
    game: Game[Any], seed: int, first_episode: int, survey: Survey, independent: bool, row: int
) -> Candidate:
    """Play up to a surveyed decision. Samples that are not `independent` wait for those before."""
    index, sample = divmod(int(survey.samples[row]), game.traits.samples_per_episode)
    samples = range(sample if independent else 0, sample + 1)
    turns = _best_play(game, seed, first_episode + index, samples)
    for step, turn in enumerate(turn for turn in turns if turn.decision.sample == sample):
        if step == survey.steps[row]:
            return Candidate(turn.row_id, turn.decision, partial(key_of, game, turn))
    raise ShowdownError(f"{game.name} has a bug: its survey lists a decision that is never met")


def _played(
    game: Game[Any], wanted: ExamPool, seed: int, first_episode: int, progress: Progress | None
) -> Pool:
    """The pool of any game, by playing its episodes one at a time."""
    index, seen = first_episode, 0
    pool: list[tuple[str, Decision, AnswerKey]] = []
    places: list[tuple[str, int]] = []  # each one's stratum, and the seats that share its sample
    samples: Counter[str] = Counter()
    while seen < wanted.decisions or len(pool) < 2 * wanted.questions:
        if seen > _MAX_POOLS_SEARCHED * wanted.decisions:
            raise _nothing_at_stake(game, len(pool), seen)
        met, seats = [], defaultdict(set)
        for turn in _best_play(game, seed, index, None):
            met.append((turn.row_id, turn.decision, key_of(game, turn)))
            seats[turn.decision.sample].add(turn.decision.seat)
        outcomes = (turn.episode if met else game.episode(seed, index)).outcomes
        samples.update(outcome.stratum for outcome in outcomes.values())
        for name, decision, key in met:
            if key.loss(None) > 0:
                pool.append((name, decision, key))
                places.append((outcomes[decision.sample].stratum, len(seats[decision.sample])))
        index, seen = index + 1, seen + max(1, len(met))
        if progress:
            progress(min(seen, wanted.decisions), wanted.decisions)

    losses = np.zeros((len(pool), max(len(key.values) for _, _, key in pool)))
    for row, (_, _, key) in zip(losses, pool, strict=True):
        row[: len(key.values)] = [key.loss(action) for action in key.values]
    shares = [1 / (len(samples) * samples[stratum] * seats) for stratum, seats in places]
    names = [
        f"{decision.stage}/{stratum}/{key.best_actions}"
        for (_, decision, key), (stratum, _) in zip(pool, places, strict=True)
    ]
    kinds = np.unique(names, return_inverse=True)[1]

    def candidate(row: int) -> Candidate:
        name, decision, key = pool[row]
        return Candidate(name, decision, lambda: key)

    return Pool(index - first_episode, losses, np.array(shares), kinds, candidate)


def _nothing_at_stake(game: Game[Any], found: int, seen: int) -> InputError:
    return InputError(
        f"there is nothing to examine: under these {game.name} options, only {found:,} of "
        f"{seen:,} decisions have a wrong answer"
    )
