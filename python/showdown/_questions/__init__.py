"""Lists of single questions in place of a game's deals: an exam, or a file of spots."""

from showdown._questions.exam import DEFAULT_QUESTIONS, exam_questions, make_exam, row_source
from showdown._questions.holdout import HeldOut, held_out
from showdown._questions.question import Question, row_id
from showdown._questions.question_set import EXAM_NOTE, QuestionSet
from showdown._questions.spots import Spots, read_spots

__all__ = [
    "DEFAULT_QUESTIONS",
    "EXAM_NOTE",
    "HeldOut",
    "Question",
    "QuestionSet",
    "Spots",
    "exam_questions",
    "held_out",
    "make_exam",
    "read_spots",
    "row_id",
    "row_source",
]
