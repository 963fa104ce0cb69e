"""Lets a package import its names on first use, so that a program waits only for what it uses."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any


def lazy_names(
    package: str,
    names_by_module: Mapping[str, Iterable[str]],
    submodules: Iterable[str] = (),
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` for a package's `__init__`. Modules are relative to it.

    Type checkers cannot follow this, so import the same names under `if TYPE_CHECKING`:

        if TYPE_CHECKING:
            from showdown._api import run
        else:
            __getattr__, __dir__ = lazy_names(__name__, {"_api": ["run"]})
    """
    module_of = {name: module for module, names in names_by_module.items() for name in names}
    submodule_names = set(submodules)
    namespace = vars(sys.modules[package])

    def load(name: str) -> Any:
        if name in submodule_names:
            return import_module(f"{package}.{name}")
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        # Once the name is in the package, Python finds it there without calling this again.
        namespace[name] = getattr(import_module(f".{module_of[name]}", package), name)
        return namespace[name]

    def list_names() -> list[str]:
        return sorted({*namespace.get("__all__", ()), *module_of, *submodule_names})

    return load, list_names
