"""Whether a summary tells misreading the cards from misreading the room."""

import json
from statistics import fmean

import numpy as np
import pytest

import showdown
from showdown import count, games
from support.cli import logged
from support.count import count_reply, counts_from_history, counts_in_notes

GRID = count.solve()


def run(model, shoes=30, seed=0, out=None, **options):
    return showdown.run("count", model, episodes=shoes, seed=seed, options=options, out=out)


def losses(summary):
    return tuple(summary.details[part]["ev_loss"]["mean"] for part in ("cards", "room"))


def test_a_counter_among_counters_loses_to_the_room_alone():
    summary = run("bot:counter", table="counter")
    assert losses(summary) == (0, pytest.approx(summary.ev_loss.mean))
    assert summary.ev_loss.low > 6
    assert summary.ev.low < GRID["counter"]["counter"] < summary.ev.high
    assert summary.details["cards"]["bet_rate_when_negative"] == 0
    assert summary.details["cards"]["belief_error"] == 0
    assert summary.details["room"]["excess_bet_rate"] > 0.3


def test_a_player_who_ignores_the_cards_loses_to_the_cards():
    summary = run("bot:random")
    assert summary.details["cards"]["ev_loss"]["low"] > 1
    assert sum(losses(summary)) == pytest.approx(summary.ev_loss.mean)
    assert losses(summary) == pytest.approx([summary.parts[p].ev_loss for p in ("cards", "room")])
    cards = run("bot:always").details["cards"]
    assert (cards["bet_slope"], cards["bet_rate_when_negative"]) == (0, 1)
    assert cards["ev_loss"]["low"] > 0.5
    assert cards["belief_error"] > 0.08


def test_the_optimal_bot_loses_to_neither():
    summary = run("bot:optimal", 12)
    assert losses(summary) == (0, 0)
    assert summary.accuracy == summary.format_rate == 1
    assert summary.details["room"]["belief_error"] == 0
    assert summary.ev.mean == pytest.approx(fmean(GRID["best_reply"].values()))
    rows = summary.details["tables"]
    assert {name: row["ev"]["mean"] for name, row in rows.items()} == pytest.approx(
        GRID["best_reply"]
    )


def test_a_loss_is_the_cards_only_if_the_move_is_wrong_whatever_the_others_do():
    summary = run("bot:random", 12, out="run")
    expected = 0
    for line in logged("run"):
        seen = [past["card"] for past in line["observation"]["history"]]
        winners, losers = 10 - seen.count("winner"), 10 - seen.count("loser")
        alone, with_all = 6 * winners - 2 * losers, winners - 2 * losers
        if alone < 0 if line["action"] == "bet" else with_all > 0:
            expected += line["loss"] / 12
    assert losses(summary)[0] == pytest.approx(expected)


def test_a_sound_move_that_fails_to_steer_the_table_is_a_room_loss():
    # Followers sit out the round after a lone bet, so a bet that loses by itself can pay.
    options = {"winners": 4, "losers": 5, "pot": 6, "loss": 5, "table": "follower"}
    game = games.make("count", options)
    assert count.solo_value(4 / 9, pot=6, loss=5) < 0
    assert game.episode().answer_key("1/0").best_actions == ("bet",)
    card_loss, room_loss = losses(run("bot:counter", 4, **options))
    assert card_loss == 0 < room_loss
    assert losses(run("bot:optimal", 4, **options)) == (0, 0)


def test_indifference_at_an_equilibrium_table_costs_exactly_nothing():
    assert run("bot:counter", 6, table="equilibrium").ev_loss.mean == 0


def test_tables_weigh_the_same_however_many_shoes_each_had():
    summary = run("bot:counter", 8)
    rows = summary.details["tables"]
    assert [row["shoes"] for row in rows.values()] == [2, 2, 1, 1, 1, 1]
    assert all(row["ev"]["low"] < row["ev"]["high"] <= row["best_ev"] for row in rows.values())
    for figure in ("ev", "realized"):
        expected = fmean(row[figure]["mean"] for row in rows.values())
        assert getattr(summary, figure).mean == pytest.approx(expected)


def test_the_interval_for_ev_covers_the_exact_value():
    shoe = {"winners": 3, "losers": 3}
    exact = fmean(count.solve(**shoe)["equilibrium"].values())
    found = [run("bot:equilibrium", 12, seed, **shoe).ev for seed in range(40)]
    assert sum(ev.low <= exact <= ev.high for ev in found) >= 37
    assert fmean(ev.mean for ev in found) == pytest.approx(exact, abs=0.2)


def test_either_memory_is_enough_to_count_perfectly_and_the_two_can_be_compared():
    bot = run("bot:counter", 6)
    for model, memory in ((counts_from_history, "history"), (counts_in_notes, "notes")):
        summary = run(model, 6, out=memory, memory=memory)
        assert (summary.format_rate, summary.ev) == (1, bot.ev)
        assert summary.details == bot.details
    assert showdown.compare("history", "notes").difference.mean == 0


