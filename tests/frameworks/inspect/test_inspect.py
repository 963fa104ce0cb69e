"""The real `inspect` command against a real server, held against `showdown run`."""

import json
import math
import subprocess
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from inspect_ai import eval as inspect_eval
from inspect_ai import eval_retry
from inspect_ai.log import read_eval_log
from inspect_ai.model import get_model
from inspect_ai.scorer import SampleScore, Score, stderr

import showdown
from showdown.integrations import inspect as tasks
from support.cli import logged, showdown_json
from support.models import always_4x, holdem_reply, served, whimsical
from support.pages import ROOT, run_page
from support.server import Response, completion, error, openai_response

MODEL = "openai-api/local/scripted"
ONE_HAND = {"ruleset": {"hands_per_session": 1}}


@pytest.fixture(autouse=True)
def _inspect_keeps_its_files_here(tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("LOCAL_API_KEY", "none")


@pytest.fixture
def evaluate(serve):
    def run(task, respond, **settings):
        url = serve(respond).url
        [log] = inspect_eval(task, model=MODEL, model_base_url=url, display="none", **settings)
        return read_eval_log(log.location)

    return run


def figures(log):
    return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


def records(log):
    return [record for sample in log.samples for record in sample.score.metadata["records"]]


def moves(lines):
    return {(line["episode"], line["id"]): (line["action"], line["loss"]) for line in lines}


def assert_same_figures(log, ours):
    theirs = figures(log)
    for name in ("ev", "ev_loss", "realized"):
        estimate = {end: theirs[f"{name}_{end}"] for end in ("low", "high")}
        assert {"mean": theirs[name], **estimate} == pytest.approx(ours[name], abs=1e-12)
    for name in ("accuracy", "format_rate"):
        assert theirs[name] == pytest.approx(ours[name])
    for name, part in ours["parts"].items():
        assert theirs[f"ev_loss_{name}"] == pytest.approx(part["ev_loss"])


def sloppy(messages):
    """Plays by a hash of the prompt, and sometimes gives no action or wraps it in prose."""
    reply = whimsical(messages)
    return ("I would rather not.", f"Here: {reply}", reply, reply)[len(messages[-1]["content"]) % 4]


@pytest.mark.parametrize(
    ("game", "episodes"), [("holdem", 2), ("count", 3), ("poker", 20), ("endgame", 20)]
)
def test_both_command_lines_ask_the_same_and_give_the_same_losses(game, episodes, serve):
    ours, theirs = serve(served(sloppy)), serve(served(sloppy))
    summary = showdown_json(
        *("run", game, "-m", "scripted", "--base-url", ours.url),
        *("-n", episodes, "--seed", 5, "--out", "run"),
    )
    command = [Path(sys.executable).with_name("inspect"), "eval", f"showdown/{game}"]
    command += ["--model", MODEL, "--model-base-url", theirs.url, "--display", "plain"]
    subprocess.run([*command, "-T", f"episodes={episodes}", "-T", "seed=5"], check=True)

    log = read_eval_log(next(Path("logs").glob("*.eval")))
    assert (log.status, log.eval.task) == ("success", f"showdown/{game}")
    assert moves(records(log)) == moves(logged("run"))
    assert len({loss for _, loss in moves(records(log)).values()}) > 3
    assert_same_figures(log, summary)
    asked = [
        sorted(json.dumps(r.messages, sort_keys=True) for r in s.requests) for s in (ours, theirs)
    ]
    assert asked[0] == asked[1]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("holdem", {"show_bankroll": True, "ruleset": {"hands_per_session": 4}}),
        ("count", {"table": "self", "seats": 3, "winners": 2, "losers": 2, "memory": "notes"}),
    ],
)
def test_linked_hands_and_simultaneous_seats_score_as_in_a_run(game, options, evaluate):
    log = evaluate(getattr(tasks, game)(episodes=3, options=options), served(whimsical))
    ours = showdown.run(game, whimsical, episodes=3, options=options)
    assert len(log.samples) == 3
    assert_same_figures(log, ours.model_dump())


