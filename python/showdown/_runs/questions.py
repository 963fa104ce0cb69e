"""questions.jsonl: the questions of an exam or of a file of spots, kept in the run's folder.

With them the run opens and resumes without choosing, dealing or keying anything again.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from showdown._errors import InputError
from showdown._files import atomic_write
from showdown._questions import Question, QuestionSet, make_exam
from showdown._runs.config import RunConfig
from showdown.games import Game, Progress

QUESTIONS_NAME = "questions.jsonl"


def write_questions(folder: Path, game: Game[Any]) -> None:
    """Keep the game's questions, if it is a list of them."""
    if not isinstance(game, QuestionSet):
        (folder / QUESTIONS_NAME).unlink(missing_ok=True)  # left by a run that got no reply
        return
    with atomic_write(folder / QUESTIONS_NAME) as file:
        for question in game.questions:
            file.write(question.to_json().encode() + b"\n")


def with_stored_questions(game: Game[Any], folder: Path, config: RunConfig) -> Game[Any]:
    """What the run in this folder plays: its questions if it has any, or else `game`."""
    path = folder / QUESTIONS_NAME
    if not (config.exam or config.spots_digest or path.exists()):
        return game
    questions = _read(path)
    if len(questions) < config.episodes:
        raise InputError(
            f"{path} is damaged: it has {len(questions):,} of {config.episodes:,} questions"
        )
    return QuestionSet(game, questions, config.spots_digest)


def extended(exam: QuestionSet, seed: int, size: int, progress: Progress | None) -> QuestionSet:
    """A stored exam with at least `size` questions."""
    if size <= len(exam.questions):
        return exam
    longer = make_exam(exam.game, seed, size, progress).questions
    if _ids(exam.questions) != _ids(longer[: len(exam.questions)]):
        raise InputError(
            f"this release chooses other questions than the stored {len(exam.questions):,}, so it "
            "can finish that exam but not lengthen it. For a longer one, give another --out"
        )
    return QuestionSet(exam.game, [*exam.questions, *longer[len(exam.questions) :]])


def _ids(questions: Sequence[Question]) -> list[str]:
    return [question.decision.id for question in questions]


def _read(path: Path) -> list[Question]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    questions = []
    for number, line in enumerate(lines, start=1):
        try:
            questions.append(Question.from_json(line))
        except InputError as cause:
            raise InputError(f"{path}, line {number}, is damaged: {cause}") from None
    return questions
