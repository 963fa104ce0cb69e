"""The game: its spots and keys, its bots on the exam, whole ranges, and its commands."""

import json
import re
from collections import Counter
from dataclasses import replace
from statistics import fmean, stdev

import pytest

import showdown
from showdown import InputError, endgame, games
from showdown._play.questions import make_exam
from showdown.endgame import _setup
from showdown.endgame._prompt import read_mix
from showdown.games import Turn
from support.cli import logged, showdown_json
from support.cli import showdown as command

TOY = {
    "board": "2c2d2h7s8s",
    "first_range": "AA,33",
    "second_range": "KK",
    "pot": 100,
    "stack": 100,
    "bets": [100],
}
WHOLE = {"whole_range": True}


@pytest.fixture(scope="module")
def spots():
    """The decisions and keys of an exam's pool, which has many from each endgame."""
    source = games.make("endgame").exam_pool.dealer
    episodes = [source.episode(0, index) for index in range(30)]
    return [(each, e.answer_key(each.id)) for e in episodes for each in e.open_decisions()]


def test_the_key_follows_from_the_words_of_the_prompt(spots):
    for decision, key in spots[::91]:
        said = dict(line.split(": ") for line in decision.prompt.splitlines() if ": " in line)
        pot, stack = map(int, re.search(r"was (\d+), .* had (\d+)", decision.prompt).groups())
        order = 1 if "You act first." in decision.prompt else -1
        ranges = [said["Your range"], said["Opponent's range"]][::order]
        bets = [*map(int, said["Bet sizes"].split(" or "))]
        moves = re.findall(r"check|bet \d+|raise", said["River betting so far"])
        solution = endgame.solve(
            said["Board"], *ranges, pot=pot, stack=stack, bets=bets, target=5e-7
        )
        turn = solution.turn(*(move.replace(" ", "_") for move in moves))
        chips = turn.values_of(said["Your cards"]).values()
        assert [*key.values.values()] == pytest.approx([100 * c / pot for c in chips], abs=1e-6)
        assert int(said["Pot now"]) == pot + sum(turn.paid)


def test_each_kind_of_action_is_the_only_best_in_a_fair_share(spots):
    kinds = [{action.split("_")[0] for action in key.best_actions} for _, key in spots]
    alone = Counter(kind.pop() for kind in kinds if len(kind) == 1)
    assert alone.keys() == {"check", "bet", "fold", "call", "raise"}
    assert all(0.05 < count / len(spots) < 0.35 for count in alone.values()), alone


def test_a_key_states_its_error_and_every_spot_has_a_wrong_answer(spots):
    for _, key in spots:
        assert 0 < key.standard_error <= 1
        within = {action for action in key.values if key.loss(action) <= key.standard_error + 1e-8}
        assert set(key.best_actions) == within != set(key.values)


@pytest.mark.parametrize("choice", [0, 1, -1])
def test_what_is_won_agrees_with_the_key(choice):
    stated = {"board": "AhTh7d4c2s", "pot": 100, "stack": 200, "bets": [50, 100]}
    ranges = {"first_range": "TT,AJ,KQs,98s,77:0.5", "second_range": "AK,A4s,KJs,JTs,44"}
    game, luck = games.make("endgame", stated | ranges), []
    for index in range(700):
        episode = game.episode(0, index)
        record = episode.submit(
            "spot", json.dumps({"action": episode.decision("spot").legal_actions[choice]})
        )
        luck.append(episode.outcomes[0].realized[None] - record.values[record.action])
    assert abs(fmean(luck)) < 3 * stdev(luck) / len(luck) ** 0.5 < 20


