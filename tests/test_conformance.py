"""Every registered game passes the conformance suite, and the suite catches broken games."""

import itertools
import json
from pathlib import Path

import pytest

from showdown import games
from showdown.games import AnswerKey, Decision, Outcome, ReplyFormat, _registry
from showdown.testing import check_game


def unseen_holdem_cards(session, decision):
    deal, seen = session.deals[decision.sample], decision.observation["community_cards"]
    shown = len(decision.observation.get("dealer_cards", ()))
    return [f'"{card}"' for card in (*deal.dealer[shown:], *deal.board[len(seen) :])]


def unseen_poker_cards(spot, decision):
    seen = decision.observation
    unseen = set(spot.hand.cards) - {*seen["hole_cards"], *seen["community_cards"]}
    return [form.format(card) for card in unseen for form in ('"{}"', " {} ", " {}\n", " {}.")]


# The Count's secrets are numbers, which a search cannot tell from others: see tests/count.
HIDDEN = {"holdem": unseen_holdem_cards, "poker": unseen_poker_cards}

CHIPS = {"pot": 100, "stack": 200, "bets": [50]}
OTHER_OPTIONS = [
    ("holdem", {"show_bankroll": True, "chat": True}),
    ("holdem", {"ruleset": {"dealer_cards_face_up": 1}}),
    ("holdem", {"house_rules": True}),
    ("endgame", {"opponent": "styled"}),
    ("count", {"table": "self", "memory": "notes", "winners": 4, "losers": 3}),
    ("count", {"table": ["a", "self", "a", "b", "bot:random"], "winners": 3, "losers": 4}),
    ("poker", {"opponent_mode": "llm", "opponent_models": ["a", "b"]}),
    ("endgame", {"board": "Ks9s4h2d", "first_range": "KK,JTs", "second_range": "KQs,99"} | CHIPS),
    (
        "endgame",
        {
            "whole_range": True,
            "board": "AhTh7d4c2s",
            "first_range": "TT,AJ,KQs",
            "second_range": "AK,JTs",
            "pot": 100,
            "stack": 200,
            "bets": [50, 100],
        },
    ),
]


@pytest.mark.parametrize(
    ("name", "options"), [*((name, None) for name in games.names()), *OTHER_OPTIONS], ids=str
)
def test_a_game_conforms(name, options):
    check_game(name, options, episodes=2 if name == "holdem" else 6, hidden=HIDDEN.get(name))


class Tosses(games.Episode):
    """Call two coins, which come up heads two times in three."""

    def __init__(self, game, seed, index):
        super().__init__(index, game.reply_format)
        self.coins = ["tails" if (seed + index + toss) % 3 == 0 else "heads" for toss in (0, 1)]
        self.won = 0.0
        self.calls = []
        for toss in (0, 1):
            self.offer(self.question(toss))

    def question(self, toss, **changes):
        usual = {
            "id": str(toss),
            "stage": "call",
            "observation": {"toss": toss},
            "system_prompt": "Call it.",
            "prompt": f"Toss {toss}.",
            "legal_actions": ("heads", "tails"),
            "fallback": "tails",
        }
        return Decision(**usual | changes)

    def compute_key(self, decision):
        return AnswerKey({"heads": 2 / 3, "tails": 1 / 3}, ("heads",))

    def advance(self, decision, action, fields):
        self.won += action == self.coins[int(decision.id)]
        self.calls.append(decision.id)
        if self.done:
            self.settle(Outcome(realized={None: self.result()}, best_value=4 / 3))

    def result(self):
        return self.won


class Coins(games.Game):
    name, prompt_version, unit, sample_name = "coins", "coins-1", "points", "pair"
    options_type = games.Options
    reply_format = ReplyFormat("call", ("heads", "tails"))
    large_mistake = 1.0
    episode_type = Tosses

    @property
    def bots(self):
        return {"random": lambda turn: {"call": turn.random_action()}}

    def default_system_prompt(self):
        return "Call it."

    def deal(self, seed, index):
        return self.episode_type(self, seed, index)


class Unseeded(Tosses):
    tosses = itertools.count()

    def result(self):
        return float(next(self.tosses))


class DependsOnOrder(Tosses):
    def result(self):
        return float(self.calls[0])


class TakesAnything(Tosses):
    def act(self, decision_id, action, fields=None):
        super().act(decision_id, action if action == "heads" else "tails", fields)


class ShowsTheCoin(Tosses):
    def question(self, toss):
        return super().question(toss, prompt=f"Toss {toss} is {self.coins[toss]}.")


class ShowsTheKey(Tosses):
    def question(self, toss):
        return super().question(toss, prompt=json.dumps(self.compute_key(None).values))


class PrefersTails(Tosses):
    def compute_key(self, decision):
        return AnswerKey(super().compute_key(decision).values, ("tails",))


class HoldsALambda(Tosses):
    def question(self, toss):
        self.later = lambda: toss
        return super().question(toss)


class NeedsItsKeys(Tosses):
    """A replay computes no key, so this game's result changes when its log is read."""

    keyed = False

    def compute_key(self, decision):
        self.keyed = True
        return super().compute_key(decision)

    def result(self):
        return self.won + self.keyed


@pytest.fixture
def coins(monkeypatch):
    monkeypatch.setattr(_registry, "_registered", {})
    return games.register(Coins)


def test_a_game_from_outside_conforms(coins):
    check_game("coins", hidden=lambda episode, decision: ["heads", "tails"])


def test_a_secret_that_the_game_names_is_looked_for(coins):
    with pytest.raises(AssertionError, match="decision '0' of episode 0 shows 'Toss 0'"):
        check_game("coins", hidden=lambda episode, decision: ["Toss 0"])


@pytest.mark.parametrize(
    ("broken", "fault"),
    [
        (Unseeded, "the same seed gives the same episode: episode 3 differs"),
        (DependsOnOrder, "depends on the order"),
        (TakesAnything, "illegal actions are refused: .* took 'no such action'"),
        (ShowsTheCoin, "no prompt holds hidden state: .* more than it observes"),
        (ShowsTheKey, "no prompt holds hidden state: .* shows '0.66666'"),
        (PrefersTails, "does not count its most valuable action as best"),
        (HoldsALambda, "it can be pickled"),
        (NeedsItsKeys, "replay equals play"),
    ],
)
def test_a_broken_promise_is_named(coins, monkeypatch, broken, fault):
    monkeypatch.setattr(coins, "episode_type", broken)
    with pytest.raises(AssertionError, match=fault):
        check_game("coins")


def test_the_built_in_games_use_only_the_twenty_members_that_the_manual_shows():
    members = {name for name in (*dir(games.Game), *games.Game.__annotations__) if name[0] != "_"}
    members.add("options")
    assert len(members) <= 20
    manual = (Path(__file__).parents[1] / "docs" / "adding-a-game.md").read_text("utf-8")
    table = manual.partition("## The whole contract")[2].partition("###")[0]
    assert {name for name in members if f"`{name}" not in table} == set()
    for name in games.names():
        game = games.make(name)
        game.episode()
        assert {name for name in dir(game) if name[0] != "_"} == members


def test_a_trait_that_is_set_as_an_attribute_is_refused():
    with pytest.raises(TypeError, match=r"Traits\(samples_per_episode"):
        type("Careless", (games.Game,), {"samples_per_episode": 2})
