"""The plain facts of a game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from showdown.games._survey import ExamPool


class Traits:
    """Set these on a game's class, or in its `__init__` where they depend on the options."""

    name: ClassVar[str]
    prompt_version: ClassVar[str]
    """Names the built-in prompt. Change it whenever the prompt's words change."""
    key_version: ClassVar[int] = 1
    """Is logged with each grade. Raise it whenever a decision's answer key changes."""
    unit: ClassVar[str]
    """What values are counted in, in the plural."""
    sample_name: str
    """What one independent sample is called."""

    samples_per_episode: int = 1
    fixed_spots: bool = False
    """Whether the decisions were picked, not dealt. A run then reports `ev_loss` alone."""
    exam: bool = False
    """Whether they are an exam's weighted questions. Showdown sets this itself."""
    other_players: Sequence[str] = ()
    """Every name that can be a decision's `player`."""
    part_order: Sequence[str] = ()
    """The order in which a summary lists the parts of the loss. Others follow as they came up."""
    headline_parts: Sequence[str] = ()
    """Parts of the loss that lead every result, side by side, in place of their sum."""

    exam_pool: ExamPool = ExamPool(decisions=9000, questions=600)
    """Make it smaller where keys are slow, down to about three decisions for each question."""
    bots_read_episode: bool = True
    """Whether a bot needs `Turn.episode`. For a single question, its deal is then played again."""

    # What a run uses unless it is told otherwise.
    default_bot: ClassVar[str] = "random"
    default_episodes: int = 10
    default_seed: int = 0
    deadline: float | None = None
    """Seconds for one decision, where the game's rules have a clock. Single questions have none."""
