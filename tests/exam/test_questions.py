"""Which questions an exam asks. `python tests/exam/test_questions.py` writes the golden file."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from showdown import InputError, games, holdem, run
from showdown._play.questions import QuestionSet, make_exam
from showdown._play.questions.draw import draw
from showdown._play.questions.pool import deal_pool
from showdown.datasets import Recipe

GOLDEN = Path(__file__).parents[1] / "golden" / "exam.questions.txt"
SIZES = {"holdem": 600, "count": 600, "poker": 40, "endgame": 300}


@cache
def exam(name):
    return list(Recipe(name, exam=True).rows(SIZES[name]))


def weighted_mean(rows, loss):
    return np.mean([row["weight"] * loss(row) for row in rows])


def loss_of(row, action):
    return max(row["values"].values()) - row["values"][action]


def golden_text():
    lines = []
    for name in SIZES:
        rows = exam(name)
        total = sum(row["weight"] for row in rows)
        lines.append(f"{name}: the weights of {len(rows)} add up to {total:.4f}")
        for row in (*rows[:10], *rows[-2:]):
            situation = games.make(name).situation(row["observation"]).text
            lines.append(f"  {row['id']}  {row['weight']:.6f}  {situation}")
    return "\n".join(lines) + "\n"


def test_a_seed_always_has_the_same_exam():
    assert golden_text() == GOLDEN.read_text()


def test_the_questions_are_different_dealt_decisions_with_something_at_stake():
    rows = exam("holdem")
    assert len({row["id"] for row in rows}) == 600
    for row in rows[:6]:
        shard = Recipe("holdem").shard(int(row["id"].split("/")[1]) // 10)
        dealt = {each["id"]: each for each in shard}
        assert row == dealt[row["id"]] | {"weight": row["weight"]}
        assert len(set(row["values"].values())) > 1


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"show_bankroll": True},
        {"ruleset": {"dealer_cards_face_up": 1}},
        {"ruleset": {"hands_per_session": 7, "raise_multiples_of_ante": {"river": [1, 2]}}},
    ],
)
def test_holdems_survey_is_the_pool_that_playing_gives(options):
    game = games.make("holdem", options)
    fast = deal_pool(game, replace(game.exam_pool, decisions=200, questions=10), 5, 3, None)
    slow = deal_pool(game, games.ExamPool(decisions=400, questions=10), 5, 3, None)
    played = {slow.candidate(row).id: row for row in range(len(slow.losses))}
    surveyed = [name for name in played if int(name.split("/")[1]) < 3 + fast.episodes]
    assert len(fast.losses) == len(surveyed)
    for row, losses in enumerate(fast.losses):
        same = played[fast.candidate(row).id]
        found, wanted = fast.candidate(row), slow.candidate(same)
        assert (found.decision, found.key()) == (wanted.decision, wanted.key())
        assert list(losses) == list(slow.losses[same])


def test_pokers_survey_is_close_to_the_full_keys():
    game = games.make("poker")
    keys = [game.episode(5, index).answer_key("spot") for index in range(100, 120)]
    full = np.array([[key.loss(action) for action in key.values] for key in keys])
    assert abs(game.exam_pool.survey(5, 100, 20, None).losses - full).mean() < 0.1 * full.mean()


def test_a_longer_exam_begins_with_a_shorter_one():
    longer = list(Recipe("holdem", exam=True).rows(610))
    assert longer[:600] == exam("holdem")
    assert len({row["id"] for row in longer}) == 610


def test_holdems_weights_give_the_exact_loss_of_a_policy():
    """Never raising preflop, and playing best after, has all its loss on best play's path."""
    solution = holdem.solve()
    combos = {hand: 6 if len(hand) == 2 else 4 if "s" in hand else 12 for hand in solution.hands}
    lost = {hand: max(v.values()) - v["check"] for hand, v in solution.hands.items()}
    truth = sum(combos[hand] * lost[hand] for hand in lost) / 1326
    found = weighted_mean(
        exam("holdem"), lambda row: loss_of(row, "check") if row["stage"] == "preflop" else 0
    )
    assert found == pytest.approx(truth, rel=0.08)


def test_the_counts_weights_give_the_exact_loss_of_never_betting():
    """A table of counters ignores the player, so every policy is on best play's path."""
    options = {"table": "counter"}
    rows = Recipe("count", options=options, exam=True).rows(600)
    best_take = run("count", options=options, episodes=1).best_ev
    found = weighted_mean(list(rows), lambda row: loss_of(row, "pass"))
    assert found == pytest.approx(best_take, rel=0.15)


def test_no_holdem_question_outweighs_the_rest():
    stakes = [row["weight"] * np.ptp(list(row["values"].values())) for row in exam("holdem")]
    assert max(stakes) < 1.26 / 0.6 * 1.05


def test_even_a_short_exam_has_its_share_of_each_street():
    whole, first = (Counter(row["stage"] for row in exam("holdem")[:n]) for n in (600, 60))
    assert all(abs(first[street] - whole[street] / 10) <= 2 for street in whole)


@pytest.mark.parametrize("asked", [1, 7, 20])
def test_every_length_is_unbiased_though_some_decisions_are_certain_to_be_drawn(asked):
    random = np.random.default_rng(0)
    stakes = np.append(random.exponential(size=58), [40, 90])
    losses, shares = np.c_[stakes, np.zeros(60)], random.uniform(0.5, 1, 60)
    lost = stakes * (random.random(60) < 0.5)
    means = []
    for seed in range(1000):
        picked, weights = draw(losses, shares, np.arange(60) % 3, 20, str(seed))
        assert len(set(picked)) == 20
        means.append(np.mean((weights * lost[picked])[:asked]))
    assert abs(np.mean(means) - shares @ lost) < 3.5 * np.std(means) / 1000**0.5


@pytest.mark.parametrize(
    ("game", "arguments", "cause"),
    [
        ("holdem", {"stages": "river"}, "takes no filter"),
        ("holdem", {"played_by": "bot:random"}, "takes no filter"),
        ("count", {"options": {"table": "self"}}, "needs an answer key"),
    ],
)
def test_what_would_bias_an_exam_is_refused(game, arguments, cause):
    with pytest.raises(InputError, match=cause):
        Recipe(game, exam=True, **arguments).rows(5)


def test_a_game_without_wrong_answers_is_refused():
    game = games.make("count", {"winners": 0, "loss": 0})
    game.exam_pool = replace(game.exam_pool, decisions=30, questions=10)
    with pytest.raises(InputError, match="nothing to examine"):
        make_exam(game, 0)


def test_a_list_of_questions_passes_on_every_member_that_applies_to_it():
    """A new member of `Game` must be delegated by `QuestionSet`, or be listed here."""
    game = games.make("holdem")
    game.exam_pool = replace(game.exam_pool, decisions=30, questions=10)
    defined = {*vars(QuestionSet), *vars(make_exam(game, 0, 1))}
    own_defaults = {"episode", "exam_pool", "prepare", "solve"}
    assert {name for name in dir(games.Game) if name[0] != "_"} - defined == own_defaults


if __name__ == "__main__":
    GOLDEN.write_text(golden_text())
