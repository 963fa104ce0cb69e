"""An exam or a file of spots as a run: its score, its folder, and its place among others."""

import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest

import showdown
from showdown import InputError, games
from showdown._report.run import read_run
from showdown.datasets import Recipe
from support.cli import logged, scores, showdown_json
from support.cli import showdown as command
from support.exams import shrink_pool
from support.models import served, whimsical
from support.pages import ROOT

GAMES = ["holdem", "count", "poker", "endgame"]
SMALL_ENDGAME = {"board": "Ks7d2c4h9s", "pot": 100, "stack": 200, "bets": [75]}
SMALL_ENDGAME |= {"first_range": "AA,QJs", "second_range": "KQs,99"}


@pytest.fixture(autouse=True)
def _small_pools(monkeypatch):
    for name in GAMES:
        shrink_pool(monkeypatch, name, 30, 10)


def rows_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def in_order(folder):
    return sorted(logged(folder), key=lambda record: record["episode"])


def breakdowns(game, summary, reported):
    """Each list of losses that the summary or the page says adds up to ev_loss."""
    found = {
        "parts": [part["ev_loss"] for part in summary["parts"].values()],
        "kinds": [kind["ev_loss"] for kind in summary["mistake_kinds"].values()],
    }
    if game == "count":
        tables = summary["details"]["loss_by_table"].values()
        found["terms"] = [term["mean"] for term in summary["terms"].values()]
        found["tables"] = [table["cards"] + table["room"] for table in tables]
    else:
        found["labels"] = [label["ev_loss"] for label in summary["labels"].values()]
    if game == "poker":
        rows = reported.panels[0].rows.values()
        found["squares"] = [float(cell.text or 0) for row in rows for cell in row]
    return found


@pytest.mark.parametrize("game", GAMES)
def test_the_score_is_the_weighted_mean_over_the_datasets_rows(game, serve):
    command("dataset", game, "--exam", "-n", 20, "--seed", 3, "--out", "exam.jsonl")
    rows, server = rows_of("exam.jsonl"), serve(served(whimsical))
    model = ("-m", "m", "--base-url", server.url, "--concurrency", 1)
    summary = showdown_json("run", game, "--exam", "-n", 20, "--seed", 3, *model, "--out", "run")
    assert [request.messages for request in server.requests] == [row["messages"] for row in rows]
    records = in_order("run")
    assert [record["id"] for record in records] == [row["id"] for row in rows]
    loss = fmean(row["weight"] * record["loss"] for row, record in zip(rows, records, strict=True))
    assert summary["ev_loss"]["mean"] == pytest.approx(loss)
    assert loss > 0
    assert (summary["ev"], summary["realized"], summary["exam"]) == (None, None, True)
    assert summary["sample_name"] == games.make(game).sample_name

    from_file = showdown.run(game, whimsical, spots="exam.jsonl")
    assert from_file.ev_loss.model_dump() == summary["ev_loss"]
    for name, losses in breakdowns(game, summary, read_run(Path("run"))).items():
        assert sum(losses) == pytest.approx(loss, abs=1e-3), name
    assert "20 questions" in command("report", "run").stdout
    command("report", "run", from_file.folder, "--html", "page.html")


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("holdem", {}),
        ("count", {}),
        ("endgame", SMALL_ENDGAME),
    ],
)
def test_a_prompt_that_comes_twice_has_one_key(game, options):
    keys, repeats = {}, 0
    for row in Recipe(game, options=options, exam=True).rows(200):
        repeats += (prompt := row["messages"][1]["content"]) in keys
        assert keys.setdefault(prompt, row["values"]) == row["values"]
        if repeats == 2:
            return
    pytest.fail("too few prompts came twice")


@pytest.mark.parametrize("game", ["holdem", "count"])
def test_every_bot_sits_it_and_the_best_loses_nothing(game):
    for bot in games.make(game).bots:
        summary = showdown.run(game, f"bot:{bot}", exam=True, episodes=10)
        assert summary.format_rate == 1
        assert summary.ev_loss.high > 0
        assert summary.ev_loss.mean == 0 or bot != "optimal"


