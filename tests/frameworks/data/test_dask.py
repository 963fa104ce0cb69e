"""A real Dask cluster, with two worker processes on loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, get_task_stream

from showdown.datasets import Recipe
from support.pages import ROOT


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_two_worker_processes_write_the_file_that_one_process_does(client):
    assert len({os.getpid(), *client.run(os.getpid).values()}) == 3
    recipe = Recipe("holdem", seed=9, split="train", options={"ruleset": {"hands_per_session": 7}})
    with get_task_stream(client) as stream:
        recipe.write("cluster.jsonl", 5000, executor=client.get_executor(), prefetch=4)
    recipe.write("alone.jsonl", 5000)
    assert Path("cluster.jsonl").read_bytes() == Path("alone.jsonl").read_bytes()
    assert len({task["worker"] for task in stream.data}) == 2


def test_a_shard_is_the_same_on_a_worker(client):
    recipe = Recipe("count", options={"winners": 2, "losers": 2})
    assert client.submit(recipe.shard, 3).result() == recipe.shard(3)


def test_the_example_runs():
    example = ROOT / "examples/dask_dataset.py"
    subprocess.run([sys.executable, example, "cluster.jsonl", "-n", "1500"], check=True)
    Recipe("holdem", split="train").write("alone.jsonl", 1500)
    assert Path("cluster.jsonl").read_bytes() == Path("alone.jsonl").read_bytes()
