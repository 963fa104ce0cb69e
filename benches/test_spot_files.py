"""A million rivers through `showdown ev --file`, beside a program that only copies the file."""

import json
import subprocess
import sys
from functools import partial

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv, parquet

from showdown import card_names, holdem

ROWS = 1_000_000
FORMATS = {"csv": "CSV", "parquet": "Parquet", "jsonl": "JSON Lines"}
COPIES = {
    "csv": "from pyarrow import csv; csv.write_csv(csv.read_csv('in.csv'), 'copy')",
    "parquet": "import pyarrow.parquet as p\n"
    "p.write_table(p.ParquetFile('in.parquet').read(), 'copy')",
    # PyArrow cannot write JSON Lines.
    "jsonl": "from pyarrow import csv, json; csv.write_csv(json.read_json('in.jsonl'), 'copy')",
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("spots"), card_names(holdem.deal_batch(1, ROWS))
    holes, boards = ([*map("".join, cards.tolist())] for cards in (names[:, :2], names[:, 2:7]))
    table = pa.table({"id": np.arange(ROWS), "hole": holes, "board": boards})
    csv.write_csv(table, folder / "in.csv", csv.WriteOptions(quoting_style="none"))
    parquet.write_table(table, folder / "in.parquet")
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, table.to_pylist())))
    return folder


@pytest.mark.parametrize("contender", ["Showdown", "PyArrow"])
@pytest.mark.parametrize("suffix", FORMATS)
def test_a_million_rivers(measure, folder, suffix, contender):
    ours = ["-m", "showdown", "ev", "--file", f"in.{suffix}", "--out", f"out.{suffix}"]
    arguments = ours if contender == "Showdown" else ["-c", COPIES[suffix]]
    work = partial(subprocess.run, [sys.executable, *arguments], cwd=folder, check=True)
    measure(f"`ev --file`, a million rivers of {FORMATS[suffix]}", contender, work, rounds=1)
