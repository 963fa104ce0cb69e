"""What 240 questions against a styled opponent can tell about the bots.

    python benches/reads_power.py [--seeds 1000] [--spots 12000]

The bots answer many spots once, and those are the truth. Each seed samples a pool from them, and
applies the exam's own draw and intervals.
"""

import argparse
from collections import defaultdict

import numpy as np
from exam_power import covered, row, told_apart

from showdown import games
from showdown._base.statistics import gamma_interval, paired_interval
from showdown._play.questions.draw import draw

QUESTIONS = 240


def main(seeds, spots):
    game = games.make("endgame", {"opponent": "styled"})
    bots, losses, names, lost = game.bots, [], [], defaultdict(list)
    for index in range(spots):
        episode = game.episode(2**40, index)
        turn = games.Turn(2**40, episode, episode.open_decisions()[0])
        if turn.key.loss(None):
            losses.append([turn.key.loss(action) for action in turn.key.values])
            names.append(f"{turn.decision.stage}/{turn.key.best_actions}")
            for name, bot in bots.items():
                lost[name].append(turn.key.loss(bot(turn)["action"]))
    losses, kinds = np.array(losses), np.unique(names, return_inverse=True)[1]
    lost = {name: np.array(own) for name, own in lost.items()}

    pool, found, shares = game.exam_pool, defaultdict(list), defaultdict(list)
    for seed in range(seeds):
        rows = np.random.default_rng(seed).integers(len(losses), size=pool.decisions)
        even = np.full(len(rows), 1 / len(rows))
        picked, weights = draw(losses[rows], even, kinds[rows], pool.questions, str(seed))
        asked, weights = rows[picked][:QUESTIONS], weights[:QUESTIONS]
        stakes = weights * losses[asked].max(axis=1)
        for name, own in lost.items():
            found[name].append(gamma_interval(weights * own[asked], stakes))
            found[name, "optimal"].append(paired_interval(weights * own[asked], stakes))
        shares["the earlier hands change the answer"].append(np.mean(lost["forgetful"][asked] > 0))
        for action in ("bet", "check", "call", "fold"):
            best = [names[place].endswith(f"('{action}',)") for place in asked]
            shares[f"{action} is best"].append(np.mean(best))

    row("Bot", "True loss", "Interval holds it", "Told from optimal")
    for name, own in lost.items():
        held, told = covered(found[name], own.mean()), told_apart(found[name, "optimal"])
        row(name, f"{own.mean():.2f}", held, told)
    row("Share of questions", "Mean", "Least")
    for name, each in shares.items():
        row(name, f"{np.mean(each):.1%}", f"{min(each):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--spots", type=int, default=12_000)
    main(**vars(parser.parse_args()))
