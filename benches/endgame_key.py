"""How far the endgame's keys can be trusted, and what its exam and `whole_range` say of the bots.

    python benches/endgame_key.py [--endgames 100] [--exams 1]

Keys are held against solves to a twentieth of their exploitability. With several exams, each seed's
interval is held against the mean over all seeds.
"""

import argparse
import time
from collections import Counter, defaultdict
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

import showdown
from showdown import endgame, games
from showdown._base.statistics.weighted import gamma_interval
from showdown._play.questions import make_exam
from showdown.endgame._river import River

BOTS = ("equilibrium", "honest", "passive", "aggressive", "random")


def keys(endgames: int) -> None:
    source = games.make("endgame").exam_pool.dealer
    stated, found, dropped, best = [], [], [], Counter()
    for index in range(endgames):
        episode = source.episode(0, index)
        decisions = episode.open_decisions()
        river = River.seen_in(decisions[0].observation)
        longer = endgame.solve(**river.observation(), target=1e-6)
        turns = {river.named(turn.history): turn for turn in longer.turns}
        for decision in decisions:
            key, seen = episode.answer_key(decision.id), decision.observation
            chips = turns[tuple(seen["history"])].values_of(seen["hole_cards"]).values()
            losses = [river.percent(max(chips) - value) for value in chips]
            found.append(max(abs(key.loss(a) - x) for a, x in zip(key.values, losses, strict=True)))
            stated.append(key.standard_error)
            kinds = {action.split("_")[0] for action in key.best_actions}
            best[kinds.pop() if len(kinds) == 1 else "several"] += 1
            episode.act(decision.id, key.best_actions[0])
        dropped.append(episode.outcomes[0].dropped)
    print(f"{len(found):,} spots of {endgames} endgames; {fmean(dropped):.1%} of decisions dropped")
    print("best:", ", ".join(f"{kind} {n / len(found):.0%}" for kind, n in best.most_common()))
    print(f"mean error in % of the pot: stated {fmean(stated):.2f}, found {fmean(found):.2f}")
    over = np.greater(found, stated).mean(), np.greater(found, 1).mean()
    print("found over stated in {:.1%} of spots, and over 1% of the pot in {:.1%}".format(*over))


def exams(seeds: int) -> None:
    intervals = defaultdict(list)
    for seed in range(seeds):
        started = time.perf_counter(), time.process_time()
        exam = make_exam(games.make("endgame"), seed)
        if seed == 0:
            wall, cpu = time.perf_counter() - started[0], time.process_time() - started[1]
            print(f"\n600 questions in {wall:.1f} s, of {cpu:.1f} s of CPU")
        losses = defaultdict(list)
        for index, question in enumerate(exam.questions):
            turn = games.Turn(seed, exam.episode(seed, index), question.decision)
            for name in BOTS[seed > 0 :]:  # the equilibrium bot has to solve each question again
                lost = question.key.loss(exam.bots[name](turn)["action"])
                losses[name].append(question.weight * lost)
            losses["1% blunders"].append(question.weight * question.stake * (turn.draw < 0.01))
        largest = max(question.weight * question.stake for question in exam.questions)
        for name, weighted in losses.items():
            intervals[name].append(gamma_interval(np.array(weighted), largest))
    for name, each in intervals.items():
        mean, first = fmean(interval.mean for interval in each), each[0]
        held = sum(interval.low <= mean <= interval.high for interval in each)
        coverage = f"; {held} of {len(each)} hold {mean:.2f}" if len(each) > 1 else ""
        print(f"{name:12} {first.mean:6.2f} ({first.low:.2f} to {first.high:.2f}){coverage}")


def whole_ranges(endgames: int = 20) -> None:
    print(f"\nwhole_range, {endgames} endgames: ev_loss, then mean, least and most exploitability")
    for name in BOTS:
        with TemporaryDirectory() as folder:
            options = {"whole_range": True}
            run = showdown.run(
                "endgame", f"bot:{name}", episodes=endgames, options=options, out=folder
            )
        each = [figures["exploitability"] for figures in run.details["endgames"]]
        figures = run.ev_loss.mean, fmean(each), min(each), max(each)
        print(f"{name:12}", *(f"{figure:7.2f}" for figure in figures))
    print(f"{run.decisions / endgames:.0f} requests an endgame")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endgames", type=int, default=100)
    parser.add_argument("--exams", type=int, default=1)
    arguments = parser.parse_args()
    exams(arguments.exams)
    whole_ranges()
    keys(arguments.endgames)
