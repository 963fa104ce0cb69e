import pytest

from showdown._play.questions import holdout
from support.exams import shrink_pool


@pytest.fixture
def small_exams(monkeypatch):
    """Exams of 12 questions from small pools. Choosing a real one takes seconds."""
    for name, decisions in {"holdem": 120, "count": 120, "poker": 36, "endgame": 48}.items():
        shrink_pool(monkeypatch, name, decisions, 12)
    monkeypatch.setattr(holdout, "DEFAULT_QUESTIONS", 12)
    holdout._exam.cache_clear()
    yield 12
    holdout._exam.cache_clear()
