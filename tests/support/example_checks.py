"""Runs one block of the manual, inside the process that `pages.run_page` starts for its page.

In a shown output, `...` stands for any text, and runs of white space are all alike.
"""

import doctest
import re
import subprocess
import sys

MATCHING = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def bash(code):
    subprocess.run(["bash", "-euc", code], check=True)


def session(code, variables):
    """A `>>>` session, which shares its variables with the page's other Python blocks."""
    test = doctest.DocTestParser().get_doctest(code, {}, "the session", None, 0)
    test.globs = variables
    if doctest.DocTestRunner(verbose=False, optionflags=MATCHING).run(test, clear_globs=False)[0]:
        sys.exit("a session does not give the output that the page shows")


def console(code):
    """Each `$ command` prints what stands below it. It may fail only if that shows an error."""
    for example in re.split(r"^\$ ", code, flags=re.M)[1:]:
        command, shown = re.split(r"(?<!\\)\n", example, maxsplit=1)
        done = subprocess.run(["bash", "-euc", command], capture_output=True, text=True)
        shows_error = "error:" in shown
        printed = done.stdout + (done.stderr if shows_error else "")
        matches = doctest.OutputChecker().check_output(shown, printed, MATCHING)
        if not matches or shows_error != (done.returncode != 0):
            sys.exit(
                f"$ {command}\nThe page shows:\n{shown}\n"
                f"It exits with {done.returncode}, and prints:\n{done.stdout}{done.stderr}"
            )
