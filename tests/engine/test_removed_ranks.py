"""A ruleset's removed ranks, against the same cards dead and against play."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import showdown
from showdown import InputError, card_names, evaluate_batch, hand_category, holdem
from support import cli

RANKS = "23456789TJQKA"
TABLE = {"removed_ranks": ["2", "7", "Q"]}


def random_table(seed, face_up):
    draw = random.Random(seed)
    raises = sorted(draw.choices(range(1, 7), k=3), reverse=True)
    return {
        "removed_ranks": draw.sample(RANKS, draw.randint(4, 6)),
        "dealer_cards_face_up": face_up,
        "raise_multiples_of_ante": {
            "preflop": [raises[0]],
            "flop": [raises[1]],
            "river": [raises[2]],
        },
    }


def columns(counts):
    return np.array([counts.wins, counts.ties, counts.losses, counts.dealer_qualifies]).T.tolist()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("board_cards", [0, 3, 5])
def test_values_and_outcomes_are_those_with_the_same_cards_dead(seed, board_cards):
    face_up = seed % 2
    rules = random_table(seed, face_up)
    dead = "".join(rank + suit for rank in rules["removed_ranks"] for suit in "cdhs")
    removed, with_dead = (
        {"ruleset": rules},
        {"ruleset": rules | {"removed_ranks": []}, "dead": dead},
    )
    cards = holdem.deal_batch(seed, 40 if board_cards else 4, ruleset=rules)
    spots, dealer = (cards[:, :2], cards[:, 4 : 4 + board_cards]), cards[:, 2 : 2 + face_up]

    values = holdem.ev_batch(*spots, dealer=dealer, **with_dead).tolist()
    counts = holdem.outcomes_batch(*spots, dealer=dealer, **with_dead)
    assert holdem.ev_batch(*spots, dealer=dealer, **removed).tolist() == values
    assert columns(holdem.outcomes_batch(*spots, dealer=dealer, **removed)) == columns(counts)
    first = {"hole": spots[0][0], "board": spots[1][0], "dealer": dealer[0], **removed}
    assert list(holdem.ev(**first).values()) == values[0]
    assert columns(holdem.outcomes(**first)) == columns(counts)[0]
    assert holdem.outcomes(**first).deals == holdem.chip_sums(**first).deals == counts.deals


def results_of_best_play(rules, hands):
    """Each hand's net antes, settled here from the cards."""
    cards, bets = holdem.deal_batch(7, hands, ruleset=rules), np.zeros(hands)
    for street, end in {"preflop": 4, "flop": 7, "river": 9}.items():
        rows = np.flatnonzero(bets == 0)
        shown = cards[rows, 2 : 2 + rules.dealer_cards_face_up]
        values = holdem.ev_batch(cards[rows, :2], cards[rows, 4:end], dealer=shown, ruleset=rules)
        bets[rows] = np.array([*rules.raises(street), 0])[values.argmax(axis=1)]
    player, dealer = evaluate_batch(cards[:, [0, 1, 4, 5, 6, 7, 8]]), evaluate_batch(cards[:, 2:])
    categories = hand_category(np.arange(1, 7463))
    blind = np.array([rules.blind_payout(name) for name in categories])[player - 1] / rules.ante
    ante = (categories != "high_card")[dealer - 1]
    won, lost = ante + bets + blind, -bets - ante - 1
    return np.select([bets == 0, player > dealer, player < dealer], [-2, won, lost])


@pytest.mark.parametrize("face_up", [0, 1])
def test_a_tables_value_is_the_mean_result_of_best_play(face_up):
    # With no large payout, a short simulation has a small error.
    paytable = {"royal_flush": "10:1", "straight_flush": "10:1"}
    rules = holdem.Ruleset(**random_table(10 + face_up, face_up), blind_paytable=paytable)
    results = results_of_best_play(rules, 400_000)
    error = results.std() / len(results) ** 0.5
    assert error < 0.012
    assert holdem.solve(rules).ev == pytest.approx(results.mean(), abs=3 * error)


