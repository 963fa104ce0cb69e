"""The solver against another solver's values, closed forms, and a plain best response."""

import csv
from pathlib import Path

import numpy as np
import pytest

from endgame.plain_game import PlainGame
from showdown import InputError, endgame

# The values are from b-inary/postflop-solver, with the exploitability that it reached.
with (Path(__file__).parents[1] / "data" / "endgames.csv").open() as file:
    ROWS = list(csv.DictReader(file))
GAMES = [
    {name: row[name] for name in ("board", "first_range", "second_range")}
    | {"pot": int(row["pot"]), "stack": int(row["stack"]), "bets": [*map(int, row["bets"].split())]}
    for row in ROWS
]
TOY = GAMES[0]


@pytest.fixture(scope="module")
def solutions():
    return endgame.solve_batch(GAMES)


def test_values_agree_with_another_solver(solutions):
    assert len(solutions) == 25
    for row, solution in zip(ROWS, solutions, strict=True):
        assert solution.exploitability <= 1e-5 * solution.pot
        error = solution.exploitability + float(row["exploitability"]) + 0.00005
        assert solution.first_value == pytest.approx(float(row["first_value"]), abs=error)
        assert solution.first_equity == pytest.approx(float(row["first_equity"]), abs=1e-6)


@pytest.mark.parametrize("bet", [25, 50, 100, 300])
@pytest.mark.parametrize("bettor", [0, 1])
def test_nuts_or_air_against_a_bluff_catcher(bet, bettor):
    ranges = ["AA,33", "KK"][:: 1 - 2 * bettor]
    solution = endgame.solve("2c2d2h7s8s", *ranges, pot=100, stack=bet, bets=[bet])
    before = ["check"] * bettor
    betting, calling = solution.turn(*before), solution.turn(*before, f"bet_{bet}")
    bluffs = bet / (100 + bet)
    assert betting.strategy_of("AsAh")[f"bet_{bet}"] == pytest.approx(1, abs=0.002)
    assert betting.strategy_of("3c3d")[f"bet_{bet}"] == pytest.approx(bluffs, abs=0.002)
    assert calling.action_shares["call"] == pytest.approx(1 - bluffs, abs=0.002)
    assert calling.values_of("KhKs") == pytest.approx({"fold": 0, "call": 0}, abs=0.2)
    value = [solution.first_value, 100 - solution.first_value][bettor]
    assert value == pytest.approx(50 * (1 + bluffs), abs=0.003)


def test_kuhn_poker():
    # One card each of ace, king and queen: hands of a rank share a card, so cannot meet.
    hands = "AsAh,KsKh,QsQh"
    solution = endgame.solve("2c2d2h7s8s", hands, hands, pot=2, stack=1, bets=[1])
    assert solution.first_value == pytest.approx(1 - 1 / 18, abs=1e-4)
    assert solution.turn("check").strategy_of("QsQh")["bet_1"] == pytest.approx(1 / 3, abs=0.002)
    assert solution.turn("bet_1").strategy_of("KsKh")["call"] == pytest.approx(1 / 3, abs=0.002)


@pytest.mark.parametrize("target", [0.02, 1e-4])
@pytest.mark.parametrize(
    "game", [GAMES[2], GAMES[5], GAMES[6], GAMES[11] | {"raises": [2.5]}], ids=lambda g: g["board"]
)
def test_a_plain_best_response_finds_the_reported_exploitability(game, target):
    solution = endgame.solve(**game, target=target)
    plain = PlainGame(solution)
    gains = plain.best_value(0) + plain.best_value(1) - solution.pot
    assert 0 < solution.exploitability <= target * solution.pot
    assert gains / 2 == pytest.approx(solution.exploitability, abs=1e-9)


def test_action_values_count_chips_from_the_turn_on(solutions):
    solution, plain = solutions[5], PlainGame(solutions[5])
    turn = solution.turn("check", "bet_50")
    deals = plain.deals * solution.turn("check").strategy[:, 1]
    for column, (action, chips) in enumerate({"fold": 0, "call": 50, "raise": 400}.items()):
        sums = plain.walk(0, (*turn.history, action), [chips, 50], deals)
        assert turn.values[:, column] == pytest.approx(sums / deals.sum(axis=1), abs=1e-7)
    assert turn.frequency == pytest.approx(deals.sum(axis=1) * solution.turn().strategy[:, 0])
    assert solution.turn("bet_50", "raise").values[:, 0] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("player", [0, 1])
