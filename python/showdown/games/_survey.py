"""What an exam chooses its questions from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class ExamPool(NamedTuple):
    """An exam deals and keys this many `decisions` for each block of this many `questions`."""

    decisions: int
    questions: int
    variants: Sequence[Mapping[str, Any]] = ()
    """Other options whose exams are standard ones. No training row gives those away either."""


class Survey(NamedTuple):
    """The decisions that best play meets in some episodes, as arrays with a row for each."""

    episodes: int
    """How many were surveyed."""
    samples: NDArray[np.intp]
    """The decision's sample, counted from the first of those episodes."""
    steps: NDArray[np.intp]
    """How many decisions of that sample come before it."""
    losses: NDArray[np.float64]
    """A column for each action, and zeros in any that are left over.

    They only set the chances of the draw, so they may be rough, but never all zero if a wrong
    answer exists.
    """
    kinds: NDArray[np.intp]
    """Equal for decisions that are alike, such as those of one stage and best action."""