@pytest.mark.parametrize("face_up", [0, 1])
def test_policies_are_valued_on_the_smaller_deck(face_up):
    rules = {"removed_ranks": [*"236789J"], "dealer_cards_face_up": face_up}
    best = holdem.policy_value("bot:optimal", ruleset=rules).ev
    assert best == pytest.approx(holdem.solve(rules).ev, abs=1e-12)
    assert holdem.policy_value("bot:standard", ruleset=rules).ev < best - 0.01
    face_down = rules | {"dealer_cards_face_up": 0}
    table = dict.fromkeys(holdem.solve(face_down).hands, "raise_4x")
    assert len(table) == 36
    by_table = holdem.policy_value({"preflop": table}, ruleset=face_down).ev
    assert by_table == pytest.approx(holdem.policy_value("bot:aggressive", ruleset=rules).ev)


def test_a_removed_card_is_named():
    named = "the card 7h is not in the deck: its rank is among the ruleset's removed_ranks"
    for query in (holdem.ev, holdem.outcomes):
        for cards in ({"hole": "7h3c"}, {"hole": "AhKd", "dead": "7h"}):
            with pytest.raises(InputError, match=named):
                query(**cards, ruleset=TABLE)
    for query in (holdem.ev_batch, holdem.outcomes_batch):
        for board in ("", "Ks9d3h", "Ks9d3hJc5d"):
            with pytest.raises(InputError, match=f"row 35: {named}"):
                query(["AhKd"] * 35 + ["7h3c"] * 35, board, ruleset=TABLE)
    with pytest.raises(InputError, match=r"4 dead cards leave too few.*at most 3"):
        holdem.ev("AhAd", dead="KcKdKhKs", ruleset={"removed_ranks": [*RANKS[:10]]})


def test_ranks_are_stored_in_one_form_and_only_if_there_are_any():
    assert holdem.Ruleset(removed_ranks=["q", 10, "2"]).to_dict()["removed_ranks"] == [*"2TQ"]
    assert holdem.Ruleset(removed_ranks=[]).to_dict() == holdem.Ruleset().to_dict()
    assert "removed_ranks" not in holdem.Ruleset().to_dict()


def test_the_commands_take_the_key():
    Path("rules.json").write_text(json.dumps(TABLE))
    Path("spots.csv").write_text("hole,board\nAhKd,\nAhKd,Ks9d3h\nAhKd,Ks9d3hJc5d\n")
    cli.showdown("ev", "--file", "spots.csv", "--out", "out.csv", "--ruleset", "rules.json")
    written = Path("out.csv").read_text().splitlines()[1:]
    for line, board in zip(written, ("", "Ks9d3h", "Ks9d3hJc5d"), strict=True):
        assert str(max(holdem.ev("AhKd", board, ruleset=TABLE).values()))[:8] in line
    solved = cli.showdown("solve", "holdem", "--ruleset", "rules.json").stdout
    assert f"{holdem.solve(TABLE).ev:.12f}" in solved


def test_a_run_is_dealt_from_the_smaller_deck():
    run = ["run", "holdem", "--ruleset", "rules.json", "-n", "2", "--out", "run"]
    Path("rules.json").write_text(json.dumps(TABLE))
    cli.showdown(*run, "-m", "bot:optimal")
    cli.showdown("report", "run", "--html", "page.html")
    lines = map(json.loads, Path("run/decisions.jsonl").read_text().splitlines())
    holes = [line["observation"]["hole_cards"] for line in lines if line["stage"] == "preflop"]
    dealt = card_names(holdem.deal_batch(0, 60, ruleset=TABLE)[:, :2]).tolist()
    assert sorted(holes) == sorted(dealt)
    assert "deck of 40" in showdown.games.make("holdem", {"ruleset": TABLE}).system_prompt
