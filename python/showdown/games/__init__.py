"""The game protocol: what a framework drives, and what a new game implements.

A `Game` makes an `Episode` from a seed and an index. The episode offers the `Decision`s that are
open now, takes a reply for each, and returns a graded `Record`.
"""

from showdown._base.statistics import Grade, Score
from showdown.games._decision import AnswerKey, Decision, Message
from showdown.games._episode import Episode, Outcome
from showdown.games._game import ActionBot as ActionBot  # for our own games, and not public
from showdown.games._game import Bot, Game, Options, Turn
from showdown.games._hooks import ModelFunction, Progress, Solution
from showdown.games._narrator import Narrator
from showdown.games._panels import Cell, Chart, Grid, Panel, Replay, Reporter, Round, Series
from showdown.games._record import Record, Reply, Usage
from showdown.games._registry import make, names, register
from showdown.games._reply_format import NumberField, Reading, ReplyFormat, TextField
from showdown.games._scorer import Scorer
from showdown.games._survey import ExamPool, Survey
from showdown.games._table import Table

__all__ = [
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
    "Narrator",
    "NumberField",
    "Options",
    "Outcome",
    "Panel",
    "Progress",
    "Reading",
    "Record",
    "Replay",
    "Reply",
    "ReplyFormat",
    "Reporter",
    "Round",
    "Score",
    "Scorer",
    "Series",
    "Solution",
    "Survey",
    "Table",
    "TextField",
    "Turn",
    "Usage",
    "make",
    "names",
    "register",
]
