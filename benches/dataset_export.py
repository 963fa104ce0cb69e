"""Times `showdown dataset holdem` as Parquet at two sizes, and reports its peak memory.

    python benches/dataset_export.py [--rows 1000000] [--workers 1]

Time should grow with the rows, and memory should not. Linux only, for the unit of `ru_maxrss`.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path


def export(rows: int, workers: int, path: Path) -> float:
    command = [sys.executable, "-m", "showdown", "dataset", "holdem", "--out", str(path)]
    command += ["-n", str(rows), "--workers", str(workers)]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit("the export failed")
    print(
        f"{rows:>9,} rows: {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), "
        f"{rows / seconds:,.0f} rows a second, {usage.ru_maxrss * 1024 / 1e6:.0f} MB at the peak "
        f"of the largest process, a file of {path.stat().st_size / 1e6:.1f} MB",
        flush=True,
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            export(rows, arguments.workers, Path(folder, "rows.parquet"))
            for rows in (arguments.rows // 10, arguments.rows)
        )
    print(f"Ten times the rows took {large / small:.1f} times as long")


if __name__ == "__main__":
    main()
