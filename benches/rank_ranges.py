"""How often all of a leaderboard's ranges of ranks hold, for players whose true order is known.

    python benches/rank_ranges.py [--seeds 500]

The players sit Hold'em's exam as in exam_power.py.
"""

import argparse
from itertools import combinations

import numpy as np
from exam_power import (
    blunderer,
    exams,
    holdem_population,
    noisy,
    row,
    sampled_blocks,
    true_loss,
)

from showdown._scoring.comparison import in_margins
from showdown._scoring.ranks import possible_ranks

RAISE_OR_DECLINE = [0, 2]


def equal_players(population):
    """Six that err often and cheaply, and six that blunder rarely, all with the same loss."""
    steady = noisy(0.1, RAISE_OR_DECLINE)
    loss, worst = (
        true_loss(player, population, population.met)
        for player in (steady, blunderer(1, RAISE_OR_DECLINE))
    )
    return [steady, blunderer(loss / worst, RAISE_OR_DECLINE)] * 6


def report(title, players, true_ranks, questions):
    """`true_ranks` gives each player's best and worst, which differ where players are equal."""
    pairs = list(combinations(range(len(players)), 2))
    found = exams(questions, dict(enumerate(players)), pairs)
    (true_best, true_worst), held, widths, wrong_pair = np.transpose(true_ranks), [], [], []
    for gaps in zip(*(found[pair] for pair in pairs), strict=True):
        leads = {}
        for (a, b), gap in zip(pairs, gaps, strict=True):
            leads |= {(a, b): -in_margins(gap), (b, a): in_margins(gap)}
        best, worst = np.transpose(possible_ranks(len(players), leads))
        held.append(all((best <= true_best) & (true_worst <= worst)))
        widths.append(np.mean(worst - best + 1))
        wrong_pair.append(
            any(x > 1 and true_worst[a] >= true_best[b] for (a, b), x in leads.items())
        )
    row(title, f"{np.mean(held):.1%}", f"{np.mean(widths):.1f}", f"{np.mean(wrong_pair):.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=500)
    population = holdem_population()
    questions = sampled_blocks("holdem", population, parser.parse_args().seeds)
    row("Players", "All ranges hold", "Ranks in a range", "Some pair alone is called wrongly")
    report("twelve equal", equal_players(population), [(1, 12)] * 12, questions)
    ladder = [noisy(t, RAISE_OR_DECLINE) for t in (0.03, 0.06, 0.1, 0.15, 0.2, 0.3)]
    report("six unequal", ladder, [(rank, rank) for rank in range(1, 7)], questions)


if __name__ == "__main__":
    main()
