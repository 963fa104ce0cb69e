"""The five parts are one sitting: its cap, its server and its faults count across them."""

import json
import math
import threading
from itertools import count
from pathlib import Path

import pytest

import showdown
from support.cli import logged, showdown_json
from support.cli import showdown as command
from support.exams import SMALL_PART
from support.models import served, whimsical
from support.server import completion, error

pytestmark = pytest.mark.usefixtures("small_benchmark")

SMALL = ("benchmark", "-n", SMALL_PART, "--concurrency", 1, "--out", "out")
DEAR = {"input_price": 1000, "output_price": 0}  # 1 for each request
CUT_OFF = completion("Let me think", finish_reason="length")


def named(name, messages):
    response = completion(whimsical(messages))
    response.body["model"] = name
    return response


def write_results(requests, answer, first=0):
    lines = (
        {"custom_id": row["custom_id"], "response": {"status_code": 200, "body": body}}
        for number, row in enumerate(logged(".", requests))
        for body in [answer(number, row["body"]["messages"]).body]
    )
    # As if each line had been a file of its own, saved on Windows.
    marked = [f"\ufeff{json.dumps(line)}" for line in lines]
    Path("results.jsonl").write_text("\n".join(marked[first:]), "utf-8")


@pytest.mark.parametrize("resumed", [False, True])
def test_another_model_in_a_later_part_stops_it(serve, resumed):
    numbers = count()
    server = serve(lambda request: named("AB"[next(numbers) >= SMALL_PART], request.messages))
    sit = (*SMALL, "-m", "a", "--base-url", server.url, "--input-price", 1000, "--output-price", 0)
    if resumed:
        command(*sit, "--max-cost", SMALL_PART, expect=1)
    assert "by 'A', and now by 'B'" in command(*sit, expect=1).stderr
    assert len(server.requests) == SMALL_PART + 1
    assert showdown_json(*sit, "--allow-model-change")["complete"]


@pytest.mark.parametrize(("questions", "good"), [(4, 0), (SMALL_PART, SMALL_PART - 2)])
def test_a_streak_that_spans_two_parts_is_scored_in_neither(serve, questions, good):
    numbers, mended = count(), []
    server = serve(lambda r: whimsical(r.messages) if mended or next(numbers) < good else CUT_OFF)
    sit = (*SMALL, "-n", questions, "-m", "a", "--base-url", server.url, "--json")
    stopped = command(*sit, expect=1)
    assert "--max-tokens" in stopped.stderr
    assert json.loads(stopped.stdout)["models"][0]["questions"] == good
    mended.append(True)
    [model] = json.loads(command(*sit).stdout)["models"]
    assert (model["complete"], model["fallbacks"]) == (True, 0)


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        (lambda n, messages: CUT_OFF if 10 <= n < 22 else named("A", messages), 48),
        (lambda n, messages: named("AB"[n >= SMALL_PART], messages), SMALL_PART),
    ],
    ids=["streak", "another model"],
)
def test_a_batch_is_watched_across_parts_too(answer, kept):
    sit = (*SMALL, "-m", "openai:a")
    command(*sit, "--export", "asked.jsonl")
    write_results("asked.jsonl", answer)
    done = command(*sit, "--replies", "results.jsonl", "--json", expect=1)
    [model] = json.loads(done.stdout)["models"]
    assert (model["questions"], model["fallbacks"]) == (kept, 0)


def test_another_model_in_a_later_batch_for_an_earlier_part_stops_it():
    sit = (*SMALL, "-m", "openai:a", "--export", "asked.jsonl")
    command(*sit)
    write_results("asked.jsonl", lambda n, messages: named("A", messages), first=SMALL_PART)
    command(*sit, "--replies", "results.jsonl")
    write_results("asked.jsonl", lambda n, messages: named("B", messages))
    assert "now by 'B'" in command(*sit, "--replies", "results.jsonl", expect=1).stderr


