import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from showdown._runs.benchmark import part_game
from support.cli import started
from support.exams import SMALL_PART, shrink_pool
from support.server import ChatServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, tmp_path_factory, monkeypatch):
    """No test sees the user's keys, servers or cache, or writes into the checkout."""
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_BASE_URL", "_PROXY", "FORCE_COLOR")):
            monkeypatch.delenv(name)
    root = tmp_path_factory.getbasetemp()
    shared = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root
    monkeypatch.setenv("SHOWDOWN_CACHE_DIR", str(shared / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _no_process_outlives_its_test():
    yield
    while started:
        started.pop().kill()


@pytest.fixture
def serve():
    """Starts a `ChatServer` that lasts until the test ends."""
    with ExitStack() as servers:
        yield lambda respond: servers.enter_context(ChatServer(respond))


@pytest.fixture
def small_benchmark(_isolated, tmp_path_factory, monkeypatch):
    """Gives the benchmark small pools, and a cache apart. Returns the size of a part."""
    monkeypatch.setenv("SHOWDOWN_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "small-cache"))
    monkeypatch.setattr("showdown._runs.plan._chosen_exams", {})
    for game, decisions in (("holdem", 5000), ("count", 200), ("endgame", 60)):
        shrink_pool(monkeypatch, game, decisions, SMALL_PART)
    part_game.cache_clear()
    yield SMALL_PART
    part_game.cache_clear()
