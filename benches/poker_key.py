"""How long poker's rows take to key, how often each action is best, and each bot's loss."""

import argparse
import json
import os
import time
from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from showdown import games


def key_rows(game: games.Game[Any], rows: int) -> list[tuple[Mapping[str, Any], games.AnswerKey]]:
    spots = [game.episode(index=row) for row in range(rows)]
    return [(spot.decision("spot").observation, spot.answer_key("spot")) for spot in spots]


def best_action(seen: Mapping[str, Any], key: games.AnswerKey) -> str:
    """Where nothing is owed, fold and call are one move."""
    right = {"check" if a != "raise" and not seen["to_call"] else a for a in key.best_actions}
    return right.pop() if len(right) == 1 else "too close to call"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-a", "--options", type=json.loads, default={}, help="as JSON")
    game = games.make("poker", parser.parse_args().options)

    wall, cpu = time.perf_counter(), time.process_time()
    rows = key_rows(game, game.traits.default_episodes)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    keys = [key for _, key in rows]
    print(f"{len(rows)} rows dealt and keyed in {wall:.2f} s")
    print(f"{cpu:.2f} s of CPU, on {os.cpu_count()} cores")
    print(f"largest standard error {max(key.standard_error for key in keys):.3f} big blinds")

    for title, counts in {
        "street": Counter(seen["street"] for seen, _ in rows),
        "facing a bet": Counter(seen["to_call"] > 0 for seen, _ in rows),
        "only best action": Counter(best_action(*row) for row in rows),
    }.items():
        shares = (f"{name} {count / len(rows):.1%}" for name, count in counts.most_common())
        print(f"{title}: {', '.join(shares)}")

    print(f"{'bot':10}{'ev':>8}{'ev_loss':>9}{'best_action':>13}")
    for bot in ("optimal", "raise", "call", "fold"):
        played = [(key, key.best_actions[0] if bot == "optimal" else bot) for key in keys]
        value = fmean(key.values[action] for key, action in played)
        loss = fmean(key.loss(action) for key, action in played)
        right = fmean(
            action in key.best_actions
            for key, action in played
            if len(key.best_actions) < len(key.values)
        )
        print(f"{bot:10}{value:+8.2f}{loss:9.2f}{right:13.1%}")


if __name__ == "__main__":
    main()
