"""Plans the benchmark as a suite whose conditions are its parts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

from showdown._base.errors import InputError
from showdown._base.files import folder_name
from showdown._base.providers import provider_of
from showdown._base.validation import validated
from showdown._models import ModelSettings, url_from_environment, without_keys, without_secrets
from showdown._runs import RunSettings, plan_from_keywords
from showdown._runs.benchmark import BOTS, PARTS, QUESTIONS_A_PART, TEXTBOOK, VERSION
from showdown._runs.config import LIMITS, MAY_CHANGE
from showdown._runs.default_folder import digest
from showdown._runs.folder import SuitePlace
from showdown._runs.plan import model_name
from showdown._runs.suites.file import SuiteFile, overridden, read_suite_file
from showdown._runs.suites.suite import Suite, check_one_server
from showdown.games import ModelFunction, Progress

DEFAULT_FOLDER = Path("runs", "benchmark")

_KEYS = {"model", "episodes", "seed", *RunSettings.__annotations__} - {"exam", "strict", "seats"}


def plan_benchmark(
    models: Sequence[str | ModelFunction],
    keywords: Mapping[str, Any],
    file: Path | None = None,
    solving: Progress | None = None,
) -> Suite:
    """`keywords` are those of `showdown.run`. They override the `file`'s, but not a model's own."""
    shared = {name: value for name, value in keywords.items() if value is not None}
    entries: list[tuple[str, dict[str, Any]]] = [
        (model_name(each), {"model": each}) for each in models
    ]
    if file is not None:
        stated = read_suite_file(file)
        if "conditions" in stated.model_fields_set:
            raise InputError(f"{file}: the benchmark fixes its conditions, so give only models")
        if "base_url" in shared:
            _refuse_to_redirect(file, stated, shared["base_url"])
        out = stated.out and file.parent / stated.out
        shared = overridden({**stated.shared, "max_cost": stated.max_cost, "out": out}, shared)
        entries += stated.entries(file)
    entries = entries or [(bot, {"model": bot}) for bot in BOTS]
    out, max_cost = shared.pop("out", None), shared.pop("max_cost", None)
    check_one_server([own for _, own in entries], shared)

    plans = []
    for name, own in entries:
        given = {"episodes": QUESTIONS_A_PART, **overridden(shared, own)}
        if unknown := sorted(given.keys() - _KEYS):
            raise InputError(
                f"the benchmark takes no {unknown[0]!r}: it takes {', '.join(sorted(_KEYS))}"
            )
        model = given["model"]
        if str(model).startswith("bot:") and model not in BOTS:
            raise InputError(f"{model} does not play every part: choose {', '.join(BOTS)}")
        folder = (
            Path(out, _model_folder(name, given))
            if out
            else DEFAULT_FOLDER / _hashed_folder(name, given)
        )
        for column, (condition, part) in enumerate(PARTS.items()):
            run = {
                "game": part.game,
                "options": part.options,
                "exam": True,
                "out": folder / condition,
            }
            run["model"] = part.textbook if model == TEXTBOOK else model
            cell = SuitePlace(model=name, condition=condition, column=column, benchmark=VERSION)
            plans.append(plan_from_keywords(given | run, solving, cell))
    return Suite(plans, max_cost, Path(out or DEFAULT_FOLDER))


def _refuse_to_redirect(path: Path, file: SuiteFile, base_url: str) -> None:
    """A flag overrides the file's shared settings, but a key must not follow it to a new server."""
    is_elsewhere = file.shared.get("base_url", base_url) != base_url
    for name, own in file.entries(path):
        has_providers_key = provider_of(own["model"]) and without_keys(own) != own
        if "base_url" not in own and (is_elsewhere or has_providers_key):
            raise InputError(
                f"--base-url would send {name}, and any key of its own, to another server than "
                f"{path} gives it. Put each model in the file, with its own base_url"
            )


def _model_folder(name: str, given: Mapping[str, Any]) -> str:
    return folder_name(name) + (f"-seed-{given['seed']}" if given.get("seed") else "")


def _hashed_folder(name: str, given: Mapping[str, Any]) -> str:
    """As a run's default folder is, this is named from the settings and the server."""
    model = given["model"]
    if callable(model):  # a function's name does not say what it does
        return f"{_model_folder(name, given)}-{uuid4().hex[:10]}"
    fixed = ModelSettings.model_fields.keys() - MAY_CHANGE - LIMITS
    settings = {key: given[key] for key in fixed & given.keys()}
    settings["base_url"] = given.get("base_url") or url_from_environment(model)
    checked = validated(ModelSettings, settings, "run settings").model_dump(exclude_defaults=True)
    public = without_secrets(checked)  # so that a new key finds the same folder
    return f"{_model_folder(name, given)}-{digest([VERSION, public])[:10]}"
