"""A secret is hidden however a server spells it, and wherever the user gave it."""

import html
import json
from base64 import b64encode
from itertools import product
from urllib.parse import quote, quote_plus

import pytest

import showdown
from showdown import RunStopped
from showdown._models import ModelSettings
from showdown._models.redaction import redactor_for
from showdown._models.secrets import HIDDEN, Redactor
from showdown.games import Reply
from support.server import Response

KEY = "sk-s3cr3t/01234+56789=="
SPELLINGS = {
    "as it is": str,
    "JSON": lambda text: json.dumps(text)[1:-1],
    "PHP's JSON": lambda text: json.dumps(text)[1:-1].replace("/", r"\/"),
    "Go's JSON": lambda text: json.dumps(text)[1:-1].replace("&", r"\u0026"),
    "percent": quote,
    "form": quote_plus,
    "HTML": html.escape,
}
OF_EVERY_CHARACTER = {
    "JSON": lambda text: "".join(f"\\u{ord(each):04X}" for each in text),
    "percent": lambda text: "".join(f"%{ord(each):02x}" for each in text),
    "decimal entities": lambda text: "".join(f"&#{ord(each):03};" for each in text),
    "hex entities": lambda text: "".join(f"&#x{ord(each):X};" for each in text),
}


@pytest.mark.parametrize("secret", [KEY, "pa\"ss\\w'o rd<é🂡>\n%41&"], ids=["key", "password"])
def test_a_secret_is_hidden_under_any_two_escapings(secret):
    redact = Redactor([secret])
    for inner, outer in product(SPELLINGS, repeat=2):
        spelled = SPELLINGS[outer](SPELLINGS[inner](secret))
        assert redact(f"Bad key {spelled}.") == f"Bad key {HIDDEN}.", (inner, outer)


@pytest.mark.parametrize("name", OF_EVERY_CHARACTER)
def test_a_secret_is_hidden_though_every_character_is_escaped(name):
    assert Redactor([KEY])(OF_EVERY_CHARACTER[name](KEY)) == HIDDEN


def test_other_text_and_placeholders_are_left_alone():
    text = f"EMPTY {KEY.upper()} {KEY[:-3]} 100% \\/ &amp;"
    assert Redactor([KEY, "EMPTY", ""])(text) == text


@pytest.mark.parametrize(
    "echoed", [KEY, KEY.replace("+", " "), KEY.replace("/", r"\/"), quote(KEY)]
)
def test_a_query_key_that_a_server_repeats_is_hidden(serve, echoed):
    server = serve(lambda request: Response(f'{{"problem": "Bad key {echoed}"}}', 401))
    with pytest.raises(RunStopped, match=r"Bad key \[hidden\]") as stop:
        showdown.run("holdem", "m", base_url=f"{server.url}?key={KEY}", options={"spots": ["AhKd"]})
    assert "s3cr3t" not in str(stop.value)


@pytest.mark.parametrize(
    ("settings", "environment"),
    [
        ({"model": "anthropic:m"}, {"ANTHROPIC_API_KEY": f"{KEY}\n"}),
        ({}, {"OPENAI_API_KEY": KEY}),
        ({"api_key_var": "MINE"}, {"MINE": KEY}),
        ({"model": "openai:m"}, {"OPENAI_BASE_URL": f"http://localhost/v1?key={KEY}"}),
        ({"base_url": f"http://localhost/v1?{quote(KEY, safe='')}"}, {}),
        ({"base_url": f"http://me:{quote(KEY, safe='')}@localhost/v1"}, {}),
        ({"extra_headers": {"Authorization": f"Token {KEY}", "X-Team": "${UNSET}"}}, {}),
        ({"extra_headers": {"Cookie": "key=${MINE}; theme=dark"}}, {"MINE": KEY}),
        ({"extra_body": {"keys": [{"api_key": KEY}]}, "api_key_var": "UNSET"}, {}),
    ],
)
def test_every_secret_of_a_seat_is_hidden_in_a_reply(monkeypatch, settings, environment):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    redactor = redactor_for(ModelSettings(**{"model": "m", "deadline": 1} | settings))
    texts = ("text", "reasoning", "refusal", "finish_reason", "model")
    hidden = redactor.reply(Reply(**dict.fromkeys(texts, KEY), retries=2))
    assert hidden == Reply(**dict.fromkeys(texts, HIDDEN), retries=2)


def test_a_password_is_hidden_as_its_header_holds_it():
    settings = ModelSettings(model="m", deadline=1, base_url="http://me:p%40ss@localhost/v1")
    assert redactor_for(settings)(b64encode(b"me:p@ss").decode()) == HIDDEN
