"""Quick constructors for the frozen objects of which every decision needs a few."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any, ParamSpec, TypeVar, cast

from showdown import _core

P = ParamSpec("P")
T = TypeVar("T")


def quick_constructor(frozen: Callable[P, T]) -> Callable[P, T]:
    """Makes what a frozen dataclass makes, in a third of the time.

    Only mypy checks the arguments, and no `__post_init__` or default factory runs.
    """
    declared = fields(cast("Any", frozen))
    defaults = [(each.name, each.default) for each in declared if each.default is not MISSING]
    return _core.Constructor(frozen, [each.name for each in declared], defaults)
