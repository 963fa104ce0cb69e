"""Lists of single questions in place of a game's deals: an exam, or a file of spots."""

from showdown._play.questions.exam import DEFAULT_QUESTIONS, exam_questions, make_exam, row_source
from showdown._play.questions.holdout import HeldOut, held_out
from showdown._play.questions.question_set import QuestionSet
from showdown._play.questions.spots import read_spots