def test_all_questions_are_open_at_once_and_there_are_600(monkeypatch):
    shrink_pool(monkeypatch, "holdem", 1800, 600)
    command("run", "holdem", "--exam", "-m", "m", "--export", "batch.jsonl")
    assert len(rows_of("batch.jsonl")) == 600


def test_it_resumes_and_grows_to_the_unbroken_run():
    def run(out, questions):
        return showdown.run("holdem", "bot:random", exam=True, episodes=questions, out=out)

    run("broken", 15)
    log = Path("broken/decisions.jsonl")
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:7]) + '{"episo')
    assert "first 7 of 15 questions" in " ".join(showdown.report("broken").notes)
    assert scores(run("broken", 35)) == scores(run("whole", 35))
    assert scores(run("broken", 12)) == scores(run("short", 12))
    assert showdown.report("broken").samples == 35


def test_a_stored_exam_is_finished_even_by_a_release_that_chooses_other_questions(serve):
    """The small pools of these tests stand in for that release."""
    stored = ROOT / "tests/data/runs/v1/holdem-exam"
    shutil.copytree(stored, "run")
    log = Path("run/decisions.jsonl")
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:3]))
    config = json.loads((stored / "run.json").read_text())["config"]
    config |= {"base_url": serve(served(whimsical)).url, "out": "run"}
    assert showdown.run(**config).ev_loss == showdown.report(stored).ev_loss
    with pytest.raises(InputError, match="not lengthen"):
        showdown.run(**config | {"episodes": 99})
    other = showdown.run("holdem", exam=True, episodes=5, seed=config["seed"]).folder
    with pytest.raises(InputError, match="not asked the same questions"):
        showdown.compare("run", other)
    [board] = showdown_json("report", "run", other)["leaderboards"]
    assert not board["gaps"][0]["paired"]


def test_exams_are_compared_and_ranked_by_weighted_loss():
    worse, better = (
        showdown.run("holdem", bot, exam=True, episodes=n)
        for bot, n in (("bot:passive", 40), ("bot:optimal", 50))
    )
    comparison = showdown.compare(worse.folder, better.folder)
    assert (comparison.metric, comparison.better, comparison.samples) == ("ev_loss", "b", 40)
    assert comparison.difference.mean == pytest.approx(worse.ev_loss.mean)
    assert sum(comparison.parts.values()) == pytest.approx(comparison.difference.mean)
    simple = showdown.run("holdem", "bot:simple", exam=True, episodes=50)
    assert simple.ev_loss.mean > 0
    assert showdown.compare(simple.folder, better.folder).more_samples_needed > 50
    ordinary = showdown.run("holdem", episodes=1).folder
    exams, _ = showdown_json("report", worse.folder, better.folder, ordinary)["leaderboards"]
    assert [entry["model"] for entry in exams["entries"]] == ["bot:optimal", "bot:passive"]
    with pytest.raises(InputError, match="exam differs"):
        showdown.compare(better.folder, ordinary)
    with pytest.raises(InputError, match="exam differs"):
        showdown.run("holdem", exam=True, out=ordinary)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (Path.unlink, "cannot read .*questions.jsonl"),
        (lambda path: path.write_text(path.read_text()[:-9]), "line 5, is damaged"),
        (lambda path: write(path, rows_of(path)[:4]), "4 of 5 questions"),
        (lambda path: write(path, rows_of(path)[::-1]), "questions.jsonl, line 1"),
    ],
)
def test_damaged_questions_are_named(damage, cause):
    showdown.run("holdem", exam=True, episodes=5, out="run")
    damage(Path("run/questions.jsonl"))
    with pytest.raises(InputError, match=cause):
        showdown.report("run")