def test_behaviour_and_beliefs_follow_from_the_log():
    def sloppy(messages):
        number = json.loads(messages[-1]["content"])["round"]
        return count_reply("bet" if number % 3 else "pass", 0.4, 2)

    details = run(sloppy, 5, out="run", table="always").details
    p, bet = [], []
    for line in logged("run"):
        seen = [past["card"] for past in line["observation"]["history"]]
        p.append((10 - seen.count("winner")) / (20 - len(seen)))
        bet.append(line["action"] == "bet")
    p, bet = np.array(p), np.array(bet, dtype=float)
    excess = bet - [count.equilibrium_rate(share) for share in p]
    cards, room = details["cards"], details["room"]
    assert cards["bet_slope"] == pytest.approx(np.polyfit(8 * p - 2, bet, 1)[0])
    assert cards["bet_rate_when_negative"] == pytest.approx(bet[p < 0.25].mean())
    assert cards["belief_error"] == pytest.approx(np.abs(0.4 - p).mean())
    assert cards["belief_bias"] == pytest.approx(0.4 - p.mean())
    assert room["excess_bet_rate"] == pytest.approx(excess.mean())
    assert (room["belief_error"], room["belief_bias"]) == pytest.approx((3, -3))
    [middle] = [point for point in details["by_p"] if point["low"] == 0.5]
    assert middle["excess_bet_rate"] == pytest.approx(excess[(p >= 0.5) & (p < 0.6)].mean())
    assert sum(point["moves"] for point in details["by_p"]) == 100


def test_a_missing_or_impossible_belief_is_a_fault_that_is_left_out_and_the_move_plays():
    replies = ['{"action": "bet"}', count_reply("bet", 50, 6), count_reply("bet", "0.5", -1)]

    def model(messages):
        number = json.loads(messages[-1]["content"])["round"]
        return count_reply("bet", 0.75, 4) if number == 1 else replies[number % 3]

    summary = run(model, 1, winners=2, losers=2, table="always")
    assert summary.realized.mean == 2 * 1 - 2 * 2
    assert (summary.fallbacks, summary.format_rate) == ({}, 0.25)
    assert summary.faults == {
        "invalid:p_win": 1,
        "missing:expected_other_bettors": 1,
        "missing:p_win": 1,
        "out_of_range:expected_other_bettors": 2,
        "out_of_range:p_win": 1,
    }
    cards, room = summary.details["cards"], summary.details["room"]
    assert (cards["beliefs"], cards["belief_error"]) == (1, 0.25)
    assert (room["beliefs"], room["belief_error"]) == (1, 1)


def test_a_player_that_states_no_belief_has_no_belief_error():
    details = run(lambda messages: '{"action": "pass"}', 1).details
    assert details["cards"]["belief_error"] is details["room"]["belief_error"] is None


@pytest.mark.parametrize(("shoes", "seed"), [(3, 0), (10, 1), (30, 2)])
def test_six_equilibrium_players_are_charged_nothing(shoes, seed):
    summary = run("bot:equilibrium", shoes, seed, table="self")
    assert summary.ev_loss.mean < 0.05
    assert summary.details["key"] == summary.conditions["key"] == "estimate"
    assert any("estimates" in note for note in summary.notes)


@pytest.mark.parametrize(
    ("rule", "tolerance"), [("counter", 1e-9), ("always", 1e-9), ("random", 0.15)]
)
def test_the_estimate_finds_the_loss_that_the_exact_key_finds(rule, tolerance):
    estimated, exact = (run(f"bot:{rule}", 20, table=table) for table in ("self", rule))
    assert estimated.ev_loss.mean == pytest.approx(exact.ev_loss.mean, rel=tolerance)
    assert estimated.ev_loss.mean > 3


def test_a_mixed_table_scores_each_model_apart():
    summary = showdown.run(
        "count",
        counts_from_history,
        episodes=6,
        options={"table": ["reckless", "reckless", "shy", "self", "bot:always"]},
        players={"reckless": lambda _: count_reply("bet"), "shy": lambda _: count_reply("pass")},
    )
    reckless, shy = summary.others["reckless"], summary.others["shy"]
    assert list(summary.others) == ["reckless", "shy"]
    assert (summary.decisions, reckless.decisions, shy.decisions) == (240, 240, 120)
    assert losses(summary)[0] == 0 < losses(reckless)[0]
    assert shy.realized.mean == 0
    assert shy.ev.mean == pytest.approx(0)
    assert reckless.realized.mean < summary.realized.mean


def test_a_table_of_several_bots_has_an_exact_key():
    table = ["counter", "bot:watcher", "follower", "random", "equilibrium"]
    summary = run("bot:optimal", 3, table=table)
    exact = games.make("count", {"table": table}).solve().data["grid"]["best_reply"]["mixed"]
    assert (summary.details["key"], summary.ev.mean) == ("exact", pytest.approx(exact))


def test_the_optimal_bot_needs_a_table_of_rules():
    with pytest.raises(showdown.InputError, match="best reply to a table of bots"):
        run("bot:optimal", 1, table="self")
