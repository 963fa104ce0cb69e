import json
from functools import cache
from statistics import fmean

import pytest

from showdown import InputError, games, holdem
from showdown.datasets import Recipe
from showdown.integrations.trl import belief_reward, best_action_reward, ev_reward, format_reward
from support.models import holdem_reply

REWARDS = [ev_reward, best_action_reward, format_reward]
BAD_REPLIES = ["", "raise", '{"action": "x", "action_type": "x"}', "{" * 10_000, []]


@cache
def rows(game):
    return list(Recipe(game, played_by="bot:random").rows(25))


def call(reward, rows, completions):
    """As GRPOTrainer calls it."""
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    prompts = columns.pop("messages")
    return reward(prompts=prompts, completions=completions, trainer_state=None, **columns)


@pytest.mark.parametrize("reward", REWARDS)
@pytest.mark.parametrize("game", ["holdem", "count", "poker", "endgame"])
def test_a_bad_reply_gets_less_than_any_legal_move(game, reward):
    field = games.make(game).reply_format.action_field
    for row in rows(game):
        legal = [json.dumps({field: action}) for action in row["legal_actions"]]
        got = call(reward, [row] * (len(legal) + len(BAD_REPLIES)), legal + BAD_REPLIES)
        assert max(got[len(legal) :]) < min(got[: len(legal)])
        assert {type(value) for value in got} == {float}


def test_a_mixed_batch_is_graded_row_by_row():
    flop = next(row for row in rows("holdem") if row["stage"] == "flop")
    values = holdem.ev(flop["observation"]["hole_cards"], flop["observation"]["community_cards"])
    best, worst = sorted(values, key=values.get, reverse=True)
    gap, shoe = values[best] - values[worst], rows("count")[0]
    batch = [flop, flop, flop, shoe]
    replies = [holdem_reply(best), f"So: {holdem_reply(worst)}", holdem_reply("fold")]
    replies.append(json.dumps({"action": shoe["best_actions"][0]}))
    assert call(ev_reward, batch, replies) == pytest.approx([0, -gap, -gap - 1, 0])
    assert call(best_action_reward, batch, replies) == [1, 0, -1, 1]
    assert call(format_reward, batch, replies) == [1, 0, -1, 0]


def test_completions_may_be_messages_and_reasoning_is_not_read():
    row, answer, draft = rows("holdem")[0], holdem_reply("raise_3x"), holdem_reply("check")
    parts = [{"type": "thinking", "thinking": draft}, {"type": "text", "text": answer}]
    completions = [
        answer,
        f"<think>{draft}</think>{answer}",
        [{"role": "assistant", "content": answer, "reasoning_content": draft}],
        [{"role": "assistant", "content": parts}],
    ]
    expected = row["values"]["raise_3x"] - max(row["values"].values())
    assert call(ev_reward, [row] * 4, completions) == [expected] * 4


def test_the_format_follows_the_rows_options_even_as_text():
    talk = json.dumps({"action_type": "check", "table_message": "Hello.", "rationale": ""})
    row = rows("holdem")[0]
    batch = [row, row | {"options": {"chat": True}}, row | {"options": '{"chat": true}'}]
    assert call(format_reward, batch, [talk] * 3) == [0, 1, 1]


def test_a_missing_or_short_column_is_named():
    with pytest.raises(InputError, match="'game' column"):
        ev_reward(prompts=["?"], completions=["!"])
    with pytest.raises(InputError, match="2 rows for 1 completions"):
        call(ev_reward, rows("holdem")[:2], ["!"])


def beliefs(p_win, bettors):
    return json.dumps({"action": "pass", "p_win": p_win, "expected_other_bettors": bettors})


def test_beliefs_score_by_their_squared_error_and_silence_scores_least():
    [row] = Recipe("count", options={"table": "counter"}).rows(1)
    assert row["beliefs"] == {"p_win": 0.5, "expected_other_bettors": 5}
    replies = [
        beliefs(0.5, 5),
        beliefs(0.7, 5),
        beliefs(0.5, 4),
        beliefs(1, 0),
        beliefs(2, None),
        "",
    ]
    assert call(belief_reward, [row] * 6, replies) == pytest.approx([1, 0.98, 0.98, 0.375, 0, -1])


def test_where_the_table_is_unknown_the_honest_mean_scores_best():
    first_rounds = rows("count")[:1] * 6
    shoes = (games.make("count").episode(0, index) for index in range(6))
    truths = [shoe.answer_key("1/0").beliefs["expected_other_bettors"] for shoe in shoes]
    assert len(set(truths)) > 2

    def mean_reward(bettors):
        return fmean(call(belief_reward, first_rounds, [beliefs(0.5, bettors)] * len(truths)))

    honest = fmean(truths)
    assert mean_reward(honest) > max(map(mean_reward, [honest - 0.05, honest + 0.05, *truths]))


def test_a_game_without_beliefs_gets_none_and_an_old_row_is_refused():
    assert call(belief_reward, rows("holdem")[:1], [holdem_reply("check")]) == [None]
    old = {name: value for name, value in rows("count")[0].items() if name != "beliefs"}
    with pytest.raises(InputError, match="'beliefs' column"):
        call(belief_reward, [old], [beliefs(0.5, 5)])
