"""The real harness against a real server, held against `showdown run`."""

import pytest
from lm_eval import simple_evaluate
from lm_eval.tasks import TaskManager

import showdown
from showdown.integrations.lm_eval import INCLUDE_PATH
from support.models import served, whimsical
from support.pages import ROOT, run_page


@pytest.fixture(autouse=True)
def _the_harness_keeps_its_files_here(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))


def sloppy(messages):
    reply = whimsical(messages)
    return ("I pass on that.", f"So:\n\n{reply}", reply, reply)[len(messages[-1]["content"]) % 4]


@pytest.mark.parametrize(
    ("game", "options"), [("holdem", {"hints": False}), ("count", {"winners": 5, "losers": 5})]
)
def test_the_harness_sends_a_runs_requests_and_gets_its_score(game, options, serve):
    server, same = serve(served(sloppy)), {"episodes": 40, "seed": 3, "options": options}
    metadata = {"showdown": {"game": game, **same}}
    theirs = simple_evaluate(
        model="local-chat-completions",
        model_args={"model": "m", "base_url": f"{server.url}/chat/completions"},
        tasks=["showdown"],
        task_manager=TaskManager(
            include_path=INCLUDE_PATH, include_defaults=False, metadata=metadata
        ),
        apply_chat_template=True,
    )["results"]["showdown"]

    asked = []
    ours = showdown.run(game, lambda m: asked.append(m) or sloppy(m), exam=True, **same)
    assert sorted(str(r.messages) for r in server.requests) == sorted(map(str, asked))
    assert not any(request.body.get("stop") for request in server.requests)
    interval = [theirs[f"ev_loss{end},none"] for end in ("", "_low", "_high")]
    assert interval == pytest.approx([ours.ev_loss.mean, ours.ev_loss.low, ours.ev_loss.high])
    assert theirs["format_rate,none"] == pytest.approx(ours.format_rate)
    assert theirs["fallback_rate,none"] == pytest.approx(sum(ours.fallbacks.values()) / 40)


def test_the_manuals_examples_run(tmp_path):
    run_page(ROOT / "docs/frameworks/lm-eval.md", tmp_path)
