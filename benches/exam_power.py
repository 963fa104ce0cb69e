"""How well an exam of 600 questions measures and ranks players whose true loss is known.

    python benches/exam_power.py [--seeds 1000] [holdem] [count] [poker]

Each game is dealt once, on a large scale, and that population is the truth. For each seed, pools
of the exam's size are sampled from it, and the exam's own draw and intervals are applied to them.
Hold'em's players also play an ordinary run of 300 hands, which is about 600 requests.
"""

import argparse
import time
from dataclasses import dataclass

import numpy as np

from showdown import games, holdem
from showdown._base.statistics import estimate, gamma_interval, paired_interval
from showdown._play import Driver
from showdown._play.questions import make_exam
from showdown._play.questions.draw import draw

QUESTIONS, ORDINARY_HANDS = 600, 300
POPULATION = {"holdem": 1_000_000, "count": 3000, "poker": 18_000}


@dataclass
class Population:
    """Arrays by sample, decision and action. A decision that is not met has no loss."""

    losses: np.ndarray
    met: np.ndarray
    """Whether best play meets the decision."""
    kinds: np.ndarray
    strata: int = 1
    """Samples take turns among this many tables."""
    surveyed: np.ndarray | None = None
    """The rough losses by which the game chooses, if it does not use the true ones."""


def holdem_population():
    """The actions are the largest raise, the smallest, and the check or fold."""
    cards = holdem.deal_batch(2**40, POPULATION["holdem"])
    boards = (None, cards[:, 4:7], cards[:, 4:9])
    values = np.stack([holdem.ev_batch(cards[:, :2], b)[:, [0, -2, -1]] for b in boards], axis=1)
    best = values.argmax(axis=2)
    return Population(
        values.max(axis=2, keepdims=True) - values, reached(best == 2), best + 3 * np.arange(3)
    )


def reached(declines):
    """Whether, or with what chance, each street is played."""
    ones = np.ones_like(declines[:, :1])
    return np.cumprod(np.hstack([ones, declines[:, :2]]), axis=1).astype(declines.dtype)


def dealt_population(name, strata):
    pool, samples = games.make(name).exam_pool, POPULATION[name]
    game = pool.dealer or games.make(name)
    driver, losses, kinds = Driver(game, 2**40, range(samples)), [], []
    while request := driver.next_request():
        key = request.key
        losses.append([key.loss(action) for action in request.decision.legal_actions])
        kinds.append(
            f"{request.decision.stage}/{request.episode.index % strata}/{key.best_actions}"
        )
        driver.act(request, key.best_actions[0])
    kinds = np.unique(kinds, return_inverse=True)[1].reshape(samples, -1)
    population = Population(np.reshape(losses, (*kinds.shape, -1)), kinds >= 0, kinds, strata)
    if pool.survey:
        survey = pool.survey(2**40, 0, samples, None)
        population.surveyed, population.kinds = survey.losses[:, None], survey.kinds[:, None]
    return population


# A player is a function from losses to the chance of each action.


def wrong_with_chance(chance, among):
    """Takes the worst of the actions `among` with a chance that depends on their gap."""

    def player(losses):
        own = losses[..., among]
        wrong = chance(np.ptp(own, axis=-1))
        chances = np.zeros_like(losses)
        for place, action in enumerate(among):
            chances[..., action] += (own.argmax(axis=-1) == place) * wrong
            chances[..., action] += (own.argmin(axis=-1) == place) * (1 - wrong)
        return chances

    return player


def noisy(t, among):
    return wrong_with_chance(lambda gap: 1 / (1 + np.exp(np.minimum(gap / t, 50))), among)


def blunderer(rate, among, over=-1.0):
    return wrong_with_chance(lambda gap: rate * (gap > over), among)


def habit(low, high, among):
    """Always wrong at some gaps, as a model at temperature 0 repeats its mistakes."""
    return wrong_with_chance(lambda gap: 1.0 * (low < gap) * (gap < high), among)


def at_random(losses):
    return np.full_like(losses, 1 / losses.shape[-1])


def holdem_players():
    among = [0, 2]
    players = {
        "perfect": blunderer(0, among),
        **{f"noisy {t}": noisy(t, among) for t in (0.05, 0.1, 0.2)},
        **{f"blunders {p:.2%}": blunderer(p, among) for p in (0.0037, 0.0148, 0.034)},
        "blunders 0.82% over 1 ante": blunderer(0.0082, among, over=1),
        "always wrong at 0.05 to 0.1": habit(0.05, 0.1, among),
        "always wrong": blunderer(1, among),
    }
    pairs = [
        ("noisy 0.05", "noisy 0.1"),
        ("noisy 0.1", "noisy 0.2"),
        ("noisy 0.05", "blunders 3.40%"),
        ("perfect", "noisy 0.05"),
        ("noisy 0.05", "blunders 0.37%"),
        ("noisy 0.1", "blunders 1.48%"),
        ("noisy 0.05", "blunders 0.82% over 1 ante"),
    ]
    return players, pairs


def players_at_scale(population):
    stakes = population.losses.max(axis=2)
    among, large = list(range(population.losses.shape[2])), np.quantile(stakes, 0.9)
    return {
        "perfect": blunderer(0, among),
        **{f"noisy {t} of the mean stake": noisy(t * stakes.mean(), among) for t in (0.1, 0.3)},
        **{f"blunders {p:.1%}": blunderer(p, among) for p in (0.003, 0.01, 0.05)},
        "blunders 2% at the largest tenth": blunderer(0.02, among, over=large),
        "always wrong at the largest tenth": blunderer(1, among, over=large),
        "always wrong at small stakes": habit(0, stakes.mean() / 4, among),
        "random": at_random,
        "always wrong": blunderer(1, among),
    }


