import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from support.cli import started
from support.server import ChatServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, tmp_path_factory, monkeypatch):
    """No test sees the user's keys, servers or cache, or writes into the checkout."""
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_BASE_URL", "_PROXY", "FORCE_COLOR")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SHOWDOWN_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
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
