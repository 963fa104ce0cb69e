"""`showdown run`."""

from __future__ import annotations

import asyncio
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from showdown._base.errors import InputError
from showdown._base.text import counted
from showdown._cli import arguments, terminal
from showdown._cli.results import print_summary
from showdown._models import DEFAULT_MAX_RETRIES, MissingKey
from showdown._runs import (
    DEFAULT_CONCURRENCY,
    Plan,
    RunSettings,
    RunStopped,
    announce_resume,
    open_run,
    plan_dry_run,
    plan_from_keywords,
    play_live,
    play_offline,
)
from showdown._scoring import Summary, counted_as


def _flag(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, metavar=metavar)


_RUN, _SERVER, _REQUEST, _COST = "Options", "Server", "Sent only if given", "Cost"
_OFFLINE = "Offline, with no server"


def run(
    context: typer.Context,
    game: arguments.GameName,
    models: Annotated[
        list[str] | None,
        _flag(
            _RUN,
            "bot:NAME, a name after openai:, anthropic:, gemini:, openrouter: or ollama:, "
            "or any name with --base-url. A bot by default. Repeat it to rank several.",
            "--model",
            "-m",
            metavar="NAME",
        ),
    ] = None,
    episodes: Annotated[
        int | None,
        _flag(_RUN, "Sessions, shoes, spots or an exam's questions.", "--episodes", "-n"),
    ] = None,
    exam: Annotated[
        bool, _flag(_RUN, "Ask 600 weighted questions: the way to rank models.", "--exam")
    ] = False,
    seed: arguments.Seed = None,
    options: arguments.GameOptions = None,
    ruleset: arguments.RulesetFile = None,
    spots: Annotated[
        Path | None, _flag(_RUN, "Ask a dataset's rows, in place of dealing.", metavar="FILE")
    ] = None,
    system_prompt: arguments.SystemPromptFile = None,
    deadline: Annotated[
        float | None,
        _flag(
            _RUN,
            "Time for one reply. Only Hold'em's sessions have one by default.",
            metavar="SECONDS",
        ),
    ] = None,
    strict: Annotated[
        bool, _flag(_RUN, "Any format fault takes the fallback.", "--strict")
    ] = False,
    keep_going: Annotated[
        bool, _flag(_RUN, "Score a streak of late, cut-off or empty replies.", "--keep-going")
    ] = False,
    out: Annotated[
        Path | None, _flag(_RUN, "The run folder. By default, one under runs/.", metavar="DIR")
    ] = None,
    dry_run: Annotated[
        bool, _flag(_RUN, "Show the prompt and the number of calls, and ask nothing.", "--dry-run")
    ] = False,
    as_json: arguments.AsJson = False,
    export: Annotated[
        Path | None, _flag(_OFFLINE, "Write the open requests as a batch file.", metavar="FILE")
    ] = None,
    replies: Annotated[
        list[Path] | None, _flag(_OFFLINE, "Take in a batch's results. Repeatable.", metavar="FILE")
    ] = None,
    base_url: Annotated[
        str | None, _flag(_SERVER, "An OpenAI-style server.", metavar="URL")
    ] = None,
    api_key_var: Annotated[
        str | None, _flag(_SERVER, "The variable that holds the key.", metavar="NAME")
    ] = None,
    api: Annotated[
        str | None,
        _flag(_SERVER, "chat (Chat Completions), responses or messages.", metavar="NAME"),
    ] = None,
    allow_model_change: Annotated[
        bool, _flag(_SERVER, "Go on if the server names another model.", "--allow-model-change")
    ] = False,
    extra_headers: Annotated[
        str | None, _flag(_SERVER, "More headers. Their values are never stored.", metavar="JSON")
    ] = None,
    requests_per_minute: Annotated[
        float | None, _flag(_SERVER, "Send no more than this to each model.")
    ] = None,
    concurrency: Annotated[int, _flag(_SERVER, "Requests at a time.")] = DEFAULT_CONCURRENCY,
    max_retries: Annotated[int, _flag(_SERVER, "Retries of one request.")] = DEFAULT_MAX_RETRIES,
    system_role: Annotated[
        bool, _flag(_SERVER, "Without it, the system prompt opens the user message.")
    ] = True,
    stream: Annotated[bool, _flag(_SERVER, "For servers that only stream.", "--stream")] = False,
    temperature: Annotated[float | None, _flag(_REQUEST, "Sampling temperature.")] = None,
    max_tokens: Annotated[int | None, _flag(_REQUEST, "The token limit of most servers.")] = None,
    max_completion_tokens: Annotated[
        int | None, _flag(_REQUEST, "The token limit of OpenAI's reasoning models.")
    ] = None,
    reasoning_effort: Annotated[str | None, _flag(_REQUEST, "Such as low or high.")] = None,
    structured_output: Annotated[
        bool, _flag(_REQUEST, "Send the reply schema as response_format.", "--structured-output")
    ] = False,
    extra_body: Annotated[
        str | None, _flag(_REQUEST, "More fields for the request's body.", metavar="JSON")
    ] = None,
    seats: Annotated[
        str | None, _flag(_SERVER, "Other seats' own settings, by model.", metavar="JSON")
    ] = None,
    input_price: Annotated[float | None, _flag(_COST, "Per million input tokens.")] = None,
    output_price: Annotated[float | None, _flag(_COST, "Per million output tokens.")] = None,
    cached_input_price: Annotated[
        float | None, _flag(_COST, "Per million input tokens read from a cache.")
    ] = None,
    cache_write_price: Annotated[
        float | None, _flag(_COST, "Per million written to a cache. 1.25 times input by default.")
    ] = None,
    max_cost: Annotated[float | None, _flag(_COST, "Stop here, ready to resume.")] = None,
) -> None:
    """Have a model play a game, and grade every decision. The same command resumes."""
    settings = {name: context.params[name] for name in RunSettings.__annotations__}
    settings["extra_body"] = arguments.json_object(extra_body, "--extra-body")
    settings["seats"] = arguments.json_object(seats, "--seats")
    settings["extra_headers"] = arguments.json_object(extra_headers, "--extra-headers")
    keywords = settings | {
        "game": game,
        "episodes": episodes,
        "seed": seed,
        "options": arguments.game_options(options, ruleset),
        "spots": spots,
        "system_prompt": arguments.system_prompt_text(system_prompt),
        "out": out,
    }
    if models and len(models) > 1:
        if export or replies:
            raise InputError("a batch file is for one model: give --export and --replies one -m")
        _run_several(models, keywords, dry_run, as_json)
        return
    with terminal.progress_bar("solving") as solving:
        plan = plan_from_keywords(keywords | {"model": models[0] if models else None}, solving)
    if dry_run:
        _print_dry_run(plan, as_json)
        return
    if export or replies:
        _play_offline(plan, export, replies, as_json)
        return

    summary, stop_cause = _play(plan)
    if as_json:
        terminal.print_json(summary)
    elif summary.decisions:
        print_summary(summary, plan.game)
    if stop_cause:
        terminal.tell(f"stopped: {stop_cause}")
        terminal.tell(f"What was answered is in {plan.folder}. The same command resumes.")
        raise typer.Exit(1)


