import shutil

import pytest

import showdown
from support.models import sometimes_silent


@pytest.fixture
def results(small_benchmark, tmp_path_factory):
    """A copy, in `results`, of the sittings of two bots and a poor model."""
    if not (made := tmp_path_factory.getbasetemp() / "results").exists():
        models = ["bot:optimal", sometimes_silent, "bot:textbook"]
        showdown.benchmark(models, episodes=small_benchmark, out=made)
    shutil.copytree(made, "results")
    return "results"