def test_seeds_that_other_models_answered_are_not_pooled(serve):
    names = ["A"]
    server = serve(lambda request: named(names[-1], request.messages))
    for seed in (0, 1):
        command(*SMALL, "-n", 2, "-m", "a", "--base-url", server.url, "--seed", seed)
        names.append("B")
    assert [each.seeds for each in showdown.report("out").models] in ([[0], [1]], [[1], [0]])


@pytest.mark.parametrize(("fails_at", "kept", "fallbacks"), [(12, 11, 0), (15, 15, 1)])
def test_a_parts_last_timeout_stands_only_if_the_server_answered_later(
    serve, fails_at, kept, fallbacks
):
    numbers, asked_next = count(), threading.Event()

    def respond(request):
        number = next(numbers)
        if number == SMALL_PART - 1:
            asked_next.wait()
        elif number == SMALL_PART:
            asked_next.set()
        return error(401) if number >= fails_at else whimsical(request.messages)

    flags = ("-m", "a", "--base-url", serve(respond).url, "--deadline", 2, "--json")
    [model] = json.loads(command(*SMALL, *flags, expect=1).stdout)["models"]
    assert (model["questions"], model["fallbacks"]) == (kept, fallbacks)


def test_a_streak_that_a_stop_cut_short_is_asked_again(serve):
    numbers = count()
    server = serve(lambda r: CUT_OFF if 2 <= next(numbers) < 6 else whimsical(r.messages))
    settings = {"episodes": SMALL_PART, "out": "out", "base_url": server.url, "concurrency": 1}
    assert showdown.benchmark("a", max_cost=6, **settings, **DEAR).models[0].fallbacks == 4
    assert showdown.benchmark("a", **settings).models[0].fallbacks == 0


def test_a_models_own_cap_is_for_all_its_parts(serve):
    server = serve(served(whimsical))
    own = "".join(f"{name} = {value}\n" for name, value in DEAR.items())
    Path("models.toml").write_text(
        f'[[models]]\nmodel = "a"\nbase_url = "{server.url}"\nmax_cost = 13\n{own}'
    )
    for _ in range(2):
        assert "--max-cost 13" in command(*SMALL, "--models", "models.toml", expect=1).stderr
        assert len(server.requests) == 13


def test_the_cap_stops_no_bot_and_the_table_scores_no_unfinished_model(serve):
    server = serve(served(whimsical))
    settings = {"episodes": SMALL_PART, "out": "out", "base_url": server.url, **DEAR}
    showdown.benchmark("a", max_cost=13, **settings)
    bot, model = showdown.benchmark(["a", "bot:textbook"], max_cost=13, **settings).models
    assert (bot.complete, model.complete) == (True, False)
    weights = {(row["model"], math.isnan(row["weight"])) for row in showdown.decisions("out")}
    assert weights == {("a", True), ("bot:textbook", False)}


@pytest.mark.parametrize(
    "file",
    [
        'base_url = "OWN"\nmodels = [{ model = "hosted", api_key_var = "HOSTED_KEY" }]',
        'models = [{ model = "openai:hosted", api_key_var = "HOSTED_KEY" }]',
    ],
)
@pytest.mark.parametrize("model", ["local", "openai:local"])
def test_a_flag_does_not_send_a_files_key_to_another_server(file, model, serve, monkeypatch):
    own, local = serve(served(whimsical)), serve(served(whimsical))
    monkeypatch.setenv("HOSTED_KEY", "sk-for-the-hosted-one")
    Path("models.toml").write_text(file.replace("OWN", own.url))
    flags = ("--models", "models.toml", "-m", model, "--base-url", local.url)
    assert "base_url" in command(*SMALL, *flags, expect=2).stderr
    assert not local.requests


def test_a_new_key_in_the_url_resumes(serve):
    server = serve(served(whimsical))
    for key in ("a" * 12, "b" * 12):
        command("benchmark", "-n", 2, "-m", "a", "--base-url", f"{server.url}?key={key}")
    assert len(server.requests) == 10


def test_a_result_of_fewer_questions_than_are_stored_says_so(results):
    done = command("benchmark", "-n", 6, "-m", "bot:optimal", "--out", results)
    assert done.stderr.count("12 questions a part. This result is of the first 6") == 1