def test_another_seat_is_asked_through_its_role(evaluate, serve):
    options = {"table": ["rival", "counter"], "seats": 3, "winners": 2, "losers": 2}
    rival = serve(lambda request: '{"action": "bet"}')
    roles = {"rival": get_model("openai-api/local/rival", base_url=rival.url)}
    log = evaluate(tasks.count(episodes=2, options=options), served(whimsical), model_roles=roles)
    players = {"rival": lambda messages: '{"action": "bet"}'}
    ours = showdown.run("count", whimsical, episodes=2, options=options, players=players)
    assert len(rival.requests) == 8
    assert_same_figures(log, ours.model_dump())


def test_a_seat_with_no_role_is_asked_in_the_games_own_way(evaluate, monkeypatch):
    options, asked = {"table": ["rival"], "seats": 2, "winners": 2, "losers": 2}, []

    def rival(messages):
        asked.append(messages)
        return '{"action": "bet"}'

    count_game = showdown.games.make("count", options)
    traits = replace(count_game.traits, find_model=lambda name: rival)
    monkeypatch.setattr(type(count_game), "traits", traits)
    log = evaluate(tasks.count(episodes=2, options=options), served(whimsical))
    assert len(asked) == 8
    ours = showdown.run("count", whimsical, episodes=2, options=options)
    assert_same_figures(log, ours.model_dump())


def test_without_a_key_only_what_was_won_is_reported(evaluate):
    options = {"opponent_mode": "llm", "opponent_models": ["bot:random"]}
    log = evaluate(tasks.poker(episodes=4, options=options), served(whimsical))
    ours = showdown.run("poker", whimsical, episodes=4, options=options)
    assert figures(log)["realized"] == pytest.approx(ours.realized.mean)
    assert not {"ev", "ev_loss", "accuracy"} & figures(log).keys()


def test_the_error_is_inspects_own_when_clustered_by_hand_over_epochs(evaluate):
    calls = count()

    def unsteady(request):
        legal = json.loads(request.prompt)["legal_actions"]
        return holdem_reply(legal[next(calls) % len(legal)])

    log = evaluate(tasks.holdem(episodes=12, options=ONE_HAND), unsteady, epochs=3)
    losses = [
        SampleScore(score=Score(value=s.score.value["ev_loss"]), sample_metadata={"hand": s.id})
        for s in log.samples
    ]
    assert len(losses) == 36
    assert figures(log)["ev_loss_stderr"] == pytest.approx(stderr(cluster="hand")(losses))
    assert figures(log)["ev_loss_stderr"] != pytest.approx(stderr()(losses))


def test_repeating_the_same_play_does_not_narrow_the_interval(evaluate):
    task = tasks.holdem(episodes=6, options=ONE_HAND)
    once, thrice = (figures(evaluate(task, served(always_4x), epochs=n)) for n in (1, 3))
    assert thrice == pytest.approx(once)


@pytest.mark.parametrize(
    ("answer", "fallback"),
    [
        (completion('{"action_type": "rai', finish_reason="length"), "truncated"),
        (completion(None, refusal="No."), "refusal"),
        (completion("", finish_reason="content_filter"), "refusal"),
        (completion(None, reasoning_content=holdem_reply("raise_4x")), "empty"),
        (completion(holdem_reply("raise_9x")), "illegal"),
    ],
)
def test_a_bad_reply_takes_the_fallback_of_its_kind(answer, fallback, evaluate):
    log = evaluate(tasks.holdem(episodes=1, options=ONE_HAND), lambda request: answer)
    assert [(r["action"], r["fallback"]) for r in records(log)] == [
        (action, fallback) for action in ("check", "check", "fold")
    ]
    assert (figures(log)["fallback_rate"], figures(log)["format_rate"]) == (1, 0)


@pytest.mark.parametrize(
    "answer",
    [
        error(401),
        error(400, "This model's maximum context length is 512 tokens.", "context_length_exceeded"),
        Response(completion("").body | {"choices": []}),
    ],
)
def test_a_providers_failure_is_never_scored(answer, evaluate):
    task = tasks.holdem(episodes=1, options=ONE_HAND)
    log = evaluate(task, lambda request: answer, max_retries=0)
    assert log.status == "error"
    assert not log.samples[0].scores


