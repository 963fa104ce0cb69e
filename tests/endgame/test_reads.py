"""Rivers against an opponent who has a style, held to a plain enumeration."""

import json
import math
import re
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import showdown
from showdown import InputError, games
from showdown.datasets import Recipe
from support.cli import logged
from support.cli import showdown as command
from support.exams import shrink_pool

STYLED = {"opponent": "styled"}
SLIP = 0.05
OWN = {
    "board": "2c2d2h7s8s",
    "first_range": "AA:0.1,KK:0.2,33:0.7",
    "second_range": "QQ:0.3,44:0.6,AK:0.1",
    "pot": 100,
    "stack": 300,
    "bets": [75],
}


def chance(style, action, strength):
    bets = strength > 100 - style["bets_top"] or strength <= style["bets_bottom"]
    calls = strength > 100 - style["calls_top"]
    meant = {"bet": bets, "check": not bets, "call": calls, "fold": not calls}[action]
    return 1 - SLIP if meant else SLIP


def beliefs(seen):
    def likelihood(style, hand):
        strengths = [hand["strength"]] if hand["strength"] else range(1, 101)
        return sum(chance(style, hand["action"], strength) for strength in strengths)

    weights = [math.prod(likelihood(s, hand) for hand in seen["earlier"]) for s in seen["styles"]]
    return [weight / sum(weights) for weight in weights]


def worlds(seen):
    """Each style and hand of the opponent's: its weight, style, strength, and our share."""
    board, hole = "".join(seen["board"]), "".join(seen["hole_cards"])
    theirs = showdown.Range(seen["first_range" if len(seen["history"]) % 2 else "second_range"])
    hands = [
        (hand, Fraction(str(weight)), showdown.evaluate(board + hand))
        for hand, weight in zip(theirs.hands, theirs.weights.tolist(), strict=True)
        if hand[:2] not in seen["board"] and hand[2:] not in seen["board"]
    ]
    by_rank, ours = Counter(), showdown.evaluate(board + hole)
    for _, weight, rank in hands:
        by_rank[rank] += weight
    below = {
        r: sum(w for other, w in by_rank.items() if other < r) + by_rank[r] / 2 for r in by_rank
    }
    strengths = {rank: math.ceil(100 * below[rank] / by_rank.total()) for rank in by_rank}
    for (style, belief), (hand, weight, rank) in product(
        zip(seen["styles"], beliefs(seen), strict=True), hands
    ):
        if hand[:2] not in seen["hole_cards"] and hand[2:] not in seen["hole_cards"]:
            yield belief * float(weight), style, strengths[rank], (ours > rank) + (ours == rank) / 2


def winnings(seen, history, reached):
    """The chips won from here, summed over the worlds that reach it, by walking the tree."""
    player, bet, pot = len(seen["history"]) % 2, seen["bets"][0], seen["pot"]
    if history[-1] == "fold":
        return sum(world[0] for world in reached) * (pot if len(history) % 2 == player else 0)
    if history[-1] == "call" or history == ["check", "check"]:
        paid = bet if "bet" in history else 0
        return sum(weight * (share * (pot + 2 * paid) - paid) for weight, *_, share in reached)
    actions = ("fold", "call") if "bet" in history else ("check", "bet")
    if len(history) % 2 == player:
        return max(winnings(seen, [*history, action], reached) for action in actions)
    return sum(winnings(seen, [*history, action], after(reached, action)) for action in actions)


def after(reached, action):
    return [(w * chance(style, action, s), style, s, share) for w, style, s, share in reached]


def values(seen, actions):
    reached = after(worlds(seen), seen["history"][-1]) if seen["history"] else list(worlds(seen))
    total = sum(world[0] for world in reached) * seen["pot"] / 100
    return {a: winnings(seen, [*seen["history"], a], reached) / total for a in actions}


