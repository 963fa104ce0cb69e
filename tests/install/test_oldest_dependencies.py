"""The oldest versions that pyproject.toml allows can do the main job.

This installs packages, so `.ci/run` asks for it by name.
"""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from showdown import run
from support.models import whimsical
from support.pages import ROOT


def output(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_oldest_dependencies_do_the_main_job(serve):
    uv = (sys.executable, "-m", "uv")
    output(*uv, "venv", "--python", sys.executable, "env")
    oldest = ("--resolution", "lowest-direct", "--only-binary", ":all:")
    output(*uv, "pip", "install", "--python", "env", *oldest, "-r", ROOT / "pyproject.toml")
    # Linking to this environment's editable install saves building the extension again.
    [site_packages] = Path("env/lib").glob("*/site-packages")
    for path in Path(sysconfig.get_path("purelib")).glob("showdown*"):
        (site_packages / path.name).symlink_to(path)

    def showdown(*arguments):
        return output("env/bin/python", "-m", "showdown", *arguments)

    def almost_json(messages):
        return whimsical(messages).replace('"', "'")[:-1] + ",}"

    server = serve(lambda request: almost_json(request.messages))
    for game in ("holdem", "count", "poker", "endgame"):
        model = ("-m", "m", "--base-url", server.url, "-n", 1, "--out", game)
        summary = json.loads(showdown("run", game, *model, "--json"))
        assert summary["ev_loss"]["mean"] == run(game, whimsical, episodes=1).ev_loss.mean
    with Path("holdem/decisions.jsonl").open("a") as log:
        log.write('{"episode":')  # as a kill leaves it
    assert "holdem" in showdown("report", "holdem", "--html", "report.html")
    assert "raise_4x" in showdown("ev", "AhKd")
    assert "Wrote 5 rows" in showdown("dataset", "holdem", "-n", 5, "--out", "rows.jsonl")
    assert "--base-url" in showdown("run", "--help")
    assert "dataset" in showdown("--help")
