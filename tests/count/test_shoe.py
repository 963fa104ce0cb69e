"""The shoe, what a seat is shown of it, and the options that make one."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import showdown
from showdown import count, games
from support.cli import showdown as command
from support.count import count_reply, play_shoe

MEMORIES = ("history", "notes")


def cards(shoe):
    return "".join("W" if played.winner else "L" for played in shoe.rounds)


def dealt(seed=0, index=0, move="pass", **options):
    return play_shoe(games.make("count", options).episode(seed, index), lambda _: move)


@pytest.mark.parametrize(
    ("seed", "index", "expected"),
    [
        (0, 0, "WLLLWLWLWLLWWLLWWWLW"),
        (0, 1, "LLLWWWLLLWWLWWLWWLLW"),
        (2**64 - 1, 999_999_999, "WLLLWWWWLWWLLLWLWLLW"),
    ],
)
def test_golden_shoes(seed, index, expected):
    """Worked out from the manual's description by a program in another language."""
    assert cards(dealt(seed, index)) == expected


def test_golden_draws_of_a_seat():
    bets = [played.bets[1] for played in dealt(table="random").rounds]
    assert "".join(".x"[bet] for bet in bets) == "..x..xxxxxx...xx.x.x"


def test_every_order_of_the_cards_is_equally_likely():
    orders = Counter(cards(dealt(index=i, winners=2, losers=3, seats=2)) for i in range(1000))
    assert len(orders) == 10
    assert sum((seen - 100) ** 2 / 100 for seen in orders.values()) < 27.9  # chi-squared, 99.9%


@given(st.integers(0, 2**64 - 1), st.integers(1, 5), st.sampled_from([*count.RULES, "a-model"]))
def test_changing_one_seat_changes_no_card_and_no_other_seats_draws(seed, seat, newcomer):
    table = ["equilibrium"] * 5
    before = dealt(seed, table=table)
    table[seat - 1] = newcomer
    after = dealt(seed, move="bet", table=table)
    assert cards(after) == cards(before)
    for other in set(range(1, 6)) - {seat}:
        assert [r.bets[other] for r in after.rounds] == [r.bets[other] for r in before.rounds]


def test_a_winner_splits_one_pot_and_a_loser_costs_each_bettor():
    game = games.make("count", {"seats": 3, "pot": 5, "loss": 1.5, "table": "self"})
    shoe = play_shoe(game.episode(), lambda decision: "bet" if decision.seat else "pass")
    assert {played.payoffs for played in shoe.rounds} == {(0, 2.5, 2.5), (0, -1.5, -1.5)}
    assert shoe.winnings() == {0: 0, 1: 10, 2: 10}
    assert shoe.outcomes[0].realized == {None: pytest.approx(20 / 3)}


def test_the_default_table_goes_through_the_six_rules():
    assert [dealt(index=index).outcomes[0].stratum for index in range(12)] == [*count.RULES] * 2


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("table", ["rotate", "self"])
def test_no_prompt_holds_what_is_left_in_the_shoe(memory, table):
    """The whole prompt is rebuilt here from what the seat saw, so nothing else can be in it."""
    game = games.make("count", {"memory": memory, "table": table})
    for index in range(6):
        shoe, asked = game.episode(0, index), []
        while not shoe.done:
            for decision in shoe.open_decisions():
                asked.append((len(shoe.rounds), decision))
                move = "bet" if (len(shoe.rounds) + decision.seat) % 3 else "pass"
                shoe.submit(decision.id, count_reply(move, note=f"seat {decision.seat}"))
        for finished, decision in asked:
            history = [
                {
                    "card": "winner" if played.winner else "loser",
                    "bettors": sum(played.bets),
                    "your_move": "bet" if played.bets[decision.seat] else "pass",
                }
                for played in shoe.rounds[:finished]
            ]
            note = f"seat {decision.seat}" if finished else ""
            notes = {"last_round": history[-1] if history else None, "your_note": note}
            shown = {"history": history} if memory == "history" else notes
            assert decision.prompt == json.dumps({"round": finished + 1} | shown)
            assert decision.system_prompt == games.make("count", {"memory": memory}).system_prompt


