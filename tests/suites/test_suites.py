import json
import socket
import threading
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

import showdown
from support.cli import logged, scores, showdown_json, start_showdown, wait_until
from support.cli import showdown as command
from support.models import always_4x, holdem_reply, served, whimsical
from support.server import ChatServer, error

BOTS = """
game = "holdem"
episodes = 4
models = ["bot:optimal", "bot:passive"]
"""


def suite_file(text, name="suite.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def models(**urls):
    return "".join(f'[[models]]\nmodel = "{n}"\nbase_url = "{url}"\n' for n, url in urls.items())


def summaries(result):
    return {(cell["model"], cell["condition"]): cell["summary"] for cell in result["cells"]}


def test_repeating_the_model_flag_runs_each_and_ranks_them():
    flags = ("run", "holdem", "-n", 3, "-m", "bot:passive", "-m", "bot:optimal")
    result = showdown_json(*flags)
    entries = result["leaderboards"][0]["entries"]
    assert [entry["model"] for entry in entries] == ["bot:optimal", "bot:passive"]
    alone = showdown_json("run", "holdem", "-n", 3, "-m", "bot:passive")
    assert alone == result["runs"][0]  # its folder too
    folders = [run["folder"] for run in result["runs"]]
    assert showdown.report(*folders).model_dump(mode="json") == result
    assert showdown.report(folders) == showdown.report(*folders)

    assert "bot:optimal" in command(*flags, "--out", "both").stdout
    assert sorted(path.name for path in Path("both").iterdir()) == ["bot-optimal", "bot-passive"]


def test_a_model_that_is_named_twice_is_refused():
    refusal = command("run", "holdem", "-m", "bot:simple", "-m", "bot:simple", expect=2)
    assert "would share the folder" in refusal.stderr


def test_a_suite_of_several_games_exports_a_file_a_model_and_opens_from_its_folder():
    Path("all.toml").write_text(
        'game = ["holdem", "count"]\nepisodes = 1\nmodels = ["bot:random", "bot:optimal", "a", "b"]'
    )
    waiting = showdown_json("suite", "all.toml", "--export", "asked.jsonl")
    for name in ("a", "b"):
        requests = logged(".", f"asked.{name}.jsonl")
        assert [row["body"]["model"] for row in requests] == [name] * (30 + 1)
    opened = showdown_json("report", "runs/all")
    assert sorted(opened["cells"], key=json.dumps) == sorted(waiting["cells"], key=json.dumps)
    assert (opened["effects"], opened["complete"]) == ([], False)
    shown = " ".join(command("report", "runs/all").stdout.split())
    assert "holdem (antes a hand) count (chips a shoe)" in shown
    assert shown.index("bot:optimal") < shown.index("bot:random") < shown.index(" a ", 100)


def test_each_cell_is_the_run_that_its_keys_describe(serve):
    server = serve(served(whimsical))
    Path("folder").mkdir()
    Path("folder/prompt.txt").write_text("Reply with an action_type.")
    path = suite_file(
        f"""
        game = "holdem"
        episodes = 1
        temperature = 0.1
        options = {{ hints = false }}
        [[models]]
        model = "m"
        name = "hot"
        base_url = "{server.url}"
        temperature = 0.9
        [conditions.plain]
        [conditions.own-words]
        system_prompt_file = "prompt.txt"
        options = {{ chat = true }}
        """,
        "folder/test.toml",
    )
    cell = summaries(showdown_json("suite", path))["hot", "own-words"]
    assert Path(cell["folder"]) == Path("runs/test/own-words/hot")
    assert {request.body["temperature"] for request in server.requests} == {0.9}
    asked = len(server.requests)
    same = {"options": {"hints": False, "chat": True}, "temperature": 0.9, "base_url": server.url}
    resumed = showdown.run(
        "holdem",
        "m",
        episodes=1,
        system_prompt="Reply with an action_type.",
        out=cell["folder"],
        **same,
    )
    assert (scores(resumed), len(server.requests)) == (scores(cell), asked)


def test_an_effect_is_the_paired_change_in_loss_even_across_rulesets():
    rich = "[conditions.usual]\n[conditions.rich]\nruleset.blind_paytable.straight = '9:1'"
    result = showdown_json("suite", suite_file(BOTS + rich))
    cells, (optimal, passive) = summaries(result), result["effects"]
    usual, changed = (cells["bot:passive", name]["ev_loss"] for name in ("usual", "rich"))
    assert passive["difference"]["mean"] == pytest.approx(changed["mean"] - usual["mean"])
    assert (passive["baseline"], passive["condition"], passive["paired"]) == ("usual", "rich", True)
    assert passive["difference"]["mean"] > 0  # folding gives up more where straights pay more
    # Best play wins more too, but it loses nothing under either ruleset.
    assert (optimal["difference"]["mean"], optimal["within_noise"]) == (0, True)
    shown = command("suite", "suite.toml").stdout
    assert f"{passive['difference']['mean']:+.4f}" in shown.partition("Change in ev_loss")[2]


def test_exams_under_different_rulesets_are_not_paired_by_position():
    conditions = "[conditions.usual]\n[conditions.rich]\nruleset.blind_paytable.straight = '9:1'"
    text = BOTS.replace("episodes = 4", "episodes = 40\nexam = true") + conditions
    result = showdown_json("suite", suite_file(text))
    cells, effect = summaries(result), result["effects"][1]
    usual, changed = (cells["bot:passive", name]["ev_loss"]["mean"] for name in ("usual", "rich"))
    assert effect["difference"]["mean"] == pytest.approx(changed - usual)
    assert not effect["paired"]


def test_six_models_by_two_conditions_survive_a_kill_and_a_model_that_is_down():
    answered, hold = [], threading.Event()

    def respond(request):
        if len(answered) >= 30 and not hold.is_set():
            hold.wait()
            return error(500)  # to a process that is dead by now
        answered.append((request.body["model"], json.dumps(request.messages)))
        return whimsical(request.messages)

    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with ExitStack() as stack:
        stack.callback(hold.set)
        urls = {f"m{n}": stack.enter_context(ChatServer(respond)).url for n in range(5)}
        path = suite_file(
            'game = "holdem"\nepisodes = 1\nruleset.hands_per_session = 6\nconcurrency = 2\n'
            + models(**urls, down=f"http://127.0.0.1:{port}/v1")
            + "[conditions.hints]\n[conditions.none]\noptions.hints = false\n"
        )

        def on_disk():
            return sum(len(logged(folder)) for folder in Path("runs/suite").glob("*/*"))

        process = start_showdown("suite", path)
        wait_until(lambda: len(answered) >= 30 and on_disk() == len(answered))
        process.kill()
        process.wait()
        hold.set()

        stopped = command("suite", path, "--json", expect=1)
        cells = summaries(json.loads(stopped.stdout))
        assert {model for (model, _), run in cells.items() if not run["complete"]} == {"down"}
        assert "down: down at http://127.0.0.1" in stopped.stderr

        stack.enter_context(ChatServer(respond, port))
        result = showdown_json("suite", path)
    assert (result["complete"], len(result["cells"]), len(result["effects"])) == (True, 12, 6)
    assert (max(Counter(answered).values()), len(answered)) == (1, on_disk())


def test_models_of_one_server_take_turns_and_other_servers_do_not_wait(serve):
    busy, most, lock = Counter(), Counter(), threading.Lock()

    def respond(request):
        places = ("all", request.headers["Host"])
        with lock:
            busy.update(places)
            most.update(busy - most)
        time.sleep(0.05)
        with lock:
            busy.subtract(places)
        return always_4x(request.messages)

    shared, other = serve(respond).url, serve(respond).url
    top = 'game = "holdem"\nepisodes = 1\nruleset.hands_per_session = 8\nconcurrency = 1\n'
    command("suite", suite_file(top + models(a=shared, b=shared, c=other)))
    assert sorted(most.values()) == [1, 1, 2]


def test_one_cost_cap_holds_for_all_models_and_across_resumes(serve):
    servers = [serve(served(always_4x)) for _ in range(2)]
    # Each reply has 1,000 input tokens, and so costs 1.
    top = 'game = "holdem"\nepisodes = 1\ninput_price = 1000\noutput_price = 0\nmax_cost = {}\n'
    listed = models(a=servers[0].url, b=servers[1].url)
    for cap, expect in [(10, 1), (10, 1), (25, 1), (100, 0)]:
        done = command("suite", suite_file(top.format(cap) + listed), expect=expect)
        asked = sum(len(server.requests) for server in servers)
        assert min(cap, 60) <= asked <= cap + len(servers)
        assert (f"of --max-cost {cap}" in done.stderr) == bool(expect)


def test_a_quick_model_does_not_spend_what_a_slow_one_has_in_flight(serve):
    answer = served(always_4x)

    def slow(request):
        if len(servers[0].requests) > 1:  # the first reply shows the price, and the rest follow it
            time.sleep(1)
        return answer(request)

    def quick(request):
        wait_until(lambda: len(servers[0].requests) > 5)
        return answer(request)

    servers = [serve(slow), serve(quick)]
    top = 'game = "holdem"\nepisodes = 1\ninput_price = 1000\noutput_price = 0\nmax_cost = 10\n'
    command("suite", suite_file(top + models(a=servers[0].url, b=servers[1].url)), expect=1)
    assert 10 <= sum(len(server.requests) for server in servers) <= 12


def test_a_missing_key_stops_only_its_model():
    done = command("suite", suite_file(BOTS.replace("bot:passive", "openai:x")), "--json", expect=1)
    assert [cell["summary"]["complete"] for cell in json.loads(done.stdout)["cells"]] == [
        True,
        False,
    ]
    assert "set OPENAI_API_KEY" in done.stderr


def test_a_dry_run_counts_the_calls_and_touches_nothing(serve):
    server = serve(lambda request: holdem_reply("check"))
    path = suite_file('game = "count"\nepisodes = 2\n' + models(a=server.url, b=server.url))
    cells = showdown_json("suite", path, "--dry-run")["cells"]
    cards = showdown.games.make("count").options.cards
    assert [cell["expected_calls"] for cell in cells] == [2 * cards] * 2
    assert f"about {4 * cards} calls" in command("suite", path, "--dry-run").stdout
    assert (server.requests, Path("runs").exists()) == ([], False)


def test_a_changed_condition_is_refused_before_any_request():
    command("suite", suite_file(BOTS + "[conditions.a]"))
    refused = command("suite", suite_file(BOTS + "[conditions.a]\nseed = 1"), expect=2)
    assert "holds another run: seed differs" in refused.stderr


def test_a_file_saved_on_windows_reads_the_same():
    Path("saved.toml").write_bytes(BOTS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert showdown_json("suite", "saved.toml")["complete"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game = holdem", "not valid TOML"),
        ('game = "holdem"', "models: Field required"),
        ('models = ["bot:random"]', "name the game"),
        ('game = "holdem"\n[[models]]\nseed = 1', "model 1 needs a `model`"),
        (BOTS + "temprature = 1", "unknown key 'temprature'"),
        (BOTS + "options = 3", "options must be a table"),
        (BOTS + "[conditions.x]\nseed = -1", "bot:optimal under 'x': run settings: seed"),
        (BOTS + "[conditions.x]\nmodel = 'bot:random'", "cannot set `model`"),
        (BOTS + "[conditions.x]\nsystem_prompt_file = 'absent.txt'", "cannot read absent.txt"),
        (BOTS + "[conditions.a]\n[conditions.A]", "would share the folder"),
        (BOTS.replace("passive", "pasive"), "has no 'bot:pasive'"),
        (BOTS.replace("bot:passive", "gpt"), "cannot tell where model 'gpt' is"),
        (BOTS.replace("bot:passive", "ollama:x") + "max_cost = 1", "needs input_price"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_anything_runs(text, cause):
    assert cause in command("suite", suite_file(text), expect=2).stderr
    assert not Path("runs").exists()


def test_a_name_cannot_lead_out_of_the_suites_folder():
    result = showdown_json("suite", suite_file(BOTS + '[conditions."../../up"]'), "--out", "out")
    assert Path(result["cells"][0]["summary"]["folder"]) == Path("out/up/bot-optimal")
