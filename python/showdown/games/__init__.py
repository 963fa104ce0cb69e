"""The game protocol: what a framework drives, and what a new game implements.

A `Game` makes an `Episode` from a seed and an index. The episode offers the `Decision`s that are
open now, takes a reply for each, and returns a graded `Record`.
"""

from showdown._base.statistics import Grade, Score
from showdown.games._analysis import Analysis
from showdown.games._decision import AnswerKey, Decision, Message, Situation
from showdown.games._episode import Bot, Episode, Outcome, Turn
from showdown.games._game import ExamPool, Game, Options, Progress, Solution, Survey
from showdown.games._panels import Cell, Chart, Grid, Panel, Replay, Round, Series, Table
from showdown.games._question import Question, QuestionEpisode
from showdown.games._record import ModelFunction, Record, Reply, Usage
from showdown.games._registry import make, names, register
from showdown.games._reply_format import NumberField, Reading, ReplyFormat, TextField
from showdown.games._traits import Traits

__all__ = [
    "Analysis",
    "AnswerKey",
    "Bot",
    "Cell",
    "Chart",
    "Decision",
    "Episode",
    "ExamPool",
    "Game",
    "Grade",
    "Grid",
    "Message",
    "ModelFunction",
    "NumberField",
    "Options",
    "Outcome",
    "Panel",
    "Progress",
    "Question",
    "QuestionEpisode",
    "Reading",
    "Record",
    "Replay",
    "Reply",
    "ReplyFormat",
    "Round",
    "Score",
    "Series",
    "Situation",
    "Solution",
    "Survey",
    "Table",
    "TextField",
    "Traits",
    "Turn",
    "Usage",
    "make",
    "names",
    "register",
]
