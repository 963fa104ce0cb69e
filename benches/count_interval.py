"""How often the Count's interval for `ev` covers the exact value, and how wide it is."""

import argparse
import random
from statistics import fmean
from tempfile import TemporaryDirectory

import showdown
from showdown import count, games
from showdown._scoring.estimates import estimate_scores

LAPSES = 0.02
"""The hard case: a perfect player that bets on every card in this share of its shoes."""


def score_shoe(game, bot, seed, index):
    """A shoe's score as a run would give it, without the cost of writing and reading replies."""
    shoe, grades = game.episode(seed, index), []
    while not shoe.done:
        [decision] = shoe.open_decisions()
        turn = games.Turn(seed, shoe, decision)
        action = bot(turn)["action"]
        grades.append(games.Grade("all", turn.key.loss(action), action in turn.key.best_actions))
        shoe.act(decision.id, action)
    [outcome] = shoe.outcomes.values()
    return games.Score(outcome.realized[None], outcome.best_value, tuple(grades), outcome.stratum)


def estimates(game, player, seed, shoes):
    bots, luck = game.bots, random.Random(seed)

    def bot():
        if player == "lapsing":
            return bots["always" if luck.random() < LAPSES else "optimal"]
        return bots[player]

    return estimate_scores([score_shoe(game, bot(), seed, i) for i in range(shoes)], game)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--shoes", type=int, default=60, help="a multiple of six")
    parser.add_argument("players", nargs="*", default=[*count.RULES, "lapsing"])
    arguments = parser.parse_args()

    game = games.make("count")
    with TemporaryDirectory() as folder:
        real = showdown.run("count", "bot:equilibrium", episodes=arguments.shoes, out=folder)
    assert estimates(game, "equilibrium", 0, arguments.shoes).ev == real.ev

    exact = {rule: fmean(row.values()) for rule, row in count.solve().items()}
    exact["lapsing"] = LAPSES * exact["always"] + (1 - LAPSES) * exact["best_reply"]
    print(f"{arguments.seeds} seeds of {arguments.shoes} shoes, table rotate")
    print("player         exact  mean ev  ev covers  width  realized covers  width")
    for player in arguments.players:
        runs = [estimates(game, player, seed, arguments.shoes) for seed in range(arguments.seeds)]
        line = f"{player:12}{exact[player]:8.3f}{fmean(run.ev.mean for run in runs):9.3f}"
        for figure, room in (("ev", 11), ("realized", 17)):
            found = [getattr(run, figure) for run in runs]
            covers = fmean(one.low <= exact[player] <= one.high for one in found)
            line += f"{covers:{room}.1%}{fmean(one.high - one.low for one in found):7.2f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