def _run_several(models: list[str], keywords: dict[str, Any], dry_run: bool, as_json: bool) -> None:
    from showdown._cli.suite import print_dry_runs, rank_models
    from showdown._runs.suites import plan_models

    with terminal.progress_bar("solving") as solving:
        planned = plan_models(models, keywords, solving)
    (print_dry_runs if dry_run else rank_models)(planned, as_json)


def _play(plan: Plan) -> tuple[Summary, str | None]:
    players = plan.players()
    with open_run(plan) as opened:
        announce_resume(opened)
        try:
            with terminal.progress_bar(f"{counted_as(plan.game)}s") as progress:
                return asyncio.run(play_live(opened, players, progress)), None
        except RunStopped as stop:
            return stop.summary, str(stop)
        except KeyboardInterrupt:
            return opened.run.summary(), "interrupted"


def _play_offline(
    plan: Plan, export: Path | None, replies: list[Path] | None, as_json: bool
) -> None:
    wave = play_offline(plan, export, replies)
    if as_json:
        terminal.print_json(wave.summary)
    elif wave.summary.samples:
        print_summary(wave.summary, plan.game)
    if replies:
        terminal.tell(f"Took {counted(wave.replies_taken, 'answer')} into {plan.folder}.")
    for path, requests in wave.files.items():
        terminal.tell(f"Wrote {counted(requests, 'request')} to {path}.")
    if wave.open_requests:
        then = "Give the results to --replies" if export else "--export writes them"
        terminal.tell(f"{counted(wave.open_requests, 'request')} open. {then}.")


def _print_dry_run(plan: Plan, as_json: bool) -> None:
    try:
        plan.players()  # finds a mistyped name
    except MissingKey as error:
        terminal.tell(f"warning: {error}")
    trial = plan_dry_run(plan)
    if as_json:
        terminal.print_json(asdict(trial))
        return
    for message in trial.messages:
        terminal.say(f"{message['role']}:", "bold")
        terminal.say(f"{message['content']}\n")
    terminal.say(
        f"Expect about {trial.expected_calls:,} calls with good play, and from "
        f"{trial.fewest_calls:,} to {trial.most_calls:,} with other play.",
        "bold",
    )
    terminal.say(f"Nothing was asked or written. The run would go to {trial.folder}")