@pytest.mark.parametrize(("options", "questions"), [(STYLED, 200), (STYLED | OWN, 40)])
def test_a_plain_enumeration_gives_the_same_key(options, questions):
    for row in Recipe("endgame", options=options).rows(questions):
        seen = row["observation"]
        assert row["values"] == pytest.approx(values(seen, row["legal_actions"]), abs=1e-7)
        assert list(row["beliefs"].values()) == pytest.approx(beliefs(seen), abs=1e-12)
        assert row["standard_error"] == 0


def test_best_play_wins_what_the_key_says():
    """The deal draws a style and plays it, and never consults the key."""
    game, luck = games.make("endgame", STYLED | OWN), {}
    for episode in (game.episode(0, index) for index in range(4000)):
        [decision] = episode.open_decisions()
        episode.act(decision.id, episode.answer_key(decision.id).best_actions[0])
        outcome = episode.outcomes[0]
        luck.setdefault(decision.stage, []).append(outcome.realized[None] - outcome.best_value)
    assert len(luck) == 3
    for gaps in luck.values():
        assert abs(np.mean(gaps)) < 3 * np.std(gaps) / math.sqrt(len(gaps)) < 10


def test_the_prompt_says_what_the_observation_holds():
    for row in Recipe("endgame", options=STYLED).rows(30):
        prompt, seen = row["messages"][1]["content"], row["observation"]
        pattern = (
            r"- (\w) bets with strengths (\d+) to 100(?: and 1 to (\d+))?, and calls with (\d+)"
        )
        assert [
            {"name": name, "bets_top": 101 - int(top), "bets_bottom": int(bottom or 0)}
            | {"calls_top": 101 - int(calls)}
            for name, top, bottom, calls in re.findall(pattern, prompt)
        ] == seen["styles"]
        told = re.findall(r", and (bet|check|call|fold)\w*; strength (\d+)?", prompt)
        assert [(a, int(s) if s else None) for a, s in told] == [
            (hand["action"], hand["strength"]) for hand in seen["earlier"]
        ]
        assert 4 <= len(told) <= 16
        assert all(bool(s) == (a == "call") for a, s in told if a in ("call", "fold"))


def test_the_exam_tells_readers_from_players_who_do_not_read(monkeypatch):
    shrink_pool(monkeypatch, "endgame", decisions=720, questions=240)
    monkeypatch.setattr("showdown._runs.plan._chosen_exams", {})  # keeps the exam for each bot
    best, forgetful, certain, equilibrium = (
        showdown.run("endgame", f"bot:{name}", options=STYLED, exam=True, episodes=240)
        for name in ("optimal", "forgetful", "certain", "equilibrium")
    )
    assert best.ev_loss.mean == best.beliefs["chances of styles"].error.mean == 0
    assert best.parts["read"].decisions >= 80
    assert min(Counter(line["action"] for line in logged(best.folder)).values()) >= 24
    assert len({line["action"] for line in logged(best.folder)}) == 4
    assert forgetful.terms["play"].mean == 0 < forgetful.terms["read"].low
    for other in (forgetful, equilibrium):
        assert showdown.compare(best.folder, other.folder).better == "a"
    moves = [run.details["movement"]["mean"] for run in (forgetful, best)]
    assert moves == pytest.approx([0, 1])
    assert "too far" in command("report", certain.folder).stdout
    assert "too little" in command("report", forgetful.folder).stdout
    assert sum(band["decisions"] for band in best.details["by_earlier_hands"]) == 240


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"whole_range": True}, "whole_range has no use"),
        (OWN | {"bets": [50, 100]}, "one bet size, not 2"),
        (OWN | {"board": "2c2d2h7s"}, "on the river"),
        (OWN | {"first_range": "AhKh", "second_range": "AhQh"}, "no hands can be dealt"),
    ],
)
def test_options_that_cannot_go_with_it_are_named(more, cause):
    with pytest.raises(InputError, match=cause):
        games.make("endgame", STYLED | more).episode()


def test_a_person_learns_the_style_after_the_move():
    flags = ("-a", json.dumps(STYLED), "-n", 1)
    shown = command("play", "endgame", *flags, input="1 0.1 0.2 0.3 0.4\n").stdout
    assert re.search(r"possible styles:.*Styles  A \d+%.* It was [A-D]", shown, re.S)
