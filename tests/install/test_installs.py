"""A wheel, an sdist and a git URL each install into an empty environment and do the main job.

Run with `pytest tests/install -m slow`. The git URL installs the last commit, not the work tree.
"""

import json
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from showdown import run as run_here
from support.models import served, whimsical
from support.pages import ROOT

pytestmark = pytest.mark.slow


def run(*command, expect=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def tool(name, *arguments, **options):
    return run(sys.executable, "-m", name, *arguments, **options)


@pytest.fixture(scope="module")
def build_environment(tmp_path_factory):
    """The builds share compiled dependencies with each other, and nothing with the checkout."""
    return os.environ | {"CARGO_TARGET_DIR": str(tmp_path_factory.mktemp("target"))}


@pytest.fixture(scope="module")
def dist(tmp_path_factory, build_environment):
    folder = tmp_path_factory.mktemp("dist")
    for command in (["build", "--release", "--locked"], ["sdist"]):
        tool("maturin", *command, "--out", folder, cwd=ROOT, env=build_environment)
    return folder


def test_the_wheel_is_abi3_and_holds_the_whole_package_and_no_more(dist):
    [wheel] = dist.glob("*.whl")
    assert "-cp311-abi3-" in wheel.name
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    tracked = run(
        "git", "ls-files", "-co", "--exclude-standard", cwd=ROOT / "python"
    ).stdout.split()
    assert names == {*tracked, "showdown/_core.abi3.so"}


def test_the_sdist_holds_the_lock_file_and_nothing_built(dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        names = [name.partition("/")[2] for name in sdist.getnames()]
    assert {"Cargo.lock", "LICENSE"} <= {*names}
    assert not [name for name in names if name.endswith((".so", ".pyc")) or "target/" in name]


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_an_install_does_the_main_job(kind, dist, build_environment, serve):
    python, showdown = (Path("env/bin", name).absolute() for name in ("python", "showdown"))
    tool("uv", "venv", "--python", sys.executable, "env")
    pinned = ("--constraint", ROOT / "requirements/dev.txt")
    if kind == "git":  # with pip, as the manual gives it
        source = f"showdown-eval @ git+{ROOT.as_uri()}"
        pip = ("pip", "--python", python, "install", "--no-compile")
        tool(*pip, *pinned, source, env=build_environment)
    else:
        [source] = dist.glob("*.whl" if kind == "wheel" else "*.tar.gz")
        tool("uv", "pip", "install", "--python", python, *pinned, source, env=build_environment)

    location = run(python, "-c", "import showdown; print(showdown.__file__)").stdout
    assert Path(location).is_relative_to(Path("env").absolute())

    model = ("--model", "scripted", "--base-url", serve(served(whimsical)).url, "-n", 1)
    for game in ("holdem", "count", "poker", "endgame"):
        summary = json.loads(run(showdown, "run", game, *model, "--out", game, "--json").stdout)
        assert summary["complete"]
        assert summary["ev_loss"]["mean"] == run_here(game, whimsical, episodes=1).ev_loss.mean
    exam = json.loads(run(showdown, "run", "endgame", "--exam", *model[:-1], 20, "--json").stdout)
    assert (exam["exam"], exam["complete"], exam["samples"]) == (True, True, 20)
    bots = json.loads(run(showdown, "benchmark", "-n", 12, "--pack", "bots.zip", "--json").stdout)
    assert bots["models"][0]["score"]["mean"] == 100
    run(showdown, "report", "bots.zip", "--html", "bots.html", "--table", "bots.parquet")
    run(showdown, "report", "holdem", "--html", "report.html")
    assert "scripted" in Path("report.html").read_text("utf-8")

    run(showdown, "dataset", "holdem", "-n", 5, "--out", "rows.jsonl")
    run(showdown, "dataset", "holdem", "-n", 5, "--out", "rows.parquet")