@pytest.mark.parametrize("memory", MEMORIES)
def test_no_seat_sees_a_move_or_a_note_of_the_open_round(memory):
    game = games.make("count", {"memory": memory, "table": "self"})
    last_seats_view = []
    for move in ("bet", "pass"):
        shoe = game.episode()
        assert [decision.seat for decision in shoe.open_decisions()] == list(range(6))
        for seat in range(5):
            shoe.submit(f"1/{seat}", count_reply(move, note=f"I {move}"))
        assert not shoe.rounds
        last_seats_view.append(shoe.open_decisions())
    assert last_seats_view[0] == last_seats_view[1] == game.episode().open_decisions()[5:]


def test_the_prompt_states_the_options_and_not_the_table():
    options = {"seats": 4, "winners": 1, "losers": 7, "pot": 2.5, "loss": 1, "table": "watcher"}
    prompt = games.make("count", options).system_prompt
    for fact in ("4 seats", "1 winning card and 7 losing cards", "of 2.5 chips", "loses 1 chip."):
        assert fact in prompt
    assert "watcher" not in prompt


def test_a_note_is_cut_at_its_stated_limit_and_outlives_a_reply_without_one():
    game = games.make("count", {"memory": "notes", "max_note_chars": 12})
    assert "at most 12 characters" in game.system_prompt
    shoe = game.episode()
    record = shoe.submit("1/0", count_reply("bet", note='é"}\n' + "x" * 100))
    assert (record.action, record.faults) == ("bet", ("too_long:note",))
    assert shoe.submit("2/0", "no idea").action == "pass"
    assert json.loads(shoe.decision("3/0").prompt)["your_note"] == 'é"}\nxxxxxxxx'


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"winners": 0, "losers": 0}, "the shoe has no cards"),
        ({"losers": -1}, "losers: .* greater than or equal to 0"),
        ({"winners": 2.5}, "winners: .*integer"),
        ({"winners": True}, "winners: must be a number"),
        ({"winners": 10**30}, "520 cards at most"),
        ({"seats": 1}, "seats: .* greater than or equal to 2"),
        ({"seats": 10**12}, "seats: .* less than or equal to 20"),
        ({"pot": -6}, "pot: .* greater than or equal to 0.001"),
        ({"pot": 0}, "pot: .* greater than or equal to 0.001"),
        ({"pot": float("nan")}, "pot: .*finite"),
        ({"loss": -2}, "loss: .* greater than or equal to 0"),
        ({"table": ["counter"] * 6}, "table lists 6 seats, but must list the 5 other than yours"),
        ({"table": []}, "table lists 0 seats"),
        ({"table": "countr"}, "'countr' is not a table: choose rotate, self, counter"),
        ({"table": 5}, "table: must be a name, or a list"),
        ({"table": ["bot:optimal"] * 5}, "'bot:optimal' cannot fill a seat"),
        ({"table": ["a", "b", "", "c", None]}, "needs the name of a model or a bot"),
        ({"memory": "photographic"}, "memory: .*'history' or 'notes'"),
        ({"max_note_chars": 0}, "max_note_chars"),
        ({"decks": 2}, "unknown name 'decks'"),
    ],
)
def test_options_that_make_no_game_are_refused_by_their_cause(options, cause):
    with pytest.raises(showdown.InputError, match=cause):
        games.make("count", options)


def test_the_command_refuses_a_huge_shoe():
    done = command("solve", "count", "-a", '{"winners": 1000000}', expect=2)
    assert "520 cards at most" in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        {"winners": 1, "losers": 0},
        {"winners": 0, "losers": 3},
        {"seats": 2, "winners": 2, "losers": 2, "loss": 0},
        {"seats": 20, "winners": 2, "losers": 2, "pot": 1_000_000, "loss": 0.001},
    ],
    ids=str,
)
@pytest.mark.parametrize("table", ["rotate", "self"])
def test_the_smallest_and_oddest_games_play(options, table):
    summary = showdown.run("count", "bot:random", episodes=2, options=options | {"table": table})
    assert summary.ev.low < summary.ev.high
    json.dumps(summary.details, allow_nan=False)
    assert games.make("count", options).analysis().tables(summary.details)
