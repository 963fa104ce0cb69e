"""`showdown run`."""

import asyncio
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from showdown._cli import arguments, terminal
from showdown._cli.model_flags import as_keywords, with_model_flags
from showdown._cli.results import print_summary
from showdown._cli.suite import carry_out, tell_of_exchange, warn_of_missing_keys
from showdown._runs import (
    Plan,
    RunStopped,
    announce_resume,
    open_run,
    plan_dry_run,
    plan_from_keywords,
    play_live,
    play_offline,
)
from showdown._runs.suites import Suite, plan_models
from showdown._scoring import Summary, counted_as


@with_model_flags
def run(
    game: arguments.GameName,
    models: arguments.Models = None,
    episodes: Annotated[
        int | None,
        typer.Option("--episodes", "-n", help="Sessions, shoes, spots or an exam's questions."),
    ] = None,
    exam: Annotated[
        bool, typer.Option("--exam", help="Ask 600 weighted questions: the way to rank models.")
    ] = False,
    seed: arguments.Seed = None,
    options: arguments.GameOptions = None,
    ruleset: arguments.RulesetFile = None,
    spots: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask a dataset's rows, in place of dealing.")
    ] = None,
    system_prompt: arguments.SystemPromptFile = None,
    seats: Annotated[
        str | None, typer.Option(metavar="JSON", help="Other seats' own settings, by model.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Any format fault takes the fallback.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The run folder. By default, one under runs/."),
    ] = None,
    dry_run: arguments.DryRun = False,
    as_json: arguments.AsJson = False,
    export: arguments.Export = None,
    replies: arguments.Replies = None,
    **flags: Any,
) -> None:
    """Have a model play a game, and grade every decision. The same command resumes."""
    keywords = as_keywords(flags) | {
        "game": game,
        "episodes": episodes,
        "exam": exam,
        "seed": seed,
        "options": arguments.game_options(options, ruleset),
        "spots": spots,
        "system_prompt": arguments.system_prompt_text(system_prompt),
        "seats": arguments.json_object(seats, "--seats"),
        "strict": strict,
        "out": out,
    }
    if models and len(models) > 1:
        with terminal.progress_bar("solving") as solving:
            planned = plan_models(models, keywords, solving)
        carry_out(planned, dry_run, export, replies, as_json)
        return
    with terminal.progress_bar("solving") as solving:
        plan = plan_from_keywords(keywords | {"model": models[0] if models else None}, solving)
    if dry_run:
        _print_dry_run(plan, as_json)
        return

    is_offline = bool(export or replies)
    summary, stop_cause = _play_offline(plan, export, replies) if is_offline else _play(plan)
    if as_json:
        terminal.print_json(summary)
    elif summary.samples if is_offline else summary.decisions:
        print_summary(summary, plan.game)
    if stop_cause:
        terminal.tell(f"stopped: {stop_cause}")
        terminal.tell(f"What was answered is in {plan.folder}. The same command resumes.")
        raise typer.Exit(1)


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
    plan: Plan, export: Path | None, replies: list[Path] | None
) -> tuple[Summary, str | None]:
    exchange = play_offline([plan], export, replies)
    tell_of_exchange(exchange, plan.folder, took_replies=bool(replies))
    return exchange.runs[0].summary(), str(exchange.stops.get(plan.folder, ""))


def _print_dry_run(plan: Plan, as_json: bool) -> None:
    warn_of_missing_keys(Suite([plan], None, None))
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
    terminal.say(f"The prompts come to about {trial.input_tokens:,} tokens.")
    if trial.input_cost is not None:
        terminal.say(
            f"They cost about {trial.input_cost:,.2f}, and each 1,000 tokens in every reply add "
            f"{trial.cost_of_1000_reply_tokens:,.2f}."
        )
    terminal.say(f"Nothing was asked or written. The run would go to {trial.folder}")
