"""Turns what users hand us into checked values, or into an error that names the cause."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from showdown._base.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], data: Any, what: str) -> Model:
    """Return `data` as a `model`. `what` names it in the error, as in "holdem options"."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{what}: {explain(error, model)}") from None


def check_text(values: Mapping[str, Any], what: str) -> None:
    """Refuse a lone surrogate, which is what a byte that is not UTF-8 becomes in an argument."""
    for name, value in values.items():
        try:
            json.dumps(value, ensure_ascii=False, skipkeys=True, default=repr).encode()
        except UnicodeEncodeError:
            raise InputError(f"{what}: {name} holds a character that is not valid text") from None
        except (ValueError, RecursionError):
            continue  # no JSON at all, which validation will name


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """Name each fault in one line. Values are left out, because one may be a key."""
    faults = []
    for fault in error.errors():
        place = ".".join(str(step) for step in fault["loc"])
        if fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1:
            faults.append(f"unknown name {place!r} (known: {', '.join(model.model_fields)})")
        else:
            cause = fault["msg"].removeprefix("Value error, ")
            faults.append(f"{place}: {cause}" if place else cause)
    return "; ".join(faults)


def read_text(path: Path, encoding: str = "utf-8-sig") -> str:
    """Read a user's file with its line ends as they are."""
    try:
        return path.read_bytes().decode(encoding)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def merged(general: Mapping[str, Any], particular: Mapping[str, Any]) -> dict[str, Any]:
    """Both, with objects merged at every depth. Elsewhere `particular` wins."""
    both = dict(general)
    for name, value in particular.items():
        are_objects = isinstance(value, dict) and isinstance(both.get(name), dict)
        both[name] = merged(both[name], value) if are_objects else value
    return both


def with_ruleset(options: Mapping[str, Any] | None, ruleset: object) -> Mapping[str, Any] | None:
    """`--ruleset` is short for the option of that name."""
    if ruleset is None:
        return options
    if options and "ruleset" in options:
        raise InputError("the ruleset is given twice: by itself, and among the options")
    return {**(options or {}), "ruleset": ruleset}
