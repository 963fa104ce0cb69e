"""questions.jsonl: the questions of an exam or of a file of spots, kept in the run's folder.

With them the run opens and resumes without choosing, dealing or keying anything again.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from showdown._base.cache import DiskCache
from showdown._base.errors import InputError
from showdown._base.files import QUESTIONS_NAME, atomic_write
from showdown._play.questions import QuestionSet, make_exam
from showdown._runs.folder import Header
from showdown._runs.log import checksum
from showdown.games import Game, Progress, Question

_benchmark_exams = DiskCache("benchmark", max_bytes=50_000_000)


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
    questions = []
    for number, (question, fault) in enumerate(read_questions(path, header.has_checksums), start=1):
        if fault or not question:
            raise InputError(f"{path}, line {number}, is damaged: {fault}")
        questions.append(question)
    if len(questions) < config.episodes:
        raise InputError(
            f"{path} is damaged: it has {len(questions):,} of {config.episodes:,} questions"
        )
    return QuestionSet(game, questions, config.spots_digest)


def benchmark_exam(
    version: str, game: Game[Any], seed: int, size: int, progress: Progress | None = None
) -> QuestionSet:
    """It can be kept on disk, because a version of the benchmark fixes each seed's questions."""
    options = game.options.model_dump(mode="json")
    name = json.dumps([version, game.name, game.traits.key_version, options, seed, size])
    if stored := _benchmark_exams.read(name):
        return QuestionSet(game, list(map(Question.from_json, stored.splitlines())))
    exam = make_exam(game, seed, size, progress)
    _benchmark_exams.write({name: "\n".join(each.to_json() for each in exam.questions).encode()})
    return exam


def extended(exam: QuestionSet, longer: Sequence[Question]) -> QuestionSet:
    """A stored exam, with the further questions of a longer one."""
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


def read_questions(path: Path, needs_checksums: bool) -> Iterator[tuple[Question | None, str]]:
    """Each line's question if it can be read, and what is wrong with the line, if anything."""
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or 'there is none'}") from None
    for number, line in enumerate(lines, start=1):
        try:
            question, stated = Question.from_json(line), json.loads(line).get("checksum")
        except InputError as cause:
            yield None, str(cause)
        else:
            has_changed = (needs_checksums or stated) and stated != _checksum(number, question)
            yield question, "it has changed since it was written" if has_changed else ""
