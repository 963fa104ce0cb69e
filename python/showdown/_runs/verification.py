"""Checks a stored run against its seed: its deals, its keys, and the reading of each reply.

Checksums only show accidents, since anyone can write them. So everything is worked out again.
"""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from showdown._base.errors import InputError
from showdown._base.files import HEADER_NAME, LOG_NAME, QUESTIONS_NAME
from showdown._base.text import counted
from showdown._base.validation import explain
from showdown._play.questions import QuestionSet, make_exam
from showdown._runs.benchmark import PARTS, VERSION, is_false_part
from showdown._runs.folder import READER_VERSION, Header, read_header
from showdown._runs.log import Line
from showdown._runs.questions import read_questions, with_stored_questions
from showdown._runs.results import Found
from showdown.games import Episode, Game, Progress, Question, Reply

_SHOWN = ("sample", "seat", "player", "stage", "legal_actions")
_KEY = ("values", "best_actions", "standard_error", "beliefs")
_READING = ("action", "fields", "fallback", "faults")


class Verification(BaseModel):
    """What `showdown verify --json` prints."""

    runs: int = 0
    lines: int = 0
    disagreements: list[str] = []
    not_checked: list[str] = ["That the replies came from the named model, or their token counts."]

    @property
    def passed(self) -> bool:
        return not self.disagreements


def verify_runs(found: Found, progress: Progress | None = None) -> Verification:
    result, exams, parts = Verification(), dict[str, QuestionSet](), dict[str, set[str]]()
    for folder in found.folders:
        header = read_header(folder)
        _Check(folder, header, result).run(exams, progress)
        if header.cell and header.cell.benchmark == VERSION and not found.given_singly:
            parts.setdefault(str(folder.parent), set(PARTS)).discard(header.cell.condition)
    for folder_name, missing in parts.items():
        result.disagreements += [
            f"{folder_name}: the part {part} is missing" for part in sorted(missing)
        ]
    return result


class _Check:
    def __init__(self, folder: Path, header: Header, result: Verification) -> None:
        self._folder, self._header, self._result = folder, header, result
        self._game = header.game()
        # A version of the benchmark fixes its keys and readings, so none can be an earlier one.
        self._is_fixed = bool(header.cell and header.cell.benchmark == VERSION)
        self._excused = 0
        path = folder / LOG_NAME
        self._texts = path.read_bytes().split(b"\n") if path.exists() else []

    def run(self, exams: dict[str, QuestionSet], progress: Progress | None) -> None:
        self._check_header()
        game = self._game
        lines = list(self._lines())
        is_old = self._header.reader_version < READER_VERSION or any(
            line.key_version < game.traits.key_version for _, line in lines
        )
        if self._header.config.exam:
            game = self._checked_exam(exams, is_old, progress)
        elif self._header.has_questions:
            game = with_stored_questions(game, self._folder, self._header)
            self._result.not_checked.append(f"{self._folder}: its spots were given, not dealt.")
        self._check_log(game, lines)
        self._result.runs += 1
        self._result.lines += len(lines)
        if self._excused:
            self._result.not_checked.append(
                f"{self._folder}: {counted(self._excused, 'line')} that an earlier release dealt, "
                "keyed or read in another way."
            )

    def _disagree(self, name: str, number: int | None, what: str, is_old: bool = False) -> None:
        if is_old and not self._is_fixed:
            self._excused += 1
        else:
            line = f", line {number}" if number else ""
            self._result.disagreements.append(f"{self._folder / name}{line}: {what}")

    def _check_header(self) -> None:
        header, game = self._header, self._game
        if header.system_prompt != game.system_prompt:
            is_old = header.prompt_version != game.prompt_version
            self._disagree(HEADER_NAME, None, "the system prompt is not the game's", is_old)
        if is_false_part(header):
            self._disagree(HEADER_NAME, None, "this is not that part of the benchmark")

    def _lines(self) -> Iterator[tuple[int, Line]]:
        for number, text in enumerate(self._texts, start=1):
            try:
                if text.strip():
                    yield number, Line.model_validate_json(text)
            except ValidationError as error:
                self._disagree(LOG_NAME, number, explain(error, Line))

    def _checked_exam(
        self, exams: dict[str, QuestionSet], is_old: bool, progress: Progress | None
    ) -> Game[Any]:
        """The exam of this seed, or the stored one if an earlier release chose that otherwise."""
        config, game = self._header.config, self._game
        name = json.dumps(
            [game.name, config.options, game.system_prompt, config.seed, config.episodes]
        )
        if name not in exams:
            exams[name] = make_exam(game, config.seed, config.episodes, progress)
        exam, excused = exams[name], self._excused
        stored = list(read_questions(self._folder / QUESTIONS_NAME, self._header.has_checksums))
        if len(stored) < config.episodes:
            self._disagree(QUESTIONS_NAME, None, f"it has {len(stored):,} of {config.episodes:,}")
        for number, ((question, fault), true) in enumerate(
            zip(stored, exam.questions, strict=False), 1
        ):
            if question and (names := _differing(_facts(question), _facts(true))):
                self._disagree(QUESTIONS_NAME, number, f"the seed gives another {names}", is_old)
            elif fault:
                self._disagree(QUESTIONS_NAME, number, fault)
        if self._excused > excused:
            return with_stored_questions(game, self._folder, self._header)
        return exam

    def _check_log(self, game: Game[Any], lines: list[tuple[int, Line]]) -> None:
        config, episodes, excused = self._header.config, dict[int, Episode](), self._excused
        for number, line in lines:
            is_old_key = line.key_version < game.traits.key_version
            try:
                if line.episode >= config.episodes:
                    raise InputError(f"the run has no episode {line.episode}")
                if line.episode not in episodes:
                    episodes[line.episode] = game.episode(config.seed, line.episode)
                fault, is_old = _disagreement(game, episodes[line.episode], line, config.strict)
            except InputError as error:
                fault, is_old = str(error), is_old_key
            if line.has_changed(self._header.has_checksums) and (is_old or not fault):
                fault, is_old = "it has changed since it was written", False
            if fault:
                self._disagree(LOG_NAME, number, fault, is_old)
        done = (index for index, episode in episodes.items() if episode.done)
        if (missing := config.episodes - len({*done})) and self._excused == excused:
            first = next(
                i for i in range(config.episodes) if not (i in episodes and episodes[i].done)
            )
            cause = "the run is unfinished, or a line was deleted"
            self._disagree(
                LOG_NAME, None, f"{counted(missing, 'episode')}, from {first}, lack a line: {cause}"
            )


