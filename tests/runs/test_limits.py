"""Odd arguments and the system's limits give a result or a clear error, and never a traceback."""

import json
import resource
import sys
import threading
from pathlib import Path

import pytest

from showdown import InputError, run
from showdown._cli import dataset
from support.cli import showdown, start
from support.models import holdem_reply

NOT_TEXT = "a\udcff"  # how Python hands over an argument that is not UTF-8
IN_JSON = json.dumps(NOT_TEXT)


@pytest.mark.parametrize(
    "arguments",
    [
        ("-m", NOT_TEXT),
        ("--base-url", f"http://127.0.0.1/{NOT_TEXT}"),
        ("--reasoning-effort", NOT_TEXT),
        ("--extra-body", f'{{"a": [{IN_JSON}]}}'),
        ("--extra-body", f"{{{IN_JSON}: 1}}"),
        ("-a", f'{{"seats": 2, "table": [{IN_JSON}]}}'),
    ],
    ids=ascii,
)
def test_a_setting_that_is_not_text_is_refused(arguments):
    assert "not valid text" in showdown("run", "count", "-n", 1, *arguments, expect=2).stderr
    assert not Path("runs").exists()


def test_a_system_prompt_that_is_not_text_is_refused():
    with pytest.raises(InputError, match=r"system_prompt .* not valid text"):
        run("holdem", system_prompt=NOT_TEXT)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_folder_whose_name_is_not_text_works():
    showdown("run", "holdem", "-n", 1, "--out", NOT_TEXT)
    showdown("report", NOT_TEXT, "--json")


@pytest.mark.parametrize("content", ["", " \r\n", "\ufeff"], ids=ascii)
def test_an_empty_system_prompt_file_is_refused(content):
    Path("prompt.txt").write_text(content, "utf-8")
    done = showdown("run", "holdem", "--system-prompt", "prompt.txt", expect=2)
    assert "prompt.txt is empty" in done.stderr


@pytest.mark.parametrize("module", ["typer", "pydantic", "aiohttp"])
def test_ctrl_c_during_start_up_leaves_no_traceback(serve, module):
    script = f"""
import runpy, signal, sys
sys.addaudithook(
    lambda event, args: event == "import" and args[0] == {module!r} and signal.raise_signal(2)
)
runpy.run_module("showdown", run_name="__main__")
"""
    server = serve(lambda request: "")
    process = start(
        sys.executable, "-c", script, "run", "holdem", "-m", "m", "--base-url", server.url
    )
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in errors, server.requests) == (1, False, [])


def test_concurrency_above_the_limit_on_open_files_works_or_names_it(serve):
    all_asked = threading.Barrier(90, timeout=30)
    server = serve(lambda request: (all_asked.wait(), holdem_reply("raise_4x"))[1])
    command = ("run", "holdem", "-n", 3, "-m", "m", "--base-url", server.url, "--concurrency", 90)

    def limit_files(hard):
        return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, hard))

    assert "ulimit -n" in showdown(*command, expect=2, preexec_fn=limit_files(64)).stderr
    showdown(*command, "--max-retries", 0, preexec_fn=limit_files(256))


def test_more_workers_than_windows_allows_are_cut_to_its_limit(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")  # the pool then enforces that system's limit
        pool = dataset._pool(100)
    with pool:
        assert pool._max_workers == 61
