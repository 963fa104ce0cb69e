"""Accuracy counts only the decisions that had a wrong answer."""

import pytest

import showdown
from showdown.datasets import Recipe
from support.cli import logged


def test_accuracy_leaves_out_ties():
    summary = showdown.run("count", "bot:counter", episodes=12, out="run")
    records = logged("run")
    marks = [
        record["action"] in record["best_actions"]
        for record in records
        if set(record["best_actions"]) != set(record["legal_actions"])
    ]
    assert len(marks) < len(records) == sum(part.decisions for part in summary.parts.values())
    assert summary.accuracy == sum(marks) / len(marks)


@pytest.mark.parametrize("table", ["equilibrium", "self"])
def test_indifference_is_not_counted_as_right(table):
    """At equilibrium, a move that depends on the others is worth nothing either way."""
    summary = showdown.run("count", "bot:equilibrium", episodes=4, options={"table": table})
    assert summary.parts["room"].decisions > 20
    assert summary.parts["room"].accuracy is None


def test_a_check_under_two_names_is_one_action_for_the_margin():
    free = [row for row in Recipe("poker").rows(40) if row["observation"]["to_call"] == 0]
    assert any(row["best_actions"] == ["call", "fold"] for row in free)
    for row in free:
        assert row["margin"] == abs(row["values"]["raise"] - row["values"]["call"]) > 0


def test_a_true_tie_has_no_margin():
    rows = Recipe("count", options={"table": "equilibrium"}).rows(20)
    assert {row["margin"] for row in rows if len(row["best_actions"]) == 2} == {0}
