"""What a run will do, settled before any request: its game, its settings and its folder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from showdown import games
from showdown._base.errors import InputError
from showdown._base.files import QUESTIONS_NAME
from showdown._base.validation import check_text, validated, with_ruleset
from showdown._models import (
    ModelSettings,
    Player,
    check_flags_in_force,
    check_key_var,
    make_players,
    make_room_for_connections,
    public_url,
    url_from_environment,
)
from showdown._play import Seating
from showdown._play.questions import DEFAULT_QUESTIONS, QuestionSet, make_exam, read_spots
from showdown._runs.config import RunConfig
from showdown._runs.default_folder import default_folder, digest
from showdown._runs.experiment import conflicts, identity, resumed_header
from showdown._runs.folder import (
    FORMAT_VERSION,
    READER_VERSION,
    Header,
    SuitePlace,
    has_replies,
    own_header,
)
from showdown._runs.questions import benchmark_exam, extended, with_stored_questions
from showdown.games import Game, ModelFunction, Progress

PLAN_KEYWORDS = (
    *("model", "episodes", "seed", "options", "ruleset"),
    *("spots", "system_prompt", "players", "out"),
)
"""The arguments of `showdown.run` that `make_plan` takes by name. The others are settings."""

_chosen_exams: WeakValueDictionary[object, QuestionSet] = WeakValueDictionary()


@dataclass(frozen=True)
class Plan:
    game: Game[Any]
    config: RunConfig
    """As the user gave it, keys and all. Only `header` may be stored."""
    header: Header
    seating: Seating
    folder: Path
    experiment_id: str
    """The same for two plans of one experiment, wherever their folders are."""

    @property
    def label(self) -> str:
        """The name that the model goes by."""
        return self.header.cell.model if self.header.cell else self.config.model

    @property
    def sitting(self) -> Path:
        """The folder of all the parts of this model's benchmark, or else the run's own."""
        cell = self.header.cell
        return self.folder.parent if cell and cell.benchmark else self.folder

    @property
    def seats(self) -> dict[str | None, ModelSettings]:
        return self.config.by_seat(self.game.traits.other_players)

    def players(self, person: Player | None = None) -> dict[str | None, Player]:
        """A player for each seat that no bot holds. A `person` takes that of the model."""
        settings = {seat: own for seat, own in self.seats.items() if seat not in self.seating.bots}
        if person:
            del settings[None]
        make_room_for_connections(self.config.concurrency * len(self.seating.remote))
        players = make_players(settings, self.seating.functions, self.game.reply_format)
        return players | {None: person} if person else players


def make_plan(
    game_name: str,
    *,
    model: str | ModelFunction | None = None,
    episodes: int | None = None,
    seed: int | None = None,
    options: Mapping[str, Any] | None = None,
    ruleset: object = None,
    spots: str | PathLike[str] | None = None,
    system_prompt: str | None = None,
    players: Mapping[str, ModelFunction] | None = None,
    out: str | PathLike[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    solving: Progress | None = None,
    cell: SuitePlace | None = None,
) -> Plan:
    options = with_ruleset(options, ruleset)
    settings = {name: value for name, value in (settings or {}).items() if value is not None}
    check_text({"model": model, "system_prompt": system_prompt, **settings}, "run settings")
    spots_digest = None
    if spots is None:
        game = games.make(game_name, options, system_prompt=system_prompt)
        game.prepare(solving)
        default_episodes = (
            DEFAULT_QUESTIONS if settings.get("exam") else game.traits.default_episodes
        )
    elif settings.get("exam"):
        raise InputError("an exam chooses its own questions: give --exam or --spots, not both")
    else:
        read = read_spots(game_name, options or {}, system_prompt, Path(spots))
        game = QuestionSet(read.game, read.questions, read.digest)
        system_prompt = read.system_prompt
        default_episodes, spots_digest = game.traits.default_episodes, read.digest
    functions = dict(players or {})
    if callable(model):
        name = model_name(model)
        functions[name], model = model, name
    given = {
        "game": game.name,
        "options": game.options.model_dump(mode="json"),
        "model": f"bot:{game.traits.default_bot}" if model is None else model,
        "seed": game.traits.default_seed if seed is None else seed,
        "episodes": default_episodes if episodes is None else episodes,
        "deadline": None
        if settings.get("exam") or game.traits.fixed_spots
        else game.traits.deadline,
        **settings,
        "spots_digest": spots_digest,
    }
    config = validated(RunConfig, given, "run settings")
    seats = config.by_seat(game.traits.other_players).values()
    for seat in seats:
        check_key_var(seat.api_key_var)
        check_flags_in_force(seat)
    urls = (url_from_environment(seat.model) for seat in seats if not seat.base_url)
    server = next(filter(None, urls), None)
    Seating(game, config.model, functions)  # finds a mistyped bot before an exam is chosen
    header = Header(
        format_version=FORMAT_VERSION,
        package_version=version("showdown-eval"),
        reader_version=READER_VERSION,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        config=config.without_secrets(),
        prompt_version=game.prompt_version if system_prompt is None else None,
        system_prompt=game.system_prompt,
        server=server and public_url(server),
        cell=cell,
    )
    experiment = _naming_settings(header, game, api_is_given="api" in settings)
    folder = default_folder(header, experiment, fresh=bool(functions)) if out is None else Path(out)
    if config.exam or game.traits.fixed_spots:
        game = _with_questions(game, header, folder, solving)
    game.episode(config.seed, config.episodes - 1)  # a game that has too few says so now
    seating = Seating(game, config.model, functions)
    return Plan(game, config, header, seating, folder, digest(experiment)[:12])


def model_name(model: str | ModelFunction) -> str:
    if isinstance(model, str):
        return model
    return f"python:{getattr(model, '__name__', type(model).__name__)}"


def _naming_settings(header: Header, game: Game[Any], *, api_is_given: bool) -> dict[str, Any]:
    """What a default folder and a batch's requests are named from.

    Stored runs and waiting batches are found by these names, so a setting that the user left out
    counts as it did in the first release.
    """
    experiment = identity(header) | {
        "deadline": header.config.deadline or game.traits.deadline or 60.0
    }
    return {name: value for name, value in experiment.items() if api_is_given or name != "api"}


def _with_questions(
    game: Game[Any], header: Header, folder: Path, progress: Progress | None
) -> Game[Any]:
    """A run that has begun keeps the questions in its folder."""
    config, stored = header.config, own_header(folder, header)
    if stored and has_replies(folder):
        resumed_header(header, stored, folder)  # refuses another run's folder
    elif not (stored and (folder / QUESTIONS_NAME).exists()) or conflicts(stored, header):
        return _exam(game, header, progress) if config.exam else game
    dealer = game.game if isinstance(game, QuestionSet) else game
    game = with_stored_questions(dealer, folder, stored)
    if config.exam and isinstance(game, QuestionSet) and len(game.questions) < config.episodes:
        return extended(game, _exam(dealer, header, progress).questions)
    return game


def _exam(game: Game[Any], header: Header, progress: Progress | None) -> QuestionSet:
    """A suite's models sit the same exam, so it is chosen once for as long as a plan holds it."""
    config = header.config
    cache_key = (
        type(game),
        json.dumps(config.options),
        header.system_prompt,
        config.seed,
        config.episodes,
    )
    if chosen := _chosen_exams.get(cache_key):
        return QuestionSet(game, chosen.questions)
    if header.cell and header.cell.benchmark:
        exam = benchmark_exam(header.cell.benchmark, game, config.seed, config.episodes, progress)
    else:
        exam = make_exam(game, config.seed, config.episodes, progress)
    _chosen_exams[cache_key] = exam
    return exam


def plan_from_keywords(
    keywords: Mapping[str, Any], solving: Progress | None = None, cell: SuitePlace | None = None
) -> Plan:
    """`make_plan` for the arguments of `showdown.run`, all by name."""
    settings = dict(keywords)
    named = {name: settings.pop(name, None) for name in PLAN_KEYWORDS}
    return make_plan(settings.pop("game"), settings=settings, solving=solving, cell=cell, **named)
