"""Writes Hold'em training rows with Dask: the same rows as one process makes.

    pip install . "dask[distributed]"
    python examples/dask_dataset.py holdem.parquet -n 100000

It starts two worker processes on this machine. Give `--scheduler` to use a cluster of your own,
with the same version of Showdown on every worker.
"""

import argparse
from contextlib import ExitStack

from distributed import Client, LocalCluster

from showdown.datasets import Recipe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out")
    parser.add_argument("-n", "--rows", type=int, default=100_000)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    arguments = parser.parse_args()

    with ExitStack() as stack:
        cluster = arguments.scheduler or stack.enter_context(
            LocalCluster(
                n_workers=2,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
            )
        )
        client = stack.enter_context(Client(cluster))
        threads = sum(client.nthreads().values())
        Recipe("holdem", seed=0, split="train").write(
            arguments.out, arguments.rows, executor=client.get_executor(), prefetch=2 * threads or 1
        )
    print(f"Wrote {arguments.rows:,} rows to {arguments.out}, on {threads} worker threads")


if __name__ == "__main__":
    main()