def _disagreement(game: Game[Any], episode: Episode, line: Line, strict: bool) -> tuple[str, bool]:
    """Play a line. Gives what is wrong with it, and whether an earlier release may explain that."""
    decision, key = episode.decision(line.id), episode.answer_key(line.id)
    logged, is_late = dict(line), line.fallback == "timeout"
    # The log cuts a reply at the limit, so one more character takes a long one past it again.
    text = f"{line.reply} " if "too_long:reply" in line.faults else line.reply
    reply = Reply(text, line.reasoning, line.refusal, line.finish_reason, timed_out=is_late)
    reading = game.reply_format.read(reply, decision.legal_actions, strict=strict)
    episode.act(line.id, line.action, line.fields)

    is_old_key = line.key_version < game.traits.key_version
    shown = {name: getattr(decision, name) for name in _SHOWN}
    # A later version of a game may show more, so only what was logged has to match.
    shown["observation"] = {name: decision.observation.get(name) for name in line.observation}
    if names := _differing(logged, shown):
        return f"the seed deals another {names}", is_old_key
    keyed = {name: key and getattr(key, name) for name in _KEY}
    if line.reader_version == 1:  # the first releases did not log them
        del keyed["beliefs"]
    if names := _differing(logged, keyed | {"loss": key and key.loss(line.action)}):
        return f"the answer key gives another {names}", is_old_key
    found = episode.worked_out.get(line.id, {})
    if names := _differing({name: line.worked_out.get(name) for name in found}, found):
        return f"playing it gives another {names}", is_old_key
    read = {name: getattr(reading, name) for name in _READING}
    read["action"] = reading.action or decision.fallback
    if names := _differing(logged, read):
        return f"the reply reads as another {names}", line.reader_version < READER_VERSION
    return "", False


def _facts(question: Question) -> dict[str, Any]:
    stored = json.loads(question.to_json())
    return {**stored["decision"], "key": stored["key"], "weight": stored["weight"]}


def _differing(stored: Mapping[str, Any], true: Mapping[str, Any]) -> str:
    return ", ".join(name for name in true if not _agree(stored[name], true[name]))


def _agree(a: Any, b: Any) -> bool:
    """The last bits of a float may differ between machines."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_agree(a[name], b[name]) for name in a)
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
    return bool(a == b)