def test_the_best_response_to_any_strategy(solutions, player):
    solution, random = solutions[5], np.random.default_rng(player)
    tables = {t: random.dirichlet([0.3] * len(t.actions), len(t.hands)) for t in solution.turns}
    response = solution.best_response(player, tables.get)
    assert response.value == pytest.approx(PlainGame(solution, tables.get).best_value(1 - player))
    assert response.gain == pytest.approx(
        response.gain_without_adapting + sum(response.lines.values())
    )
    equilibrium = solution.best_response(player, lambda turn: turn.strategy)
    assert 0 <= equilibrium.gain <= 2 * solution.exploitability < response.gain


def test_a_player_who_never_bluffs_loses_only_to_one_who_adapts(solutions):
    def honest(turn):
        return [[hand[0] != "A", hand[0] == "A"] for hand in turn.hands]

    response = solutions[0].best_response(0, honest)
    assert (response.gain, response.gain_without_adapting) == pytest.approx((25, 0), abs=0.05)
    assert next(iter(response.lines)) == ("bet_100", "fold")


@pytest.mark.parametrize("chances", [[0, 0], [-1, 2], [np.nan, 1], [1, 0, 0], "fold"])
def test_a_bad_strategy_is_refused(solutions, chances):
    with pytest.raises(InputError, match="chance"):
        solutions[0].best_response(1, lambda turn: chances)


def test_the_tree():
    solution = endgame.solve(**TOY | {"stack": 300, "bets": [500, 50, 50], "raises": [2.2]})
    assert (
        solution.turn().actions == solution.turn("check").actions == ("check", "bet_50", "bet_300")
    )
    assert solution.turn("bet_300").actions == ("fold", "call")
    assert solution.turn("bet_50").actions == ("fold", "call", "raise_110", "raise")
    assert solution.turn("bet_50", "raise_110", "raise_242").actions == ("fold", "call", "raise")
    assert endgame.solve(**TOY | {"bets": []}).first_value == pytest.approx(50)


def test_amounts_that_differ_by_a_floats_error_are_the_same():
    noisy = 16.4 * 0.7
    assert noisy != 11.48
    solution = endgame.solve(**TOY | {"bets": [noisy, 11.48], "raises": [3]})
    assert solution.turn().actions == ("check", "bet_11.48")
    assert solution.turn("bet_11.48").actions == ("fold", "call", "raise_34.44", "raise")
    for stack, bet in [(11.48, noisy), (noisy, 50)]:
        all_in = endgame.solve(**TOY | {"stack": stack, "bets": [bet]})
        assert all_in.turn("bet_11.48").actions == ("fold", "call")


def test_threads_and_batches_do_not_change_a_bit():
    games = GAMES[3:9] * 7
    one, many = (endgame.solve_batch(games, target=1e-3, threads=n) for n in (1, None))
    alone = [endgame.solve(**game, target=1e-3) for game in games[:6]] * 7
    for same in zip(one, many, alone, strict=True):
        assert len({(s.first_value, s.turn().strategy.tobytes()) for s in same}) == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"first_range": "AA,AX"}, 'first range: cannot read "AX"'),
        ({"second_range": "KK:2"}, "second range: .* a weight is"),
        ({"second_range": "K\ud800"}, "second_range: .*unicode"),
        ({"first_range": " , "}, "holds no hands"),
        ({"first_range": ["AA"]}, "first_range: .* string"),
        ({"second_range": "22,7s6s"}, "leaves the second player's range empty"),
        ({"first_range": "AsKs", "second_range": "AsQs,KsQs"}, "no hands can be dealt"),
        ({"board": "2c2d"}, "3, 4 or 5 cards, not 2"),
        ({"board": "2c2c2h7s8s"}, "2c appears twice"),
        ({"pot": 0}, "the pot must be"),
        ({"pot": "100"}, "pot: .* number"),
        ({"stack": float("nan")}, "the stack must be"),
        ({"stack": 10**400}, "stack: .* number"),
        ({"stack": 10_001}, "at most 100 times the pot"),
        ({"bets": [-5]}, "a bet must be"),
        ({"bets": 100}, "bets: .* tuple"),
        ({"bets": ["half"]}, "a share of the pot such as"),
        ({"bets": ["0%"]}, "a bet must be"),
        ({"max_memory_gb": 0}, "max_memory_gb"),
        ({"threads": 0}, "threads must be"),
        ({"raises": [1.5]}, "2 or more"),
        ({"bets": range(1, 100)}, "more than 1000 actions"),
        ({"bets": [0.01], "raises": [2, 3, 4]}, "more than 1000 actions"),
        ({"target": 0}, "the target is a share of the pot"),
    ],
)
def test_bad_games_are_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        endgame.solve(**TOY | change)


def test_a_batch_names_its_bad_game():
    with pytest.raises(InputError, match=r"game 1: .*'pots'"):
        endgame.solve_batch([TOY, TOY | {"pots": 1}])
