"""What a player holds, and the loss by it."""

import random
from collections import Counter

import pytest

from showdown import evaluate, games, hand_category, run
from support.cli import logged, showdown, showdown_json
from support.models import suit_blind, whimsical
from support.releases import STORED

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
HOLDEM = games.make("holdem")


def label(hole, board):
    return HOLDEM.situation({"hole_cards": hole, "community_cards": board}).label


@pytest.mark.parametrize(
    ("hole", "board", "expected"),
    [
        ("7h 7c", "", "pocket pair"),
        ("Kh 2h", "", "suited hand"),
        ("Kh 2c", "", "offsuit hand"),
        ("7h 7c", "Ks Kd Kh", "full house or better"),
        ("Ah 2c", "Kh 9h 7h 4h 3h", "flush"),
        ("2h 2c", "Kh 9h 7h 4h 3h", "straight or better on the board"),
        ("Ah 2c", "9s 9d 9h 9c 3h", "straight or better on the board"),
        ("Ah 2c", "3s 4d 5h", "straight"),
        ("9h 2c", "9s 9d 5h", "three of a kind"),
        ("9h 5c", "9s Kd 5h", "two pair"),
        ("Ah Ac", "9s Kd 5h", "top pair or overpair"),
        ("Kh 2h", "9h Kd 5h", "top pair or overpair"),
        ("5c 2h", "9s 9d 5h", "lower pair"),
        ("2c 2h", "9s 9d Kh Kc 5h", "two pair on the board"),
        ("Qh 2c", "9h Kh 5h", "flush draw"),
        ("8h 7h", "9h 6h 2c", "flush draw"),
        ("8h 7c", "9h 6s 2c", "two-way straight draw"),
        ("9h 7c", "Jh 8s 5c", "two-way straight draw"),
        ("Ah Kc", "Qh Js 2c", "gutshot straight draw"),
        ("Ah 2c", "3h 4s 9c", "gutshot straight draw"),
        ("Qh 7h", "9h 4h 2c 3s Kd", "high card"),
        ("Qc 2c", "9h Kh 5h 3h", "four of a suit on the board"),
        ("Kc 2d", "9h 8s 7h 6c", "four to a straight on the board"),
        ("Qc 2c", "9h 9s 9d", "three of a kind on the board"),
        ("Qc 2c", "9h 9s 5d", "pair on the board"),
        ("Qc 2c", "9c Ks 5d", "three to a flush"),
        ("Qc 2c", "9h Kh 5h", "high card"),
    ],
)
def test_a_holding_is_named(hole, board, expected):
    assert label(hole.split(), board.split()) == expected


def test_a_draw_is_named_just_where_one_more_card_would_make_it():
    shuffler, named = random.Random(0), Counter()
    for _ in range(1500):
        cards = shuffler.sample(DECK, 5)
        name = label(cards[:2], cards[2:])
        if hand_category(evaluate(cards)) != "high_card":
            continue
        made = {card: hand_category(evaluate([*cards, card])) for card in DECK if card not in cards}
        outs = {card[0] for card, category in made.items() if category == "straight"}
        draws = {0: None, 1: "gutshot straight draw"}
        if any(category.endswith("flush") for category in made.values()):
            assert name == "flush draw"
        else:
            assert (name if "draw" in name else None) == draws.get(
                len(outs), "two-way straight draw"
            )
        named[name] += 1
    assert len(named) == 5


def test_a_suit_blind_player_loses_with_flushes_and_flush_draws():
    summary = run("holdem", suit_blind, episodes=40)
    assert set(list(summary.labels)[:3]) == {"flush", "flush draw", "suited hand"}
    draws = summary.labels["flush draw"]
    assert draws.mistakes / draws.decisions > 10 * (1 - summary.accuracy)
    assert "flush draw" in showdown("report", summary.folder).stdout


@pytest.mark.parametrize(
    ("game", "episodes", "exam"), [("holdem", 3, False), ("holdem", 60, True), ("poker", 12, False)]
)
def test_the_labels_add_up_to_the_whole(game, episodes, exam):
    summary = run(game, whimsical, episodes=episodes, exam=exam, out="run")
    streets = ["preflop", "flop", "turn", "river"]
    assert list(summary.parts) == sorted(summary.parts, key=streets.index)
    labels, records = summary.labels.values(), logged("run")
    assert sum(each.ev_loss for each in labels) == pytest.approx(summary.ev_loss.mean)
    assert sum(each.decisions for each in labels) == len(records)
    wrong = sum(record["action"] not in record["best_actions"] for record in records)
    assert sum(each.mistakes for each in labels) == wrong
    shown = summary.costly_labels(2)
    assert list(shown) == [*list(summary.labels)[:2], "all others"]
    assert sum(each.ev_loss for each in shown.values()) == pytest.approx(summary.ev_loss.mean)


def test_a_run_of_the_first_release_has_labels():
    summary = showdown_json("report", STORED / "release-0.1.0/holdem/finished")
    assert sum(each["decisions"] for each in summary["labels"].values()) == summary["decisions"]
