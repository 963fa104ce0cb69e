import importlib
import sys
import tomllib

import pytest

from showdown import InputError
from support.pages import ROOT, run_page


@pytest.mark.parametrize(
    ("name", "library"),
    [("gymnasium", "gymnasium"), ("pettingzoo", "pettingzoo"), ("inspect", "inspect_ai")],
)
def test_a_missing_library_gives_the_command_that_installs_it(name, library, monkeypatch):
    adapter = f"showdown.integrations.{name}"
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, adapter, raising=False)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{name}\]"') as raised:
        importlib.import_module(adapter)
    assert isinstance(raised.value, InputError)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert name in project["optional-dependencies"]


def test_the_page_on_other_frameworks_runs(tmp_path):
    run_page(ROOT / "docs/frameworks/your-own.md", tmp_path)