def test_on_the_exam_the_equilibrium_loses_nothing_and_the_rule_beats_the_constants():
    game = games.make("endgame")
    game.exam_pool = replace(game.exam_pool, decisions=540, questions=200)  # 30 endgames, for speed
    exam = make_exam(game, 0, 200)
    losses = {name: [] for name in ("equilibrium", "honest", "passive", "aggressive")}
    for index, question in enumerate(exam.questions):
        turn = Turn(0, exam.episode(0, index), question.decision)
        for name, lost in losses.items():
            lost.append(question.weight * question.key.loss(exam.bots[name](turn)["action"]))
    assert fmean(losses["equilibrium"]) < 0.05 < fmean(losses["honest"])
    for constant in ("passive", "aggressive"):
        gaps = [a - b for a, b in zip(losses[constant], losses["honest"], strict=True)]
        assert fmean(gaps) > 3 * stdev(gaps) / len(gaps) ** 0.5


def test_never_bluffing_is_exploitable_and_the_equilibrium_is_not():
    honest, balanced = (
        showdown.run("endgame", bot, episodes=2, options=WHOLE)
        for bot in ("bot:honest", "bot:equilibrium")
    )
    assert honest.ev_loss.mean < 2 < 10 < honest.details["exploitability"]
    assert balanced.ev_loss.mean < 0.05
    assert balanced.details["exploitability"] < 0.2


@pytest.mark.parametrize(
    ("mix", "exploitability", "line", "unread"),
    [
        ("", 25, "model bet 100, exploiter folded", 0),
        ("bet 50, check 50", 0, None, 0),
        ("bet 100", 25, "model bet 100, exploiter called", 0),
        ("half the time", 25, "model bet 100, exploiter folded", 1),
    ],
)
def test_the_exploitability_of_bluffing_too_little_or_too_much(mix, exploitability, line, unread):
    def model(messages):
        prompt = messages[1]["content"]
        aces = "Your cards: A" in prompt
        if "so far: none" in prompt:
            return json.dumps({"action": "bet" if aces else "check", "mix": "" if aces else mix})
        return json.dumps({"action": "call" if aces else "fold", "mix": ""})

    summary = showdown.run("endgame", model, options=TOY | WHOLE)
    [figures] = summary.details["endgames"]
    assert summary.decisions == 4  # two hands at two turns: the suits do not matter
    assert summary.ev_loss.mean == pytest.approx(0, abs=0.05)
    assert figures["exploitability"] == pytest.approx(exploitability, abs=0.05)
    assert line in (None, figures["line"])
    assert summary.details["unread_mixes"] == unread


def test_a_whole_range_weights_each_loss_by_how_often_it_comes_up():
    # Aces are half of the range, and checking them gives up the bet that is called half the time.
    summary = showdown.run("endgame", "bot:passive", options=TOY | WHOLE)
    assert summary.parts["first to act"].ev_loss == pytest.approx(25, abs=0.05)


@pytest.mark.parametrize(
    ("board", "second_range", "asked"),
    [
        ("2c7d9hJsQs", "TT,87s", 1),
        ("2c7d9hJsQs", "TT,8h7h", 4),  # the opponent's range singles out hearts
        ("2s7d9hJsQs", "TT,87s", 4),  # spades make a flush
    ],
)
def test_hands_are_asked_once_unless_their_suits_can_matter(board, second_range, asked):
    stated = TOY | {"board": board, "first_range": "AK", "second_range": second_range}
    decisions = games.make("endgame", stated | WHOLE).episode().open_decisions()
    first = [each.observation for each in decisions if each.stage == "first to act"]
    assert len(first) == asked
    assert sum(1 + len(seen["same_answer_for"]) for seen in first) == 16


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ("fold 25, call 75", [0.25, 0.75]),
        ('{"CALL": 0.75, "fold": .25}', [0.25, 0.75]),
        ("call=100%", [0, 1]),
        *((text, None) for text in ("call 70", "call 50, raise 50", "call 50, call 50")),
        *((text, None) for text in ("call 150, fold -50", "never call 100", "call " + "9" * 400)),
    ],
)
def test_a_mix_is_read_only_where_it_is_clear(text, chances):
    assert read_mix(text, ["fold", "call"]) == chances


