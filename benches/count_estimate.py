"""What the Count's estimate charges a table of six copies of one rule, against the exact loss."""

import argparse
from statistics import fmean
from tempfile import TemporaryDirectory

import showdown
from showdown import games


def run(rule: str, seed: int, shoes: int) -> showdown.Summary:
    with TemporaryDirectory() as folder:
        options = {"table": "self"}
        return showdown.run(
            "count", f"bot:{rule}", episodes=shoes, seed=seed, options=options, out=folder
        )


def exact_loss(rule: str) -> float:
    """These rules ignore the last round, so a move's whole value lies in its own round."""
    grid = games.make("count", {"table": rule}).solve().data["grid"]
    # Bet for bet, a coin toss earns half of what `always` does.
    own = grid["always"][rule] / 2 if rule == "random" else grid[rule][rule]
    return grid["best_reply"][rule] - own


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--shoes", type=int, default=60)
    arguments = parser.parse_args()

    print(f"{arguments.seeds} seeds of {arguments.shoes} shoes, table self")
    print("rule         exact loss  mean charge  largest  interval covers")
    for rule in ("equilibrium", "counter", "random"):
        losses = [run(rule, seed, arguments.shoes).ev_loss for seed in range(arguments.seeds)]
        exact, charges = round(exact_loss(rule), 9), [loss.mean for loss in losses]
        covers = fmean(loss.low <= exact <= loss.high for loss in losses)
        print(
            f"{rule:12}{exact:z11.3f}{fmean(charges):13.3f}{max(charges):9.3f}{covers:17.0%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
