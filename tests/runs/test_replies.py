"""What a model can send back, through a real server: what is played, and what is counted."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import showdown
from showdown import games
from showdown.games import Reply
from support.cli import logged
from support.models import holdem_reply
from support.server import completion

RAISE, CHECK = holdem_reply("raise_4x"), holdem_reply("check")
FORMAT = games.make("holdem").reply_format
OBSERVATION = games.make("holdem").episode().open_decisions()[0].prompt


def altered(**fields):
    members = json.loads(RAISE) | fields
    return json.dumps({name: value for name, value in members.items() if value is not None})


@pytest.fixture
def ask(serve):
    def ask(answer, options=None, **settings):
        server = serve(answer if callable(answer) else lambda request: answer)
        options = {"spots": ["AhKd"], **(options or {})}
        summary = showdown.run("holdem", "m", base_url=server.url, options=options, **settings)
        [record] = logged(summary.folder)
        return record, summary

    return ask


PLAYED_CLEANLY = {
    "bare": RAISE,
    "padded": f"\n  {RAISE}\n",
    "draft in think": f"<think>{CHECK}</think>\n{RAISE}",
    "draft before a lone end tag": f"Perhaps {CHECK}</think>{RAISE}",
    "stray end tag after the answer": f"<think>{CHECK}</think>{RAISE}</think>",
    "stray end tags and no opening": f"{CHECK}</think>{RAISE}\n</think>\n</think>\n",
    "second draft before a stray end tag": f"<think>Hm</think>{CHECK}</think>{RAISE}",
    "thinking after the answer": f"{RAISE}<reasoning>Not {CHECK}</reasoning>",
    "thinking between two answers": f"{CHECK}<think>No.</think>{RAISE}",
    "tags inside thinking": f"<think><reflection>Hm</reflection>{CHECK}</think>{RAISE}",
    "draft in a tag of any name": f"<plan>Perhaps {CHECK}</plan>\n{RAISE}",
    "tag quoted in the answer": altered(rationale="I will not </think> twice."),
    "object quoted in the answer": altered(rationale=CHECK),
    "text and thinking parts": completion(
        [
            {"type": "thinking", "thinking": [{"type": "text", "text": CHECK}]},
            {"type": "text", "text": RAISE[:9]},
            {"type": "text", "text": RAISE[9:]},
        ]
    ),
    "draft in reasoning_content": completion(RAISE, reasoning_content=CHECK),
    "whole at the token limit": completion(RAISE, finish_reason="length"),
}

THINKING = [
    ("<think>", "</think>"),
    ("<Thinking>", "</Thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<inner_monologue>", "</inner_monologue>"),
    ("<mm:think>", "</mm:think>"),
    ("<think:6124c78e>", "</think:6124c78e>"),
    ('<think mode="deep">', "</think>"),
    ("<|think|>", "<|/think|>"),
    ("<|reasoning_start|>", "<|reasoning_end|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<seed:think>", "</seed:think>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel|>analysis<|message|>", "<|channel|>final <|constrain|>json<|message|>"),
    ("analysis", "assistantfinal"),
]

PLAYED_WITH_A_FAULT = {
    "code fence": (f"```json\n{RAISE}\n```", "not_json_only"),
    "stray brace": (f'I like {{ this "hand". {RAISE}', "not_json_only"),
    "unclosed object first": (f'Say {{"a": {RAISE}', "not_json_only"),
    "other block first": (f"```python\nx = {{1: 2}}\n```\n```\n{RAISE}\n```", "not_json_only"),
    "schema echoed": (f"{json.dumps(FORMAT.schema())}\n{RAISE}", "not_json_only"),
    "observation echoed": (f"{OBSERVATION}\n{RAISE}", "not_json_only"),
    "template echoed": (f"{holdem_reply('raise_4x | check')} {RAISE}", "not_json_only"),
    "the same action twice": (f"{RAISE}\n{RAISE}", "not_json_only"),
    "raw line break": (RAISE.replace("Because.", "Be\ncause."), "not_json_only"),
    "no last brace": (RAISE[:-1], "not_json_only"),
    "a comma for the last brace": (RAISE[:-1] + ",\n", "not_json_only"),
    "no last brace in a fence": (f"```json\n{RAISE[:-1]}\n```\nGood luck.", "not_json_only"),
    "answer in a tag": (f"<answer>{RAISE}</answer>", "not_json_only"),
    "answer in a tag of any name": (f"<move>{RAISE}</move>", "not_json_only"),
    "plan, then answer": (f"<plan>{CHECK}</plan><answer>{RAISE}</answer>", "not_json_only"),
    "heading in brackets": (f"[Reasoning] Strong cards.\n[Answer] {RAISE}", "not_json_only"),
    "prose after late thinking": (f"{RAISE}<analysis>Hm</analysis>Done.", "not_json_only"),
    "trailing comma": (RAISE[:-1] + ",}", "not_json_only"),
    "single quotes": (RAISE.replace('"', "'"), "not_json_only"),
    "curly quotes": (re.sub('"(.*?)"', r"“\1”", RAISE), "not_json_only"),
    "bare names": (re.sub(r'"(\w+)":', r"\1:", RAISE), "not_json_only"),
    "bare quotes": (RAISE.replace("Because.", 'A "big {slick}", so.'), "not_json_only"),
    "bad escape": (RAISE.replace("Because.", r"Wins \$4."), "not_json_only"),
    "broken draft": (f"{CHECK[:-1]},}}</think>Go: {RAISE[:-1]},}} Done.", "not_json_only"),
    "spelling": (altered(action_type=" Raise_4X "), "action_spelling"),
    "missing field": (altered(rationale=None), "missing:rationale"),
    "field of another type": (altered(rationale=3), "invalid:rationale"),
    "extra field": (altered(confidence=1), "extra_field"),
    "message with chat off": (altered(table_message="Hi"), "too_long:table_message"),
}

NOT_PLAYED = {
    "prose": ("I will raise_4x.", "malformed"),
    "two actions": (f"{RAISE}\n{CHECK}", "malformed"),
    "two actions in one object": (RAISE[:-1] + ', "action_type": "check"}', "malformed"),
    "two actions, one broken": (f"{RAISE}\n{CHECK[:-1]},}}", "malformed"),
    "two in a broken object": (RAISE[:-1] + ', "action_type": "check",}', "malformed"),
    "another in bare quotes": (RAISE.replace("Because.", CHECK), "malformed"),
    "two actions, each in a tag": (
        f"<option>{RAISE}</option><option>{CHECK}</option>",
        "malformed",
    ),
    "an answer in a tag, and another": (f"<answer>{CHECK}</answer>{RAISE}", "malformed"),
    "two actions and no last brace": (RAISE[:-1] + ', "action_type": "check"', "malformed"),
    "ends inside a string": (RAISE[:-4], "malformed"),
    "no last brace, for no stated reason": (
        completion(RAISE[:-1], finish_reason=None),
        "malformed",
    ),
    "last brace cut off": (completion(RAISE[:-1], finish_reason="length"), "truncated"),
    "prose after a stray end tag": (f"<think>Hm</think>{RAISE}</think>No, I check.", "malformed"),
    "only a draft in reasoning tags": (f"<reasoning>Perhaps {RAISE}</reasoning>", "empty"),
    "only a draft before a lone end tag": (f"Perhaps {RAISE}</think>", "empty"),
    "only a draft after an inner tag": (f"<think><analysis></analysis>{RAISE}</think>", "empty"),
    "action that is no string": (altered(action_type=["raise_4x"]), "malformed"),
    "another street's action": (holdem_reply("raise_2x"), "illegal"),
    "unknown action": (holdem_reply("all_in"), "illegal"),
    "empty": ("", "empty"),
    "null": (completion(None), "empty"),
    "only a draft": (f"<think>{RAISE}</think>", "empty"),
    "cut off": (completion(RAISE[:-9], finish_reason="length"), "truncated"),
    "cut off thinking": (completion(f"<think>{RAISE} but", finish_reason="length"), "truncated"),
    "refusal": (completion(None, refusal="I cannot gamble."), "refusal"),
    "content filter": (completion(RAISE, finish_reason="content_filter"), "refusal"),
}


@pytest.mark.parametrize("name", PLAYED_CLEANLY)
def test_a_clean_answer_is_played_even_when_strict(ask, name):
    record, summary = ask(PLAYED_CLEANLY[name], strict=True)
    assert (record["action"], record["faults"], summary.format_rate) == ("raise_4x", [], 1)


@pytest.mark.parametrize("name", PLAYED_WITH_A_FAULT)
def test_a_readable_action_is_played_and_its_fault_counted(ask, name):
    text, fault = PLAYED_WITH_A_FAULT[name]
    record, summary = ask(text)
    assert (record["action"], record["reply"]) == ("raise_4x", text)
    assert (summary.faults, summary.fallbacks, summary.format_rate) == ({fault: 1}, {}, 0)
    record, summary = ask(text, strict=True)
    assert (record["action"], summary.fallbacks) == ("check", {"malformed": 1})


@pytest.mark.parametrize("name", NOT_PLAYED)
def test_without_one_legal_action_the_fallback_is_played_and_graded(ask, name):
    answer, kind = NOT_PLAYED[name]
    record, summary = ask(answer)
    assert (record["action"], summary.fallbacks, summary.format_rate) == ("check", {kind: 1}, 0)
    assert record["loss"] == record["values"]["raise_4x"] - record["values"]["check"] > 0


@pytest.mark.parametrize(("opens", "closes"), THINKING)
def test_a_draft_is_never_played_in_any_familys_markup(opens, closes):
    for opening in (opens, ""):  # the chat template may have written it
        draft = f"{opening}Maybe {CHECK} but"
        reading = FORMAT.read(f"{draft}{closes}{RAISE}", strict=True)
        assert reading.action == "raise_4x"
        assert FORMAT.read(Reply(draft, finish_reason="length")).fallback == "truncated"
    assert FORMAT.read(f"{opens}Maybe {CHECK}").fallback == "empty"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(f"```json\n{RAISE}\n```\nI raise because", finish_reason="length"),
        Reply(f"Hm.</think>So: {RAISE} I raise because", finish_reason="length"),
        Reply(f"So: {RAISE} I raise because", reasoning="Hm.", finish_reason="length"),
    ],
)
def test_an_answer_that_cannot_be_a_draft_is_played_though_the_rest_is_cut_off(reply):
    assert FORMAT.read(reply).action == "raise_4x"


def test_a_field_given_twice_is_a_fault():
    assert FORMAT.read(RAISE[:-1] + ', "rationale": ""}').faults == ("repeated_field",)


def test_the_repair_library_is_loaded_only_for_a_broken_object():
    script = f"""
