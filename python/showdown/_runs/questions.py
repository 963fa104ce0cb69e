"""questions.jsonl: the questions of an exam or of a file of spots, kept in the run's folder.

With them the run opens and resumes without choosing, dealing or keying anything again.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from showdown._base.errors import InputError
from showdown._base.files import QUESTIONS_NAME, atomic_write
from showdown._play.questions import QuestionSet, make_exam
from showdown._runs.folder import Header
from showdown._runs.log import checksum
from showdown.games import Game, Progress, Question


def write_questions(folder: Path, game: Game[Any]) -> None:
    """Keep the game's questions, if it is a list of them."""
    if isinstance(game, QuestionSet):
        with atomic_write(folder / QUESTIONS_NAME) as file:
            for number, question in enumerate(game.questions, start=1):
                line = json.loads(question.to_json()) | {"checksum": _checksum(number, question)}
                file.write(json.dumps(line, separators=(",", ":")).encode() + b"\n")


def with_stored_questions(game: Game[Any], folder: Path, header: Header) -> Game[Any]:
    """What the run in this folder plays: its questions if it has any, or else `game`."""
    path, config = folder / QUESTIONS_NAME, header.config
    if not (config.exam or config.spots_digest or (game.traits.fixed_spots and path.exists())):
        return game
    questions = _read(path, header.has_checksums)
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


def _checksum(number: int, question: Question) -> str:
    decision, key = question.decision, question.key
    asked = decision.id, decision.prompt, decision.fallback
    return checksum(number, *asked, key.values, key.best_actions, key.beliefs, question.weight)


def _read(path: Path, needs_checksums: bool) -> list[Question]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    questions = []
    for number, line in enumerate(lines, start=1):
        try:
            questions.append(question := Question.from_json(line))
            stated = json.loads(line).get("checksum")
            if (needs_checksums or stated) and stated != _checksum(number, question):
                raise InputError("it has changed since it was written")
        except InputError as cause:
            raise InputError(f"{path}, line {number}, is damaged: {cause}") from None
    return questions
