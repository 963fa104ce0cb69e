"""Reads a suite's TOML file."""

import tomllib
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat

from showdown._base.errors import InputError
from showdown._base.files import folder_name
from showdown._base.validation import merged, read_text, validated
from showdown._models import without_keys
from showdown._runs import PLAN_KEYWORDS, RunSettings, plan_from_keywords
from showdown._runs.folder import SuitePlace
from showdown._runs.suites.suite import Suite, check_one_server, server_of
from showdown.games import Progress

MAX_RUNS = 1000

_KEYS = {"game", "system_prompt_file", *PLAN_KEYWORDS, *RunSettings.__annotations__} - {
    "out",
    "players",
}
_FILE_KEYS = ("ruleset", "spots", "system_prompt_file")


class SuiteFile(BaseModel):
    """The keys that belong to the suite as a whole. The others go to each of its runs."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False)

    models: Annotated[list[str | dict[str, Any]], Field(min_length=1)]
    conditions: Annotated[dict[str, dict[str, Any]], Field(min_length=1)] = {"default": {}}
    max_cost: PositiveFloat | None = None
    out: str | None = None

    @property
    def shared(self) -> dict[str, Any]:
        return self.model_extra or {}

    def entries(self, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each model's name and its own keys."""
        for number, entry in enumerate(self.models, start=1):
            own = {"model": entry} if isinstance(entry, str) else dict(entry)
            if not isinstance(own.get("model"), str):
                raise InputError(f"{path}: model {number} needs a `model` key, with its name")
            yield str(own.pop("name", own["model"])), own

    def conditions_by_game(self) -> dict[str, dict[str, Any]]:
        """With a list of games, each condition is played in each of them."""
        if not (isinstance(games := self.shared.get("game"), list) and games):
            return self.conditions
        is_named = "conditions" in self.model_fields_set
        return {
            f"{game}, {name}" if is_named else str(game): {"game": game, **changes}
            for game in games
            for name, changes in self.conditions.items()
        }


def read_suite_file(path: Path) -> SuiteFile:
    try:
        return validated(SuiteFile, tomllib.loads(read_text(path)), str(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None


def plan_suite(path: Path, out: Path | None = None, solving: Progress | None = None) -> Suite:
    """Plan every run, so that a mistake anywhere in the file is found before any request."""
    file = read_suite_file(path)
    entries, conditions = list(file.entries(path)), file.conditions_by_game()
    if len(entries) * len(conditions) > MAX_RUNS:
        raise InputError(f"{path}: a suite can hold {MAX_RUNS:,} runs at most")
    out = out or (path.parent / file.out if file.out else Path("runs", path.stem))

    plans = []
    for (name, own), (column, condition) in product(entries, enumerate(conditions)):
        keywords = overridden(overridden(file.shared, own), conditions[condition])
        folder = out / folder_name(condition) / folder_name(name)
        cell = SuitePlace(model=name, condition=condition, column=column)
        try:
            if "model" in conditions[condition]:
                raise InputError("a condition cannot set `model`")
            checked = _checked(keywords, path.parent) | {"out": folder}
            plans.append(plan_from_keywords(checked, solving, cell))
        except InputError as error:
            raise InputError(f"{path}: {name} under {condition!r}: {error}") from None
    for column, (condition, changes) in enumerate(conditions.items()):
        check_one_server([own for _, own in entries], overridden(file.shared, changes))
        with_its_keys = plans[column :: len(conditions)] if without_keys(changes) != changes else ()
        if len({server_of(plan) for plan in with_its_keys} - {None}) > 1:
            raise InputError(
                f"{path}: a key or header under {condition!r} is for one server, and its models "
                "are on several: give each model its own"
            )
    return Suite(plans, file.max_cost, out)


def overridden(general: Mapping[str, Any], particular: Mapping[str, Any]) -> dict[str, Any]:
    """`particular` wins. If it names another server, the keys in `general` do not go there."""
    same_server = particular.get("base_url", general.get("base_url")) == general.get("base_url")
    return merged(general if same_server else without_keys(general), particular)


def _checked(keywords: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The keywords of `showdown.run`, with files found from the suite's own `folder`."""
    if unknown := sorted(keywords.keys() - _KEYS):
        raise InputError(f"unknown key {unknown[0]!r} (known: {', '.join(sorted(_KEYS))})")
    if "game" not in keywords:
        raise InputError('name the game, as in game = "holdem"')
    for key in ("game", "spots", "system_prompt", "system_prompt_file"):
        if not isinstance(keywords.get(key, ""), str):
            raise InputError(f"{key} must be a string")
    if not isinstance(keywords.get("options", {}), dict):
        raise InputError("options must be a table, such as { hints = false }")
    for key in _FILE_KEYS:
        if isinstance(keywords.get(key), str):
            keywords[key] = folder / keywords[key]
    if prompt_file := keywords.pop("system_prompt_file", None):
        if "system_prompt" in keywords:
            raise InputError("give system_prompt or system_prompt_file, not both")
        keywords["system_prompt"] = read_text(prompt_file, "utf-8")
    return keywords
