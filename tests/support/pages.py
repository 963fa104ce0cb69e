"""Runs the examples of a page of the manual.

`python`, `bash` and `console` blocks run in the order they stand, and a page's Python blocks share
their variables. The output in a `console` block, or in a `python` block that starts with `>>>`, is
checked. `sh` blocks are not run here: they install things or start benchmarks.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from support.models import served, whimsical
from support.server import ChatServer

ROOT = Path(__file__).parents[2]
CHECKS = Path(__file__).with_name("example_checks.py")
LOCAL_SERVER = "http://127.0.0.1:8080/v1"
PAGE_SECONDS = 240  # ends an example that hangs; none comes near it


def examples(page):
    return re.findall(r"^```(python|bash|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def _as_python(language, code):
    if language != "python":
        return f"_check[{language!r}]({code!r})"
    return f"_check['session']({code!r}, globals())" if code.startswith(">>>") else code


def run_page(page, folder, python=sys.executable):
    """A scripted model on loopback stands in for both the local and the hosted one."""
    with ChatServer(served(whimsical)) as server:
        steps = [f"import runpy as _runpy; _check = _runpy.run_path({str(CHECKS)!r})"]
        for language, code in examples(page):
            steps.append(_as_python(language, code.replace(LOCAL_SERVER, server.url)))
        script = Path(folder, "page_examples.py")
        script.write_text("\n".join(steps), "utf-8")
        environment = os.environ | {
            "PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}",
            "OPENAI_BASE_URL": server.url,
            "OPENAI_API_KEY": "sk-not-a-real-key",
        }
        done = subprocess.run(
            [python, script],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
            input="",
            timeout=PAGE_SECONDS,
        )
    assert done.returncode == 0, f"{page.name}:\n{done.stdout[-2000:]}\n{done.stderr[-4000:]}"