def test_a_hand_cut_short_by_a_limit_is_left_unscored(evaluate):
    task = tasks.holdem(episodes=1, options=ONE_HAND)
    log = evaluate(task, lambda request: holdem_reply("check"), token_limit=1500)
    assert (log.status, log.results.scores[0].unscored_samples) == ("success", 1)


def test_strict_and_a_prompt_of_ones_own(evaluate):
    Path("prompt.txt").write_text("Raise, raise, raise.")
    task = tasks.holdem(episodes=1, options=ONE_HAND, system_prompt_file="prompt.txt", strict=True)
    seen = []
    log = evaluate(task, lambda r: seen.append(r.messages[0]) or '{"action_type": "raise_4x"}')
    assert seen[0]["content"] == "Raise, raise, raise."
    assert records(log)[0]["fallback"] == "malformed"
    assert log.eval.metadata["prompt"] == "custom"


def test_a_failed_eval_is_retried_to_the_same_figures(evaluate):
    outage = [error(401)]
    calls = count()

    def failing_once(request):
        return outage.pop() if next(calls) > 3 and outage else whimsical(request.messages)

    failed = evaluate(tasks.holdem(episodes=6, options=ONE_HAND), failing_once, max_samples=1)
    [retried] = eval_retry(failed.location, display="none")
    assert (failed.status, retried.status) == ("error", "success")
    ours = showdown.run("holdem", whimsical, episodes=6, options=ONE_HAND)
    assert_same_figures(retried, ours.model_dump())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"episodes": 0}, "episodes"), ({"seed": -1}, "seed"), ({"options": {"hint": 1}}, "hint")],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(showdown.InputError, match=cause):
        tasks.holdem(**arguments)


def test_the_manuals_examples_run(tmp_path):
    run_page(ROOT / "docs/frameworks/inspect.md", tmp_path)


@pytest.mark.parametrize("game", ["holdem", "count"])
def test_an_exam_has_the_score_of_showdown_run(game, evaluate):
    ours = showdown.run(game, sloppy, exam=True, episodes=25, seed=5)
    log = evaluate(getattr(tasks, game)(exam=True, episodes=25, seed=5), served(sloppy), epochs=2)
    theirs = figures(log)
    assert moves(records(log)) == moves(logged(ours.folder))
    found = [theirs[name] for name in ("ev_loss", "ev_loss_low", "ev_loss_high")]
    assert found == pytest.approx(list(ours.ev_loss.model_dump().values()))
    assert not {"ev", "realized"} & theirs.keys()
    by_sample = [sample.score.value["ev_loss"] for sample in log.samples]
    assert sum(by_sample) / 50 == pytest.approx(ours.ev_loss.mean)
    for name, part in ours.parts.items():
        assert theirs[f"ev_loss_{name}"] == pytest.approx(part.ev_loss)


@pytest.mark.parametrize(
    ("phases", "played"),
    [(("commentary", "final_answer"), ("raise_4x", None)), (("commentary",), ("check", "empty"))],
)
def test_only_the_final_answer_of_a_response_counts(evaluate, phases, played):
    texts = {"commentary": holdem_reply("check"), "final_answer": holdem_reply("raise_4x")}
    output = [openai_response(texts[each]).body["output"][1] | {"phase": each} for each in phases]
    answer = Response(openai_response("").body | {"output": output})
    task = tasks.holdem(options={"spots": ["AhKd"]})
    [record] = records(evaluate(task, lambda request: answer, model_args={"responses_api": True}))
    assert (record["action"], record["fallback"]) == played
    assert record["reasoning"] == texts["commentary"]


def test_the_benchmark_has_the_score_of_our_own_command(evaluate, small_benchmark):
    [ours] = showdown.benchmark(sloppy, episodes=small_benchmark).models
    theirs = figures(evaluate(tasks.benchmark(episodes=small_benchmark), served(sloppy)))
    assert ours.fallbacks
    assert [theirs[f"score{end}"] for end in ("", "_low", "_high")] == pytest.approx(
        [ours.score.mean, ours.score.low, ours.score.high]
    )
    assert theirs["reads"] == pytest.approx(ours.parts["reads"].score.mean)
    cut_short = evaluate(tasks.benchmark(episodes=small_benchmark), served(sloppy), limit=50)
    assert math.isnan(figures(cut_short)["score"])
