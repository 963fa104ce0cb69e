"""The game in which the dealer shows a card."""

import json
from pathlib import Path

import pytest

import showdown
from showdown import InputError, games, holdem
from support import cli

RULES = {"dealer_cards_face_up": 1}
FACE_UP = {"ruleset": RULES}


def test_the_deals_are_the_same_and_every_decision_shows_the_first_card():
    standard, session = (games.make("holdem", options).episode(4, 1) for options in ({}, FACE_UP))
    assert session.deals == standard.deals
    assert not any("dealer_cards" in d.prompt + d.system_prompt for d in standard.open_decisions())
    streets = set()
    while decisions := session.open_decisions():
        decision, deal = decisions[0], session.deals[decisions[0].sample]
        seen = json.loads(decision.prompt)
        assert seen["dealer_cards"] == [deal.dealer[0]]
        assert "dealt face up" in decision.system_prompt
        assert "33+" not in decision.system_prompt  # the standard game's range
        reply = {"action_type": decision.fallback, "table_message": "", "rationale": ""}
        record = session.submit(decision.id, json.dumps(reply))
        if decision.sample < 2:
            values = holdem.ev(deal.hole, seen["community_cards"], dealer=deal.dealer[:1])
            assert record.values == values
            streets.add(decision.stage)
    assert len(streets) == 3


def test_reciting_the_standard_game_costs_the_difference_of_the_two_games():
    def run(bot, options, episodes):
        return showdown.run("holdem", model=bot, options=options, episodes=episodes)

    assert run("bot:standard", {}, 3).accuracy == 1
    assert run("bot:optimal", FACE_UP, 3).ev.mean == pytest.approx(0.135922257)
    loss = run("bot:standard", FACE_UP, 100).ev_loss
    assert 0.1 < loss.low < 0.135922257 + 0.021849714 < loss.high


def test_a_spot_class_has_the_card_up_to_the_names_of_suits():
    def spot_class(spot):
        game = games.make("holdem", FACE_UP | {"spots": [spot]})
        return game.situation(game.episode().open_decisions()[0].observation).spot_class

    assert spot_class("AhKh 2c3c4d 9h") == spot_class("KsAs 4c2d3d 9s")
    assert len({spot_class(f"AhKh 2c3c4d {card}") for card in ("9h", "9c", "9d", "9s", "8h")}) == 5


@pytest.mark.parametrize(
    ("options", "named"),
    [(FACE_UP | {"spots": ["AhKd"]}, "dealer's card last"), ({"spots": ["AhKd 2c"]}, "2, 5 or 7")],
)
def test_a_spot_of_the_other_game_is_refused(options, named):
    with pytest.raises(InputError, match=named):
        games.make("holdem", options)


def test_the_commands_show_the_card():
    Path("rules.json").write_text(json.dumps(RULES))
    game = ("holdem", "--ruleset", "rules.json")
    assert "0.135922257" in cli.showdown("solve", *game).stdout
    assert "Dealer  K♥" in cli.showdown("play", *game, input="q\n", expect=1).stdout

    cli.showdown("dataset", *game, "-n", 40, "--out", "rows.jsonl")
    summary = cli.showdown_json(
        "run", "holdem", "--spots", "rows.jsonl", "-m", "bot:standard", "--out", "spots"
    )
    assert 0.5 < summary["accuracy"] < 1

    cli.showdown("run", *game, "-m", "bot:standard", "-n", 1, "--out", "run")
    cli.showdown("report", "run", "--html", "report.html")
    page = Path("report.html").read_text("utf-8")
    assert "Dealer" in page
    assert "A raise is best against 100% of the dealer" in page
