"""A command's start is mostly imports, so each loads only the libraries that it uses."""

import subprocess
import sys

import pytest

from support.cli import showdown

SLOW_IMPORTS = {"aiohttp", "jinja2", "matplotlib", "numpy", "pyarrow", "pydantic", "rich", "typer"}
LIST_MODULES_AT_EXIT = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"


def slow_imports(code):
    command = [sys.executable, "-c", f"{LIST_MODULES_AT_EXIT}\n{code}"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return SLOW_IMPORTS & set(done.stdout.splitlines()[-1].split())


def test_the_package_alone_loads_no_library():
    assert slow_imports("import showdown") == set()


@pytest.mark.parametrize(
    ("command", "allowed"),
    [
        ("run holdem -n 1 --json", {"numpy", "pydantic", "typer"}),
        ("ev 7h2c Ks9d2h --dealer Ad --json", {"pydantic", "typer"}),
        ("dataset holdem -n 1 --out rows.jsonl --json", {"pydantic", "typer"}),
        ("--help", {"numpy", "pydantic", "rich", "typer"}),
    ],
)
def test_a_command_loads_only_what_it_uses(command, allowed):
    loaded = slow_imports(f"from showdown._cli import main; main({command.split()})")
    assert {"typer"} <= loaded <= allowed


@pytest.mark.parametrize("spot", [["AhKd"], ["7h2c", "--json", "Ks9d2h"]])
def test_a_plain_spot_loads_no_library_and_prints_what_the_command_does(spot):
    start = f"import sys; sys.argv[1:] = {['ev', *spot]}; import showdown.__main__ as m; m.main()"
    assert slow_imports(start) == set()
    printed = subprocess.check_output([sys.executable, "-c", start], text=True)
    assert printed == showdown("ev", *spot).stdout


def test_help_lists_every_command_and_shows_no_value_after_a_flag():
    overview, run = showdown("--help").stdout, showdown("run", "--help").stdout
    assert {"run", "ev", "solve", "report", "compare", "dataset", "play"} <= set(overview.split())
    assert "--dry-run" in run
    assert "bool" not in (overview + run).lower()
