import json
import math
from itertools import count
from statistics import fmean

import pytest

import showdown
from showdown import games
from support.cli import logged, scores, showdown_json
from support.cli import showdown as command
from support.models import served, whimsical
from support.server import error


def always(text):
    return lambda messages: text


def run(model, episodes=12, **options):
    return showdown.run("poker", model, episodes=episodes, options=options)


def test_best_play_beats_every_other_bot_on_the_default_rows():
    best = showdown.run("poker", "bot:optimal")
    assert (best.samples, best.accuracy, best.ev_loss.mean) == (200, 1, 0)
    keys = {line["episode"]: line["values"] for line in logged(best.folder)}
    for action in ("fold", "call", "raise"):
        other = showdown.run("poker", f"bot:{action}")
        assert other.ev.mean == pytest.approx(fmean(values[action] for values in keys.values()))
        assert showdown.compare(best.folder, other.folder).difference.low > 0


def test_the_rewards_follow_the_chips():
    summary, game, chips = (
        run("bot:raise", big_blind=80),
        games.make("poker", {"big_blind": 80}),
        [],
    )
    for row in range(12):
        spot = game.episode(0, row)
        hero = spot.hand.state["actor"]
        spot.act("spot", "raise")
        chips.append(spot.hand.winnings()[hero])
    poker_reward = fmean(0.5 + 0.5 * math.tanh(delta / 800) for delta in chips)
    assert summary.realized.mean == pytest.approx(fmean(chips) / 80)
    assert summary.details["poker_reward"] == pytest.approx(poker_reward)
    assert summary.details["reward"] == pytest.approx(0.2 + 0.8 * poker_reward)
    assert (summary.details["poker_played"], summary.notes) == (1, [])


@pytest.mark.parametrize(
    ("reply", "format_reward", "poker_reward"),
    [
        ('{"action": "fold"}', 1, 0.45),
        ('{"action": "call"}', 1, 0.50),
        ('{"action": "raise"}', 1, 0.55),
        ('{"action": "raise", "amount": 900}', 1, 0.55),
        ('<think>{"action": "fold"}</think>{"action": "call"}', 1, 0.50),
        ('```json\n{"action": "call"}\n```', 0, 0.50),
        ('{"action": "check"}', 0, 0),
        ('{"action": "fold"} {"action": "call"}', 0, 0),
        ("I raise.", 0, 0),
        (None, 0, 0),
    ],
)
def test_the_fixed_rewards(reply, format_reward, poker_reward):
    summary = run(always(reply), 2, use_llm_poker=False)
    assert summary.details["format_reward"] == format_reward
    assert summary.details["poker_reward"] == poker_reward
    assert summary.details["reward"] == pytest.approx(0.2 * format_reward + 0.8 * poker_reward)
    assert summary.details["poker_played"] == 0
    assert "no poker was played" in summary.notes[0]


def test_a_reply_with_no_action_is_charged_the_worst_loss():
    summary = run(always("Hmm."))
    for line in logged(summary.folder):
        assert line["action"] is None
        assert line["loss"] == max(line["values"].values()) - min(line["values"].values())
    assert (summary.accuracy, summary.details["reward"]) == (0, 0)


def test_a_stopped_run_resumes_to_the_scores_of_an_unbroken_one(serve):
    calls = count()
    flaky = serve(lambda r: error(401) if next(calls) == 7 else whimsical(r.messages))
    arguments = ["run", "poker", "-m", "m", "-a", '{"dataset_size": 15}', "--concurrency", 1]
    command(*arguments, "--base-url", flaky.url, "--out", "a", expect=1)
    resumed = showdown_json(*arguments, "--base-url", flaky.url, "--out", "a")
    url = serve(served(whimsical)).url
    unbroken = showdown.run("poker", "m", options={"dataset_size": 15}, base_url=url)

    assert len(flaky.requests) == 15 + 1
    assert resumed["ev"] is not None
    assert scores(resumed) == scores(unbroken) == scores(showdown.report("a"))


def test_the_seed_among_the_options_is_the_runs_seed():
    by_option = showdown_json("run", "poker", "-n", 6, "-a", json.dumps({"seed": 123}))
    by_flag = showdown.run("poker", episodes=6, seed=123)
    assert scores(by_option) == scores(by_flag)
    assert showdown.compare(by_option["folder"], by_flag.folder).difference.mean == 0


def test_two_different_seeds_are_refused():
    done = command("run", "poker", "--seed", 5, "-a", json.dumps({"seed": 123}), expect=2)
    assert "seed is given twice" in done.stderr


def test_runs_against_other_opponents_are_not_compared():
    tight, loose = run("bot:call", 2, opp_probs=[0.6, 0.2, 0.2]), run("bot:call", 2)
    with pytest.raises(showdown.InputError, match="opp_probs"):
        showdown.compare(tight.folder, loose.folder)
