"""Quick constructors for the frozen objects of which every decision needs a few."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from typing import TypeVar

from showdown import _core

T = TypeVar("T")


def quick_constructor(frozen: type[T], *names: str, **constants: object) -> Callable[..., T]:
    """A function from the values of `names` to an instance, several times as quick as the class.

    The other attributes are `constants`, or a dataclass's defaults. No `__init__` runs, so nothing
    is checked.
    """
    declared = fields(frozen) if is_dataclass(frozen) else ()
    defaults = {each.name: each.default for each in declared if each.default is not MISSING}
    others = [(name, value) for name, value in (defaults | constants).items() if name not in names]
    return _core.Constructor(frozen, names, others)
