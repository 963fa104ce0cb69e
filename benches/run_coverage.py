"""How often the 95% interval for Hold'em's `ev` holds the truth, and how wide it is.

Each player's true value is summed exactly over the whole game. Its hands are then graded in bulk,
and one seed is checked against a real run. Prints the table of docs/methods.md.
"""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from statistics import median

import numpy as np
from numpy.typing import NDArray

import showdown
from showdown import games, holdem
from showdown._base.statistics import Z_95, estimate
from showdown.holdem._batches import simple_action_batch

SEEDS = range(1000, 2000)
"""The interval's constants were chosen on the seeds below these, which would flatter it."""
SIZES = (30, 300, 3000)
GAME = games.make("holdem")
BEST_PLAY = holdem.solve().ev

Cards = NDArray[np.uint8]
Floats = NDArray[np.float64]
Policy = Callable[[Cards, Cards], Floats]


def one_of(actions: NDArray[np.intp] | int, holes: Cards, boards: Cards) -> Floats:
    choices = np.eye(2 if boards.shape[1] else 3)
    return choices[np.broadcast_to(actions, len(holes))]


def optimal(holes: Cards, boards: Cards) -> Floats:
    return one_of(holdem.chip_sums_batch(holes, boards).chips.argmax(axis=1), holes, boards)


def uniform(holes: Cards, boards: Cards) -> Floats:
    shape = one_of(0, holes, boards).shape
    return np.full(shape, 1 / shape[1])


def slipping(holes: Cards, boards: Cards) -> Floats:
    best = optimal(holes, boards)
    return 0.99 * best + 0.01 * (1 - best) / (best.shape[1] - 1)


PLAYERS: dict[str, Policy] = {
    "`bot:optimal`": optimal,
    "`bot:simple`": lambda holes, boards: one_of(simple_action_batch(holes, boards), holes, boards),
    "errs once in 100": slipping,
    "`bot:aggressive`": lambda holes, boards: one_of(0, holes, boards),
    "`bot:random`": uniform,
    "`bot:passive`": lambda holes, boards: one_of(-1, holes, boards),
}


def play(policy: Policy, seed: int) -> tuple[Floats, Floats]:
    """Each hand's loss and what it won, in antes."""
    deals, random = holdem.deal_batch(seed, max(SIZES)), np.random.default_rng(seed)
    losses, multiples = np.zeros(len(deals)), np.zeros(len(deals))
    waiting = np.arange(len(deals))
    for seen, raises in ((0, [4, 3, 0]), (3, [2, 0]), (5, [1, 0])):
        holes, boards = deals[waiting, :2], deals[waiting, 4 : 4 + seen]
        draws = random.random((len(waiting), 1))
        actions = (draws > policy(holes, boards).cumsum(axis=1)[:, :-1]).sum(axis=1)
        losses[waiting] += holdem.grade_batch(holes, boards).loss[np.arange(len(holes)), actions]
        multiples[waiting] = np.take(raises, actions)
        waiting = waiting[multiples[waiting] == 0]
    return losses, winnings(deals, multiples)


CATEGORIES = [showdown.hand_category(strength) for strength in range(1, 7463)]
QUALIFIES = np.array([False] + [category != "high_card" for category in CATEGORIES])
BLIND = np.array([0] + [GAME.ruleset.blind_payout(category) / 10 for category in CATEGORIES])


def winnings(deals: Cards, multiples: Floats) -> Floats:
    player = showdown.evaluate_batch(np.delete(deals, [2, 3], axis=1))
    dealer = showdown.evaluate_batch(deals[:, 2:])
    staked = QUALIFIES[dealer] + multiples
    result = (player > dealer) * (staked + BLIND[player]) - (player < dealer) * (staked + 1)
    return np.where(multiples == 0, -2.0, result)


def ev_interval(losses: Floats) -> tuple[float, float]:
    loss = estimate([losses], GAME.large_mistake, floor=0.0)
    return BEST_PLAY - loss.high, BEST_PLAY - loss.low


def normal_interval(values: Floats) -> tuple[float, float]:
    margin = Z_95 * values.std(ddof=1) / np.sqrt(len(values))
    return values.mean() - margin, values.mean() + margin


def check_against_a_real_run() -> None:
    losses, won = play(PLAYERS["`bot:simple`"], seed=1)
    with tempfile.TemporaryDirectory() as folder:
        real = showdown.run("holdem", "bot:simple", episodes=100, seed=1, out=folder)
    assert real.ev
    assert real.realized
    np.testing.assert_allclose(ev_interval(losses), (real.ev.low, real.ev.high))
    np.testing.assert_allclose(won.mean(), real.realized.mean)


def figures(runs: list[tuple[Floats, Floats]], size: int, truth: float) -> list[str]:
    def share_covered(intervals: list[tuple[float, float]]) -> str:
        hits = sum(low - 1e-12 <= truth <= high + 1e-12 for low, high in intervals)
        return f"{hits / len(intervals):.1%}"

    losses, won = ([run[column][:size] for run in runs] for column in (0, 1))
    ours = [ev_interval(lost) for lost in losses]
    realized = [estimate([antes], GAME.large_mistake) for antes in won]
    width = median(high - low for low, high in ours)
    chip_width = median(high - low for low, high in map(normal_interval, won))
    return [
        share_covered(ours),
        share_covered([normal_interval(BEST_PLAY - lost) for lost in losses]),
        share_covered([(found.low, found.high) for found in realized]),
        f"{width:.3f}",
        f"{width / chip_width:.2f}" if chip_width else "",
    ]


def main() -> None:
    check_against_a_real_run()
    print("| Player | True `ev` | Hands | `ev` | Normal | `realized` | Width | Against chips |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, policy in PLAYERS.items():
        truth = holdem.policy_value(policy).ev
        runs = [play(policy, seed) for seed in SEEDS]
        for size in SIZES:
            label = [name, f"{truth:.6f}"] if size == SIZES[0] else ["", ""]
            cells = [*label, f"{size:,}", *figures(runs, size, truth)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
