"""How far the endgame's keys can be trusted, and what its exam and `whole_range` say of the bots.

    python benches/endgame_key.py [--rivers 200] [--turns 40]

Keys are held against solves to a hundredth of their exploitability, which take half a minute for
a turn.
"""

import argparse
from collections import Counter, defaultdict
from itertools import product
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

import showdown
from showdown import endgame, games
from showdown._base.statistics.weighted import gamma_interval
from showdown._play.questions.draw import draw
from showdown.endgame._dealing import dealt
from showdown.endgame._key import key_of
from showdown.endgame._spots import draw_spots

BOTS = ("equilibrium", "honest", "passive", "aggressive", "random")
TIGHT = {"river": 5e-9, "turn": 5e-8}
SPOTS_PER_ENDGAME = 200


def keys(street: str, endgames: int, seed: int = 1) -> None:
    stated, found, dropped, reached, best = [], [], [], [], Counter()
    for index in range(endgames):
        setup, _ = dealt(seed, index, street == "turn")
        key, longer = key_of(setup), endgame.solve(**setup.observation(), target=TIGHT[street])
        for turn, row in draw_spots(key, seed, index, SPOTS_PER_ENDGAME):
            answer, chips = key.of_hand(turn, row), longer.turn(*turn.history).values[row]
            losses = [*map(answer.loss, answer.values)]
            found.append(np.abs(losses - setup.percent(chips.max() - chips)).max())
            stated.append(answer.standard_error)
            kinds = {action.split("_")[0] for action in answer.best_actions}
            best[kinds.pop() if len(kinds) == 1 else "several"] += 1
        dropped.append(key.dropped)
        reached.append(longer.exploitability / longer.pot)
    print(f"\n{endgames} {street}s, against solves to a median of {np.median(reached):.1e} pots")
    print("best:", ", ".join(f"{kind} {n / len(found):.0%}" for kind, n in best.most_common()))
    print(f"mean error in % of the pot: stated {fmean(stated):.3f}, found {fmean(found):.3f}")
    within, far = np.less_equal(found, stated).mean(), 1 - np.less_equal(found, 1).mean()
    print(f"within the stated error {within:.1%}, off by over 1% of the pot {far:.2%}")
    print(f"decisions dropped {fmean(dropped):.1%}")


def exam(street: str) -> None:
    print(f"\nthe exam of 600 {street}s")
    for name in BOTS:
        with TemporaryDirectory() as folder:
            asked = {"options": {"street": street}, "exam": True}
            loss = showdown.run("endgame", f"bot:{name}", out=folder, **asked).ev_loss
        print(f"{name:12} {loss.mean:6.2f} ({loss.low:.2f} to {loss.high:.2f})")


def coverage(street: str, endgames: int, sittings: int = 1000) -> None:
    """Exams whose pools are drawn anew from these endgames, against the mean loss over them all."""
    game, random = games.make("endgame", {"street": street}), np.random.default_rng(0)
    pool, losses, kinds, lost = game.exam_pool, [], [], defaultdict(list)
    for index in range(endgames):
        episode = pool.dealer.episode(0, index)
        for decision in episode.open_decisions():
            turn = games.Turn(0, episode, decision)
            losses.append([*map(turn.key.loss, turn.key.values), 0.0][:3])
            kinds.append(f"{decision.stage}/{turn.key.best_actions}")
            for name in BOTS[1:]:
                lost[name].append(turn.key.loss(game.bots[name](turn)["action"]))
            lost["2% blunders"].append(turn.key.loss(None) * (turn.draw < 0.02))
            lost["lost in a tenth of endgames"].append(turn.key.loss(None) * (index % 10 == 0))
    losses, kinds = np.array(losses), np.unique(kinds, return_inverse=True)[1]
    spots, held = len(losses) // endgames, Counter()
    for sitting in range(sittings):
        drawn = random.integers(endgames, size=pool.decisions // spots)
        rows = (drawn[:, None] * spots + np.arange(spots)).ravel()
        shares = np.full(len(rows), 1 / len(rows))
        asked, weights = draw(losses[rows], shares, kinds[rows], pool.questions, str(sitting))
        for name, size in product(lost, (120, pool.questions)):
            own, weight, groups = rows[asked[:size]], weights[:size], asked[:size] // spots
            weighted, stakes = weight * np.take(lost[name], own), weight * losses[own].max(axis=1)
            found = gamma_interval(weighted, stakes, [*map(str, groups)])
            held[name, size] += found.low <= np.mean(lost[name]) <= found.high
    print(f"\nhow often an interval holds, over {endgames} {street}s")
    for (name, size), count in held.items():
        print(f"{name:28}{size:4} questions {count / sittings:7.1%}")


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
    parser.add_argument("--rivers", type=int, default=200)
    parser.add_argument("--turns", type=int, default=40)
    arguments = parser.parse_args()
    exam("river")
    whole_ranges()
    coverage("river", 200)
    coverage("turn", 90)
    keys("river", arguments.rivers)
    keys("turn", arguments.turns)