@pytest.mark.parametrize(
    ("cards", "history", "action", "values", "kind"),
    [
        ("AsAh", [], "check", {"check": 1, "bet": 2}, "missed value"),
        ("3s3h", [], "check", {"check": 1, "bet": 2}, "missed bluff"),
        ("3s3h", [], "bet", {"check": 2, "bet": 1}, "bad bluff"),
        ("AsAh", [], "bet", {"check": 2, "bet": 1}, "overplayed"),
        ("AsAh", [], "bet_small", {"check": 2, "bet_small": 1, "bet_large": 3}, "wrong size"),
        ("3s3h", ["check", "bet"], "call", {"fold": 0, "call": -1, "raise": 1}, "bad call"),
        ("AsAh", ["check", "bet"], "fold", {"fold": 0, "call": 1, "raise": 2}, "bad fold"),
        ("AsAh", ["check", "bet"], "call", {"fold": 0, "call": 1, "raise": 2}, "missed value"),
    ],
)
def test_kinds_of_mistake(cards, history, action, values, kind):
    game = games.make("endgame", TOY)
    record = game.episode().submit("spot", "")
    seen = record.observation | {"hole_cards": [cards[:2], cards[2:]], "history": history}
    best = (max(values, key=values.get),)
    changes = {"observation": seen, "action": action, "values": values, "best_actions": best}
    assert game.analysis().mistake_kind(changed(record, **changes)) == kind


def changed(record, **changes):
    return record.model_copy(update=changes)


def test_a_dry_run_counts_the_requests_and_the_report_charts_the_range(tmp_path):
    arguments = "run", "endgame", "-a", json.dumps(WHOLE), "--out", "run"
    planned = showdown_json(*arguments, "--dry-run")
    printed = command(*arguments).stdout
    assert planned["expected_calls"] == len(logged("run"))
    assert "line that exploits" in printed
    command("report", "run", "--html", "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    for text in (
        "first to act: as played",
        "first to act: the solver",
        "missed value",
        "exploiter",
    ):
        assert text in page


def test_solve_prints_the_strategy():
    data = showdown_json("solve", "endgame", "-a", json.dumps(TOY))
    assert data["first_value"] == pytest.approx(75, abs=0.01)
    assert data["turns"][0]["hands"]["3s3h"]["strategy"] == pytest.approx([0.5, 0.5], abs=0.01)
    assert re.search(
        r"AA +50.0 +0.0 +100.0", command("solve", "endgame", "-a", json.dumps(TOY)).stdout
    )
    assert "Second player after check" in command("solve", "endgame").stdout


def test_a_person_sees_the_solver_and_the_opponents_cards():
    shown = command("play", "endgame", "-n", 2, "--out", "run", input="1\n2\n").stdout
    assert "Board   8♦ 7♦ J♥ 9♦ A♣" in shown
    assert shown.count("Solver") == shown.count("Opponent had") == len(logged("run")) == 2


@pytest.mark.parametrize(
    ("options", "arguments", "cause"),
    [
        ({"board": "2c2d2h7s8s"}, {}, "also needs first_range"),
        (TOY | {"first_range": "AX"}, {}, "cannot read"),
        (TOY | {"bets": [10, 20, 30]}, {}, "one or two bet sizes"),
        (TOY | {"raises": [3]}, {}, "solve endgame"),
        (
            TOY | {"board": "AsKsQsJsTs", "first_range": "33", "second_range": "22", "bets": [0]},
            {},
            "a bet",
        ),
        (WHOLE, {"exam": True}, "cannot be run with whole_range"),
    ],
)
def test_bad_options_are_refused_before_a_folder_is_made(options, arguments, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        showdown.run("endgame", "bot:random", options=options, out="run", **arguments)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("seed", "index"), [(9, 210), (46, 208)])
def test_a_dealt_endgame_with_nothing_to_ask_gives_way_to_another(seed, index):
    river, _ = _setup.deal(seed, index)
    stated = games.make("endgame", river.observation() | {"board": "".join(river.board)})
    with pytest.raises(InputError, match="nothing to ask"):
        stated.episode(seed, index)
    [decision] = games.make("endgame").episode(seed, index).open_decisions()
    assert tuple(decision.observation["board"]) != river.board
