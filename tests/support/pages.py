"""Runs the examples of a page of the manual.

`python` and `bash` blocks run in the order they stand, and a page's Python blocks share their
variables. `sh` blocks are not run here: they install things or start benchmarks.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from support.models import served, whimsical
from support.server import ChatServer

ROOT = Path(__file__).parents[2]
LOCAL_SERVER = "http://127.0.0.1:8080/v1"
PAGE_SECONDS = 240  # ends an example that hangs; none comes near it


def examples(page):
    return re.findall(r"^```(python|bash)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def run_page(page, folder, python=sys.executable):
    """A scripted model on loopback stands in for both the local and the hosted one."""
    with ChatServer(served(whimsical)) as server:
        steps = ["import subprocess as _subprocess"]
        for language, code in examples(page):
            code = code.replace(LOCAL_SERVER, server.url)
            shell = f"_subprocess.run(['bash', '-euc', {code!r}], check=True)"
            steps.append(code if language == "python" else shell)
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