import sys
from showdown.games import ReplyFormat
read = ReplyFormat("action_type", ("check",)).read
assert read({CHECK!r}).action and read({f"So {{a: 1}} {CHECK}"!r}).action
assert "json_repair" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(("chars", "faults"), [(240, []), (241, ["too_long:table_message"])])
def test_a_table_message_is_measured_in_characters(ask, chars, faults):
    record, _ = ask(altered(table_message="🂡" * chars), {"chat": True})
    assert (record["action"], record["faults"]) == ("raise_4x", faults)


@pytest.mark.parametrize("content", [None, ""])
def test_an_answer_in_the_reasoning_alone_is_logged_and_not_played(ask, content):
    record, summary = ask(completion(content, reasoning_content=RAISE))
    assert (record["fallback"], record["reasoning"]) == ("empty", RAISE)
    assert any("--reasoning-parser" in note for note in summary.notes)


def test_thinking_that_reached_no_answer_is_not_blamed_on_the_server(ask):
    record, summary = ask(completion("", reasoning_content="Hm, what action_type?"))
    assert (record["fallback"], "parser" in str(summary.notes)) == ("empty", False)


@pytest.mark.parametrize("finish_reason", ["tool_calls", "stop"])
def test_an_answer_in_a_tool_call_is_logged_and_not_played(ask, finish_reason):
    calls = [{"type": "function", "function": {"name": "act", "arguments": RAISE}}]
    record, summary = ask(completion(None, tool_calls=calls, finish_reason=finish_reason))
    assert (record["fallback"], record["reasoning"]) == ("empty", RAISE)
    assert any("--tool-call-parser" in note for note in summary.notes)


