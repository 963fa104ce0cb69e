"""`showdown play`."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from showdown import games
from showdown._cli import arguments, terminal
from showdown._cli.person import Person, PersonLeft, pick, read_line
from showdown._cli.results import print_scores
from showdown._runs import Plan, RunStopped, count_calls, make_plan, open_run, play_live

_DEFAULT_DECISIONS = 20


def play(
    game: arguments.GameName,
    episodes: Annotated[
        int | None, typer.Option("--episodes", "-n", help="Sessions, shoes or spots to play.")
    ] = None,
    seed: arguments.Seed = None,
    options: arguments.GameOptions = None,
    ruleset: arguments.RulesetFile = None,
    name: Annotated[str, typer.Option(help="Who is playing, for the run's label.")] = "you",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run folder. By default, under runs/.")
    ] = None,
) -> None:
    """Play a game yourself, and see what each move was worth. The same command resumes."""
    given = arguments.game_options(options, ruleset)
    try:
        for option, choices in games.make(game, given).traits.menus.items():
            given[option] = given[option] if option in given else _choose(option, choices)
    except PersonLeft:
        raise typer.Exit(1) from None
    with terminal.progress_bar("solving") as solving:
        plan = make_plan(
            game,
            model=f"human:{name}",
            episodes=_few_episodes(games.make(game, given)) if episodes is None else episodes,
            seed=seed,
            options=given,
            out=out,
            settings={"concurrency": 1},
            solving=solving,
        )
    _play(plan)


def _choose(option: str, choices: Sequence[str]) -> str:
    menu = "  ".join(f"[{number}] {choice}" for number, choice in enumerate(choices, start=1))
    terminal.say(f"Pick the {option}: {menu}")
    while True:
        try:
            return pick(read_line("> ").strip().lower(), choices)
        except ValueError as mistyped:
            terminal.say(str(mistyped), "yellow")


def _few_episodes(game: games.Game[Any]) -> int:
    """As many episodes as a person would play in one go."""
    decisions = count_calls(game, game.traits.default_seed, 1, games.Turn.random_action)
    return min(game.traits.default_episodes, math.ceil(_DEFAULT_DECISIONS / decisions))


def _play(plan: Plan) -> None:
    person = Person(plan.game)
    players = plan.players(person)
    with open_run(plan) as opened:
        if opened.run.driver.complete:
            terminal.say("You have played these. A larger -n plays on, and --seed deals anew.\n")
        else:
            person.print_help()
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(play_live(opened, players, on_record=person.print_grade))
        except RunStopped as stop:
            if not isinstance(stop.__cause__, PersonLeft):
                terminal.tell(f"stopped: {stop}")
        summary = opened.run.summary()
    print_scores(summary, plan.game)
    terminal.print_notes(summary.notes)
    terminal.say(f"Run folder: {summary.folder}")
    terminal.say("`showdown compare` sets it beside a model's run with the same seed and options.")
    if not summary.complete:
        raise typer.Exit(1)
