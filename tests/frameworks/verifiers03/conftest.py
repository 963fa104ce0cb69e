import sys

import pytest

# Importing verifiers takes three times as long where nothing may be compiled, in every process.
sys.dont_write_bytecode = False


@pytest.fixture(autouse=True)
def _on_loopback_and_in_the_test_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    for name, value in {"HOME": tmp_path, "HF_HUB_OFFLINE": 1, "LOCAL_KEY": "none"}.items():
        monkeypatch.setenv(name, str(value))
