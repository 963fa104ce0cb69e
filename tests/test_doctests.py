"""The examples in docstrings run, and give the outputs that they show."""

import doctest
from importlib import import_module

import pytest

from support.example_checks import MATCHING
from support.pages import ROOT

SOURCE = ROOT / "python"
# Found by their text, since importing every module would need every framework.
MODULES = sorted(
    ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
    for file in SOURCE.rglob("*.py")
    if ">>> " in file.read_text("utf-8")
)


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings(name):
    failed, attempted = doctest.testmod(import_module(name), verbose=False, optionflags=MATCHING)
    assert attempted
    assert not failed
