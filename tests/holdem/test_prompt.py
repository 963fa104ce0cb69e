import json
from pathlib import Path

from showdown import games
from support.cli import logged, showdown, showdown_json
from support.models import always_4x, holdem_reply, served

GOLDEN = Path(__file__).parents[1] / "golden" / "holdem-1.prompt.txt"


def prompt(**options):
    return games.make("holdem", options).system_prompt


def stated_ruleset(text):
    return next(line for line in text.splitlines() if line.startswith('{"ante"'))


def test_the_prompt_is_the_one_that_its_version_names():
    game = games.make("holdem")
    assert GOLDEN.name.startswith(game.prompt_version)
    assert game.system_prompt == GOLDEN.read_text("utf-8").removesuffix("\n")


def test_the_ruleset_is_compact_json_with_sorted_keys():
    line = stated_ruleset(prompt())
    assert line == json.dumps(json.loads(line), sort_keys=True, separators=(",", ":"))


def test_chat_changes_the_last_line():
    assert "must be the empty string" in prompt().splitlines()[-1]
    assert "delivered to nobody" in prompt(chat=True).splitlines()[-1]


def test_a_table_message_is_logged_and_reaches_no_later_prompt():
    session = games.make("holdem", {"chat": True}).episode()
    reply = json.loads(holdem_reply("check")) | {"table_message": "Nice hand"}
    record = session.submit("0/preflop", json.dumps(reply))
    assert (record.fields["table_message"], record.faults) == ("Nice hand", ())
    assert "Nice hand" not in str(session.open_decisions())


def test_the_hint_is_withheld_on_request_and_where_it_would_be_wrong():
    def hinted(**options):
        game = games.make("holdem", options)
        shown = "preflop" in json.loads(stated_ruleset(game.system_prompt))["reference"]
        assert game.traits.conditions["hints"] == shown
        return shown

    assert hinted()
    assert hinted(ruleset={"ante": 20})
    assert not hinted(hints=False)
    assert not hinted(ruleset={"raise_multiples_of_ante": {"preflop": [3]}})


def test_the_prose_follows_the_ruleset():
    text = prompt(hints=False, ruleset={"ante": 20, "blind_paytable": {"royal_flush": "200:1"}})
    assert "royal flush 200:1" in text
    assert "raise_4x to bet 80 chips" in text
    assert "500" not in text


def test_a_users_prompt_is_sent_and_logged_byte_for_byte(serve):
    text = "\ufeffJoue {bien}.\r\n\n  ♠ \n"
    Path("prompt.txt").write_bytes(text.encode())
    server = serve(served(always_4x))
    showdown(
        *("run", "holdem", "-n", 1, "-m", "m", "--base-url", server.url),
        *("--system-prompt", "prompt.txt", "--out", "run"),
    )
    assert {request.messages[0]["content"] for request in server.requests} == {text}
    assert json.loads(Path("run/run.json").read_bytes())["system_prompt"] == text
    assert showdown_json("report", "run")["conditions"]["prompt"] == "custom"
    assert len(logged("run")) == 30
