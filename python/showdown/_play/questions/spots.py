"""Turns a dataset's rows into questions."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json

from showdown import games
from showdown._base.errors import InputError
from showdown._base.limits import MAX_SPOTS
from showdown._base.text import differences
from showdown._play.rows import Row, has_more_rows_than, read_rows
from showdown.games import AnswerKey, Decision, Game, Question, QuestionEpisode


class Spots(NamedTuple):
    game: Game[Any]
    system_prompt: str | None
    """None where it is the game's own."""
    questions: list[Question]
    digest: str | None
    """Tells this file from others. None where the game's options hold the spots."""


def read_spots(
    game_name: str, options: Mapping[str, Any], system_prompt: str | None, path: Path
) -> Spots:
    """The rows' questions, with the options and prompt that they were made with.

    A game that has a `spots` option words and keys each observation again, so the user may change
    its options. Other games' rows, and an exam's, are asked and graded as they stand.
    """
    takes_spots = "spots" in games.make(game_name).options_type.model_fields
    if takes_spots and "spots" in options:
        raise InputError("the spots are given twice: as a file, and among the options")
    if has_more_rows_than(path, MAX_SPOTS):
        raise InputError(f"{path}: a run takes from 1 to {MAX_SPOTS:,} spots")
    rows = read_rows(path)
    if (first := next(rows, None)) is None:
        raise InputError(f"{path} has no rows")
    questions = list(map(_question, _checked(chain([first], rows), first, game_name, path)))

    as_made, rows_prompt = games.make(game_name, first["options"]), first["messages"][0]["content"]
    if system_prompt is None and rows_prompt != as_made.system_prompt:
        system_prompt = rows_prompt
    options = {**first["options"], **options}
    if takes_spots and as_made.traits.rewords_spots and questions[0].weight is None:
        options["spots"] = [question.decision.observation for question in questions]
        game = games.make(game_name, options, system_prompt=system_prompt)
        return Spots(game, system_prompt, list(_with_row_ids(game, questions)), None)

    game = games.make(game_name, options, system_prompt=system_prompt)
    stated = (each.options.model_dump(mode="json") for each in (as_made, game))
    if changes := list(differences(*stated)):
        raise InputError(f"{path} was worded and keyed under other options: {'; '.join(changes)}")
    _check_questions(game, questions, path)
    asked = [(each.decision.prompt, each.key.values, each.weight) for each in questions]
    return Spots(game, system_prompt, questions, sha256(to_json(asked)).hexdigest()[:16])


def _checked(rows: Iterator[Row], first: Row, game_name: str, path: Path) -> Iterator[Row]:
    for row in rows:
        pair = f"{path}: rows {first['id']} and {row['id']}"
        if row["game"] != game_name:
            raise InputError(f"{path}: row {row['id']} is of {row['game']}, not {game_name}")
        if (row["options"], row["messages"][0]) != (first["options"], first["messages"][0]):
            raise InputError(f"{pair} differ in options or system prompt")
        if ("weight" in row) != ("weight" in first):
            raise InputError(f"{pair} cannot be scored together, since only one has a weight")
        yield row


def _check_questions(game: Game[Any], questions: list[Question], path: Path) -> None:
    """Try each row now, so that a bad one cannot fail the summary once replies are paid for."""
    known, analysis = set(game.reply_format.actions), game.analysis(questions=True)
    for question in questions:
        decision, row = question.decision, f"{path}: row {question.decision.id}"
        if unknown := set(decision.legal_actions) - known:
            raise InputError(f"{row} offers {min(unknown)!r}, which is no action of {game.name}")
        episode = QuestionEpisode(game, 0, question)
        try:
            record = episode.submit(decision.id, None)
            analysis.add(episode.outcomes[0], [record])
        except (ArithmeticError, LookupError, TypeError, ValueError):
            raise InputError(f"{row} holds what is not an observation of {game.name}") from None


def _question(row: Row) -> Question:
    decision = Decision(
        id=row["id"],
        stage=row["stage"],
        observation=row["observation"],
        system_prompt="",
        prompt=row["messages"][1]["content"],
        legal_actions=tuple(row["legal_actions"]),
        fallback=row["fallback"],
    )
    values = {action: row["values"][action] for action in row["legal_actions"]}
    key = AnswerKey(
        values, tuple(row["best_actions"]), row["standard_error"], beliefs=row.get("beliefs")
    )
    return Question(decision, key, row.get("weight"))


def _with_row_ids(game: Game[Any], questions: list[Question]) -> Iterator[Question]:
    """The game's own spots, under the ids of the rows that they came from."""
    for index, question in enumerate(questions):
        episode = game.episode(index=index)
        decision = episode.open_decisions()[0]
        if (key := episode.answer_key(decision.id)) is None:
            raise InputError(f"spots need an answer key, and these {game.name} options give none")
        yield Question.cut_out(decision, key, question.decision.id, None, game.system_prompt)
