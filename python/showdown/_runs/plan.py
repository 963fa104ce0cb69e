"""What a run will do, settled before any request: its game, its settings and its folder."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from showdown import games
from showdown._driver import Seating
from showdown._errors import InputError
from showdown._players import Player, make_players, make_room_for_connections
from showdown._questions import DEFAULT_QUESTIONS, QuestionSet, make_exam, read_spots
from showdown._runs.config import RunConfig
from showdown._runs.folder import FORMAT_VERSION, Header, has_replies, read_header
from showdown._runs.questions import extended, with_stored_questions
from showdown._text import differences
from showdown._validation import check_text, validated, with_ruleset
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

    def players(self, person: Player | None = None) -> dict[str | None, Player]:
        """A player for each seat that no bot holds. A `person` takes that of the model."""
        settings = self.config.by_seat(self.game.other_players)
        if person:
            del settings[None]
        make_room_for_connections(self.config.concurrency * len(self.seating.remote))
        players = make_players(self.seating, settings, self.game.reply_format)
        return players | {None: person} if person else players

    def experiment_id(self) -> str:
        """The same for two plans that could share a folder, wherever that is."""
        return sha256(json.dumps(_identity(self.header), sort_keys=True).encode()).hexdigest()[:12]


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
) -> Plan:
    options = with_ruleset(options, ruleset)
    settings = {name: value for name, value in (settings or {}).items() if value is not None}
    check_text({"model": model, "system_prompt": system_prompt, **settings}, "run settings")
    digest = None
    if spots is None:
        game = games.make(game_name, options, system_prompt=system_prompt)
        default_episodes = DEFAULT_QUESTIONS if settings.get("exam") else game.default_episodes
    elif settings.get("exam"):
        raise InputError("an exam chooses its own questions: give --exam or --spots, not both")
    else:
        read = read_spots(game_name, options or {}, system_prompt, Path(spots))
        game = QuestionSet(read.game, read.questions, read.digest)
        system_prompt = read.system_prompt
        default_episodes, digest = game.default_episodes, read.digest
    functions = dict(players or {})
    if callable(model):
        name = f"python:{getattr(model, '__name__', type(model).__name__)}"
        functions[name], model = model, name
    given = {
        "game": game.name,
        "options": game.options.model_dump(mode="json"),
        "model": f"bot:{game.default_bot}" if model is None else model,
        "seed": game.default_seed if seed is None else seed,
        "episodes": default_episodes if episodes is None else episodes,
        "deadline": game.deadline,
        **settings,
        "spots_digest": digest,
    }
    config = validated(RunConfig, given, "run settings")
    config.by_seat(game.other_players)  # checks each seat's settings
    Seating(game, config.model, functions)  # finds a mistyped bot before any slow work
    game.prepare(solving)
    header = Header(
        format_version=FORMAT_VERSION,
        package_version=version("showdown-eval"),
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        config=config.without_secrets(),
        prompt_version=game.prompt_version if system_prompt is None else None,
        system_prompt=game.system_prompt,
    )
    folder = _default_folder(header, fresh=bool(functions)) if out is None else Path(out)
    if config.exam or game.fixed_spots:
        game = _with_questions(game, header, folder, solving)
    game.episode(config.seed, config.episodes - 1)  # a game that has too few says so now
    return Plan(game, config, header, Seating(game, config.model, functions), folder)


def _with_questions(
    game: Game[Any], header: Header, folder: Path, progress: Progress | None
) -> Game[Any]:
    """A run that has begun keeps the questions in its folder."""
    config = header.config
    if not has_replies(folder):
        return _exam(game, header, progress) if config.exam else game
    stored = read_header(folder)
    resumed_header(header, stored, folder)  # refuses another run's folder
    dealer = game.game if isinstance(game, QuestionSet) else game
    game = with_stored_questions(dealer, folder, stored.config)
    if config.exam and isinstance(game, QuestionSet):
        return extended(game, config.seed, config.episodes, progress)
    return game


def _exam(game: Game[Any], header: Header, progress: Progress | None) -> QuestionSet:
    """A suite's models sit the same exam, so it is chosen once for as long as a plan holds it."""
    config = header.config
    same = (
        type(game),
        json.dumps(config.options),
        header.system_prompt,
        config.seed,
        config.episodes,
    )
    if chosen := _chosen_exams.get(same):
        return QuestionSet(game, chosen.questions)
    exam = _chosen_exams[same] = make_exam(game, config.seed, config.episodes, progress)
    return exam


def resumed_header(wanted: Header, stored: Header, folder: Path) -> Header:
    """The header with which a stored run continues. Another experiment is refused."""
    # Options go through the game, so that one added by a later release takes its default.
    options = games.make(stored.config.game, stored.config.options).options
    before = _identity(stored) | {"options": options.model_dump(mode="json")}
    if changes := list(differences(before, _identity(wanted))):
        raise InputError(
            f"{folder} holds another run: {'; '.join(changes)}. "
            "Use the same settings, or another --out"
        )
    kept: dict[str, Any] = {"episodes": max(stored.config.episodes, wanted.config.episodes)}
    if wanted.config.input_price is None:
        prices = {"input_price", "output_price", "cached_input_price"}
        kept |= stored.config.model_dump(include=prices)
    return stored.model_copy(update={"config": wanted.config.model_copy(update=kept)})


def plan_from_keywords(keywords: Mapping[str, Any], solving: Progress | None = None) -> Plan:
    """`make_plan` for the arguments of `showdown.run`, all by name."""
    settings = dict(keywords)
    named = {name: settings.pop(name, None) for name in PLAN_KEYWORDS}
    return make_plan(settings.pop("game"), settings=settings, solving=solving, **named)


def _identity(header: Header) -> dict[str, Any]:
    """What makes two runs the same experiment."""
    return header.config.experiment() | {"system prompt": header.system_prompt}


def _default_folder(header: Header, *, fresh: bool) -> Path:
    """The same command gets the same folder, and so resumes.

    A function's name does not say what it does, so its runs never share a folder by default.
    The server counts here, because local servers answer to any model name.
    """
    config = header.config
    identity = json.dumps([_identity(header), config.base_url], sort_keys=True)
    digest = uuid4().hex if fresh else sha256(identity.encode()).hexdigest()
    label = re.sub(r"[^A-Za-z0-9.]+", "-", f"{config.game}{'-exam' * config.exam}-{config.model}")[
        :80
    ]
    return Path("runs") / f"{label}-{digest[:10]}"