def test_many_refusals_bring_a_warning(ask):
    _, summary = ask(completion("", finish_reason="content_filter"))
    assert any("content filter" in note for note in summary.notes)


def test_a_truncated_reply_brings_advice(ask):
    _, summary = ask(completion("Well,", finish_reason="length"))
    assert any("--max-tokens" in note for note in summary.notes)


def test_a_late_reply_takes_the_fallback(ask):
    record, _ = ask(lambda request: time.sleep(4) or RAISE, deadline=1)
    assert (record["action"], record["fallback"]) == ("check", "timeout")


HOSTILE = {
    "braces": "{" * 900_000,
    "open objects": '{"a":' * 190_000,
    "open strings": '{"' * 450_000,
    "deep lists": '{"a":' + "[" * 400_000 + "]" * 400_000 + "}",
    "think tags": "<think>" * 130_000,
    "headings": "[reason]" * 30_000,
    "end tags": "</think>" * 30_000,
    "single quotes": "{'" * 450_000,
    "broken answers": "{action_type: " * 70_000,
    "one long broken answer": "{'action_type': '" + "' " * 450_000 + "}",
    "slow to repair": '{"action_type": "check", "a": ' + "(" * 19_000 + "}",
    "channels": "<|channel|>final" * 60_000,
    "long number": '{"a":' + "9" * 900_000 + "}",
    "past the limit": RAISE + " " * 3_000_000,
}