@pytest.mark.parametrize(
    ("game", "arguments", "cause"),
    [
        ("holdem", {"episodes": 100_001}, "100,000"),
        ("holdem", {"spots": "rows.jsonl"}, "not both"),
        ("holdem", {"options": {"spots": ["AhKd"]}}, "cannot be given spots"),
        ("count", {"options": {"table": "self"}}, "needs an answer key"),
        ("count", {"options": {"seats": 2, "table": ["openai:rival"]}}, "seat openai:rival"),
    ],
)
def test_an_impossible_exam_is_refused_before_anything_is_written(game, arguments, cause):
    with pytest.raises(InputError, match=cause):
        showdown.run(game, exam=True, **arguments)
    assert not Path("runs").exists()


@pytest.mark.parametrize("game", GAMES)
def test_spots_keep_their_ids_whatever_a_user_calls_them(game):
    command("dataset", game, "-n", 8, "--played-by", "bot:random", "--out", "rows.jsonl")
    rows = [row | {"id": f"mine {n}"} for n, row in enumerate(rows_of("rows.jsonl")[::-1])]
    write("rows.jsonl", rows)
    summary = showdown.run(game, whimsical, spots="rows.jsonl")
    Path("rows.jsonl").unlink()
    records = in_order(summary.folder)
    for name in ("id", "observation", "values"):
        assert [record[name] for record in records] == [row[name] for row in rows]
    assert summary.ev_loss.mean == pytest.approx(fmean(record["loss"] for record in records))
    assert (summary.sample_name, summary.exam) == ("spot", False)
    assert showdown.report(summary.folder) == summary


@pytest.mark.parametrize("memory", ["history", "notes"])
def test_a_count_bot_plays_a_spot_as_it_did_in_the_shoe(memory):
    options = {"memory": memory, "table": "follower"}  # at one table, rows have a run's keys
    dealt = showdown.run("count", "bot:watcher", episodes=2, options=options)
    made = ("-n", 40, "--played-by", "bot:watcher", "-a", json.dumps(options))
    command("dataset", "count", *made, "--out", "rows.jsonl")
    asked = showdown.run("count", "bot:watcher", spots="rows.jsonl")
    assert [r["reply"] for r in in_order(asked.folder)] == [
        r["reply"] for r in in_order(dealt.folder)
    ]
    for name, part in dealt.parts.items():
        assert asked.parts[name].decisions == part.decisions
        assert asked.parts[name].ev_loss * 20 == pytest.approx(part.ev_loss)


@pytest.mark.parametrize("memory", ["history", "notes"])
def test_the_counts_beliefs_are_held_against_the_hidden_shoe(memory):
    best, blind = (
        showdown.run("count", bot, exam=True, episodes=30, options={"memory": memory}).details
        for bot in ("bot:optimal", "bot:always")
    )
    for skill in ("cards", "room"):
        assert best[skill]["belief_error"] == pytest.approx(0)
        assert blind[skill]["belief_error"] > 0.02


def test_silence_gains_nothing_in_an_exam():
    silent, bot = (
        showdown.run("count", model, exam=True, episodes=60, keep_going=True).folder
        for model in (lambda messages: "", "bot:always")
    )
    assert showdown.compare(silent, bot).better != "a"


def test_rows_that_cannot_be_asked_as_they_stand_are_refused():
    command("dataset", "count", "--exam", "-n", 2, "--out", "rows.jsonl")
    first, second = rows_of("rows.jsonl")
    with pytest.raises(InputError, match="other options: pot differs"):
        showdown.run("count", spots="rows.jsonl", options={"pot": 9})
    for changed, cause in [
        ({"weight": None}, "only one has a weight"),
        ({"weight": -1}, "weight"),
        ({"observation": {"round": "x"}}, "not an observation of count"),
    ]:
        write("rows.jsonl", [first, second | changed])
        with pytest.raises(InputError, match=cause):
            showdown.run("count", spots="rows.jsonl")


def test_other_files_of_spots_get_other_folders():
    folders = set()
    for seed in (1, 1, 2):
        command("dataset", "count", "-n", 3, "--seed", seed, "--out", "rows.parquet")
        folders.add(showdown.run("count", spots="rows.parquet").folder)
    assert len(folders) == 2
