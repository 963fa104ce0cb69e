import json

import pyarrow.parquet
import pytest

import showdown
from showdown import InputError, games
from showdown.datasets import Recipe
from support.models import holdem_reply


@pytest.fixture(scope="module")
def river():
    return next(Recipe("holdem", stages="river").rows(1))


def test_a_row_from_parquet_is_graded_like_the_row_itself():
    recipe = Recipe("holdem", options={"chat": True})
    recipe.write("rows.parquet", 5)
    reply = json.dumps({"action_type": "check", "table_message": "Hello.", "rationale": ""})
    stored = pyarrow.parquet.read_table("rows.parquet").drop_columns("messages").to_pylist()
    records = [showdown.grade(row, reply) for row in stored]
    assert records == [showdown.grade(row, reply) for row in recipe.rows(5)]
    assert records[0].kept_format  # the message is allowed only by the row's options


@pytest.mark.parametrize(
    ("reply", "fallback"),
    [
        (None, "empty"),
        ("I fold.", "malformed"),
        (holdem_reply("check"), "illegal"),
        (games.Reply('{"action_ty', finish_reason="length"), "truncated"),
    ],
)
def test_a_reply_with_no_legal_action_takes_the_rows_fallback(river, reply, fallback):
    record = showdown.grade(river, reply)
    assert (record.id, record.action, record.fallback) == (river["id"], "fold", fallback)
    assert record.loss == max(river["values"].values()) + 2


def test_strict_grading_takes_the_fallback_for_any_fault(river):
    reply = f"Well: {holdem_reply('raise_1x')}"
    assert showdown.grade(river, reply).action == "raise_1x"
    assert showdown.grade(river, reply, strict=True).action == "fold"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": "chess"}, "no game is named"),
        ({"values": {"fold": -2}}, "one number for each legal action"),
        ({"values": {"fold": -2, "raise_1x": "much"}}, "not a row"),
        ({"values": [1, 2]}, "not a row"),
        ({"best_actions": ["dance"]}, "one number for each legal action"),
        ({"options": "{"}, "not a row"),
    ],
)
def test_a_damaged_row_is_refused(river, change, cause):
    with pytest.raises(InputError, match=cause):
        showdown.grade(river | change, holdem_reply("fold"))


def test_a_missing_column_and_a_reply_that_is_not_text_are_named(river):
    with pytest.raises(InputError, match="has no 'values'"):
        showdown.grade({k: v for k, v in river.items() if k != "values"}, "")
    with pytest.raises(InputError, match="must be text, not dict"):
        showdown.grade(river, {"action_type": "fold"})