def sampled_blocks(name, population, seeds):
    """The losses and weights of each block of questions. There are enough for an exam a seed."""
    pool, strata, blocks = games.make(name).exam_pool, population.strata, []
    samples = round(pool.decisions * len(population.met) / population.met.sum())
    surveyed = population.losses if population.surveyed is None else population.surveyed
    at_stake = population.met & surveyed.any(axis=2)
    for block in range(seeds * QUESTIONS // pool.questions):
        rounds = np.random.default_rng([1, block]).integers(len(at_stake) // strata, size=samples)
        rows = np.sort(rounds * strata + np.arange(samples) % strata)
        places, steps = np.nonzero(at_stake[rows])
        losses, kinds = (x[rows[places], steps] for x in (surveyed, population.kinds))
        shares = np.full(len(losses), 1 / samples)
        picked, weights = draw(losses, shares, kinds, pool.questions, str(block))
        blocks.append((population.losses[rows[places[picked]], steps[picked]], weights))
    return tuple(map(np.concatenate, zip(*blocks, strict=True)))


def play(player, losses, random):
    """The action taken in each decision, and its loss."""
    ends = np.cumsum(player(losses), axis=-1)[..., :-1]
    actions = (ends <= random.random((*losses.shape[:-1], 1))).sum(axis=-1)
    return actions, np.take_along_axis(losses, actions[..., None], axis=-1)[..., 0]


def exams(questions, players, pairs, size=QUESTIONS):
    """Each player's and each pair's intervals, one for each seed.

    An exam of over 600 questions shares its later blocks with the next seeds' exams.
    """
    found = {each: [] for each in (*players, *pairs)}
    for seed in range(len(questions[0]) // QUESTIONS):
        random, asked = np.random.default_rng(seed), seed * QUESTIONS + np.arange(size)
        losses, weights = (x.take(asked, axis=0, mode="wrap") for x in questions)
        largest = (weights * losses.max(axis=1)).max()
        lost = {each: weights * play(players[each], losses, random)[1] for each in players}
        for each in players:
            found[each].append(gamma_interval(lost[each], largest))
        for a, b in pairs:
            found[a, b].append(paired_interval(lost[a] - lost[b], largest))
    return found


def ordinary_runs(population, players, pairs, seeds):
    large, found = games.make("holdem").large_mistake, {each: [] for each in (*players, *pairs)}
    for seed in range(seeds):
        random, lost = np.random.default_rng(seed), {}
        losses = population.losses[random.integers(len(population.met), size=ORDINARY_HANDS)]
        for each, player in players.items():
            actions, by_street = play(player, losses, random)
            lost[each] = (by_street * reached(actions == 2)).sum(axis=1)
            found[each].append(estimate([lost[each]], large, floor=0.0))
        for a, b in pairs:
            found[a, b].append(estimate([lost[a] - lost[b]], large))
    return found


def width(intervals):
    return f"{np.median([each.high - each.low for each in intervals]):.4f}"


def covered(intervals, truth):
    return f"{np.mean([each.low <= truth <= each.high for each in intervals]):.1%}"


def told_apart(intervals):
    return f"{np.mean([each.excludes_zero for each in intervals]):.1%}"


def row(*cells):
    print("|", " | ".join(cells), "|")


def true_loss(player, population, met):
    return float(((player(population.losses) * population.losses).sum(axis=2) * met).sum(1).mean())


def report_holdem(seeds):
    population, (players, pairs) = holdem_population(), holdem_players()
    questions = sampled_blocks("holdem", population, seeds)
    exam = exams(questions, players, pairs)
    ordinary, on_path = ordinary_runs(population, players, pairs, seeds), {}
    row("Player", "Path loss", "Long-run loss", "Width", "Ordinary", "Holds path", "Holds long-run")
    for name, player in players.items():
        on_path[name] = true_loss(player, population, population.met)
        long_run = true_loss(player, population, reached(player(population.losses)[..., 2]))
        truths = (on_path[name], long_run)
        widths = (width(exam[name]), width(ordinary[name]))
        row(name, *(f"{x:.4f}" for x in truths), *widths, *(covered(exam[name], x) for x in truths))
    row("Pair", "Told apart", "Ordinary", "Holds the gap")
    for a, b in pairs:
        held = covered(exam[a, b], on_path[a] - on_path[b])
        row(f"{a} against {b}", told_apart(exam[a, b]), told_apart(ordinary[a, b]), held)

    sizes, chosen = (150, 300, 1200, 2400), pairs[:4]
    few = {name: players[name] for pair in chosen for name in pair}
    by_size = [exams(questions, few, chosen, size) for size in sizes]
    row("Told apart, by questions", *map(str, sizes))
    for a, b in chosen:
        row(f"{a} against {b}", *(told_apart(found[a, b]) for found in by_size))


def report_coverage(name, seeds):
    population = dealt_population(name, strata=6 if name == "count" else 1)
    players = players_at_scale(population)
    questions = sampled_blocks(name, population, seeds)
    exam, short = (exams(questions, players, [], size) for size in (QUESTIONS, 50))
    row(name, "Path loss", "Width", "Holds it", "Holds it at 50 questions")
    for each, player in players.items():
        truth = true_loss(player, population, population.met)
        held = (covered(found[each], truth) for found in (exam, short))
        row(each, f"{truth:.4f}", width(exam[each]), *held)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(POPULATION))
    parser.add_argument("--seeds", type=int, default=1000)
    arguments = parser.parse_args()
    for game in arguments.games:
        started = time.process_time()
        make_exam(games.make(game), seed=0)
        print(f"Choosing the {game} exam took {time.process_time() - started:.1f} s of CPU time.")
        if game == "holdem":
            report_holdem(arguments.seeds)
        else:
            report_coverage(game, arguments.seeds)
