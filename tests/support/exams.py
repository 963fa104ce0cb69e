"""Makes exams quick to choose."""

from dataclasses import replace

from showdown import games

SMALL_PART = 12


def shrink_pool(monkeypatch, name, decisions, questions, **changes):
    """For every game of this name that the test makes."""
    game_type = type(games.make(name))
    current = vars(game_type)["exam_pool"]
    usual = getattr(current, "func", None) or current.fget
    changes |= {"decisions": decisions, "questions": questions, "first_block": None}
    monkeypatch.setattr(game_type, "exam_pool", property(lambda g: replace(usual(g), **changes)))
