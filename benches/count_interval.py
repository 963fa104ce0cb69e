"""How often the Count's interval for `ev` covers the exact value, and how wide it is."""

import argparse
import json
import random
from collections.abc import Sequence
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import showdown
from showdown import count, games
from showdown._base.statistics import Estimate, estimate_scores

SHOES = (6, 12, 30, 60)
LAPSES = 0.02
"""The hard case: a perfect player that bets on every card in this share of its shoes."""


def score_shoe(game: games.Game[Any], bot: games.Bot, seed: int, index: int) -> games.Score:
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


def score_run(game: games.Game[Any], player: str, seed: int) -> list[games.Score]:
    bots, luck = game.bots, random.Random(seed)

    def bot() -> games.Bot:
        if player == "lapsing":
            return bots["always" if luck.random() < LAPSES else "optimal"]
        return bots[player]

    return [score_shoe(game, bot(), seed, index) for index in range(max(SHOES))]


def cell(intervals: Sequence[Estimate], exact: float) -> str:
    covers = fmean(one.low <= exact <= one.high for one in intervals)
    return f"{covers:10.1%} {fmean(one.high - one.low for one in intervals):5.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("-a", "--options", type=json.loads, default={}, help="shoe and stakes")
    parser.add_argument("players", nargs="*", default=[*count.RULES, "lapsing"])
    arguments = parser.parse_args()

    game = games.make("count", arguments.options)
    with TemporaryDirectory() as folder:
        real = showdown.run(
            "count", "bot:equilibrium", episodes=max(SHOES), options=arguments.options, out=folder
        )
    assert estimate_scores(score_run(game, "equilibrium", 0), game.large_mistake).ev == real.ev

    exact = {rule: fmean(row.values()) for rule, row in count.solve(**arguments.options).items()}
    exact["lapsing"] = LAPSES * exact["always"] + (1 - LAPSES) * exact["best_reply"]
    print(f"Coverage and mean width over {arguments.seeds} seeds, by the number of shoes")
    columns = [*(f"ev, {shoes}" for shoes in SHOES), f"realized, {SHOES[-1]}"]
    print(f"{'player':12}{'exact':>8}" + "".join(f"{column:>16}" for column in columns))
    for player in arguments.players:
        runs = (score_run(game, player, seed) for seed in range(arguments.seeds))
        found = [
            [estimate_scores(run[:shoes], game.large_mistake) for shoes in SHOES] for run in runs
        ]
        intervals = [[*(part.ev for part in parts), parts[-1].realized] for parts in found]
        cells = (cell(column, exact[player]) for column in zip(*intervals, strict=True))
        print(f"{player:12}{exact[player]:8.3f}" + "".join(cells), flush=True)


if __name__ == "__main__":
    main()