@pytest.mark.parametrize("name", HOSTILE)
def test_megabytes_of_nonsense_are_a_fallback_and_the_log_stays_readable(ask, name):
    record, summary = ask(HOSTILE[name])
    assert record["fallback"] in ("malformed", "empty")
    assert len(record["reply"]) <= 1_000_000
    assert showdown.report(summary.folder) == summary


@pytest.mark.parametrize("odd", ["\ud83d", "\u2028", "\x00", "\r\x85"], ids=ascii)
def test_odd_characters_leave_one_readable_line(ask, odd):
    record, summary = ask(altered(rationale=f"a{odd}b") + odd)
    assert record["action"] == "raise_4x"
    assert len(Path(summary.folder, "decisions.jsonl").read_text("utf-8").splitlines()) == 1
    assert showdown.report(summary.folder) == summary


SCRAPS = st.lists(st.sampled_from([*"{}[]\"':,\\ ", "check", "action_type", "<think>", "\ud800"]))


@given(SCRAPS.map("".join) | st.text())
def test_any_text_is_read_as_an_action_or_a_fallback(text):
    reading = FORMAT.read(text)
    assert (reading.action is None) != (reading.fallback is None)


@given(st.text(), st.text(st.characters(exclude_characters='"<')))
def test_the_answer_survives_any_rationale_and_any_prose_around_it(rationale, prose):
    reading = FORMAT.read(prose + altered(rationale=rationale) + prose)
    assert (reading.action, reading.fields["rationale"]) == ("raise_4x", rationale)
