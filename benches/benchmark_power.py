"""How well the benchmark measures and ranks simulated players whose true score is known.

    python benches/benchmark_power.py [--seeds 1000]

Each part's pool is dealt once at twice its size, and that is the truth. Each seed samples whole
episodes from it, and applies the benchmark's own draw, weights and intervals.
"""

import argparse
from collections import defaultdict
from dataclasses import replace

import numpy as np
from exam_power import covered, row, told_apart
from scipy.optimize import brentq

from showdown._base.statistics import gamma_interval, paired_interval
from showdown._play.questions.draw import draw
from showdown._play.questions.pool import deal_pool
from showdown._runs.benchmark import PARTS, QUESTIONS_A_PART, part_game
from showdown._scoring import benchmark_score, rescaled

SEED = 2**40


class Population:
    """The decisions of one exam that have a wrong answer."""

    def __init__(self, game):
        wanted = self.wanted = game.exam_pool
        dealer = wanted.dealer or game
        if wanted.survey:
            survey = wanted.survey(SEED, 0, 2 * wanted.decisions, None)
            kept = survey.losses.any(axis=1)
            self.losses, self.kinds = survey.losses[kept], survey.kinds[kept]
            self.episodes = survey.samples[kept] // dealer.traits.samples_per_episode
        else:
            pool = deal_pool(dealer, replace(wanted, decisions=2 * wanted.decisions), SEED, 0, None)
            self.losses, self.kinds = pool.losses, pool.kinds
            ids = (pool.candidate(place).id for place in range(len(pool.losses)))
            self.episodes = np.array([int(name.split("/")[1]) for name in ids])
        order = np.argsort(self.episodes, kind="stable")
        self.rows = np.split(order, np.flatnonzero(np.diff(self.episodes[order])) + 1)
        first = dealer.episode(SEED).open_decisions()[0].observation
        self.is_grouped = bool(dealer.situation(first).group)
        self.stakes = self.losses.max(axis=1)
        self.by_random = self.losses.sum(axis=1) / (1 + (self.losses > 0).sum(axis=1))

    def exam(self, random, size):
        """The rows, weights and groups of its first questions."""
        chosen = [self.rows[at] for at in random.integers(len(self.rows), size=len(self.rows) // 2)]
        pool, places = np.concatenate(chosen), np.repeat(range(len(chosen)), [*map(len, chosen)])
        shares, name = np.full(len(pool), 1 / len(pool)), str(random.random())
        picked, weights = draw(
            self.losses[pool], shares, self.kinds[pool], self.wanted.questions, name
        )
        groups = [f"{id(self)}/{at}" * self.is_grouped for at in places[picked[:size]]]
        return pool[picked[:size]], weights[:size], groups


def relative_loss(part, chances):
    return sum((chances(p) * p.stakes).mean() for p in part) / sum(p.by_random.mean() for p in part)


# For one part, a player gives a function from a population to the chance of the worst action.


def scaled_to(loss, chances):
    def player(part):
        size = brentq(lambda x: relative_loss(part, lambda p: chances(p, x)) - loss, 1e-9, 1e3)
        return lambda p: chances(p, size)

    return player


def noisy(loss):
    return scaled_to(loss, lambda p, t: 1 / (1 + np.exp(np.minimum(p.stakes / t, 50))))


def blunderer(loss, where=lambda p: np.ones(len(p.stakes))):
    return scaled_to(loss, lambda p, rate: rate * where(p))


PLAYERS = {
    **{f"noisy {loss:.0%}": noisy(loss) for loss in (0.01, 0.03, 0.06, 0.25)},
    "noisy 3% again": noisy(0.03),
    **{f"blunders {loss:.0%}": blunderer(loss) for loss in (0.01, 0.03, 0.25)},
    "blunders 1% at the largest tenth": blunderer(
        0.01, lambda p: p.stakes >= np.quantile(p.stakes, 0.9)
    ),
    "wrong in whole episodes": lambda part: lambda p: 1.0 * (p.episodes % 50 == 7),
    "as bad as random": lambda part: lambda p: p.by_random / p.stakes,
}
PAIRS = [
    ("noisy 3%", "noisy 6%"),
    ("noisy 1%", "noisy 3%"),
    ("noisy 3%", "noisy 3% again"),
    ("noisy 3%", "blunders 3%"),
    ("noisy 1%", "blunders 1%"),
    ("noisy 1%", "blunders 1% at the largest tenth"),
    ("noisy 25%", "blunders 25%"),
]


def main(seeds):
    games = [part_game(name) for name in PARTS]
    parts = [list(map(Population, game.exam_pool.parts or [game])) for game in games]
    truths, wrong = {}, defaultdict(dict)
    for name, player in PLAYERS.items():
        fitted = [player(part) for part in parts]
        truths[name] = np.mean(list(map(relative_loss, parts, fitted)))
        wrong[name] = {p: own(p) for part, own in zip(parts, fitted, strict=True) for p in part}

    found = defaultdict(list)
    for seed in range(seeds):
        random, stakes, groups, lost = np.random.default_rng(seed), [], [], defaultdict(list)
        for part in parts:
            exams = {p: p.exam(random, QUESTIONS_A_PART // len(part)) for p in part}
            weights = np.concatenate([exams[p][1] for p in part])
            by_random = np.concatenate([p.by_random[exams[p][0]] for p in part])
            own = rescaled(weights, by_random) * np.concatenate(
                [p.stakes[exams[p][0]] for p in part]
            )
            stakes, groups = [*stakes, *own], groups + [g for p in part for g in exams[p][2]]
            for name in PLAYERS:
                chances = np.concatenate([wrong[name][p][exams[p][0]] for p in part])
                lost[name] += list(own * (random.random(len(own)) < chances))
        for name in PLAYERS:
            found[name].append(gamma_interval(lost[name], stakes, groups))
        for a, b in PAIRS:
            found[a, b].append(paired_interval(np.subtract(lost[a], lost[b]), stakes, groups))

    row("Player", "True score", "Interval's width", "Interval holds it")
    for name, truth in truths.items():
        width = np.median([benchmark_score(x.low) - benchmark_score(x.high) for x in found[name]])
        row(name, f"{benchmark_score(truth):.1f}", f"{width:.1f}", covered(found[name], truth))
    for a, b in PAIRS:
        row(f"{a} against {b}", told_apart(found[a, b]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    main(**vars(parser.parse_args()))
