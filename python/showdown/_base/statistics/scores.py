"""The few numbers that are kept of each finished sample."""

from dataclasses import dataclass
from typing import NamedTuple


class Grade(NamedTuple):
    """One decision's loss, and the part of the game that it is booked to."""

    part: str
    loss: float
    correct: bool
    fallback: bool = False
    """Whether the move was played for the model, whose reply held none."""
    tied: bool = False
    """Whether every action was a best one. Accuracy leaves such decisions out."""


@dataclass(frozen=True, slots=True)
class Score:
    """One player's result in one sample."""

    realized: float
    best_value: float | None
    """None where the player's decisions have no answer key."""
    grades: tuple[Grade, ...]
    stratum: str = ""
    seats: int = 1
    """How many seats the player held. Its loss is a mean over them."""
    weight: float = 1.0
    stake: float | None = None
    """The sample's `exam_weight` and `exam_stake`. Neither `loss` nor the grades are weighted."""
    exploitability: float | None = None
    """The outcome's, for the model under test."""
    group: str = ""

    @property
    def loss(self) -> float:
        """What the player's decisions gave up in this sample."""
        return sum(grade.loss for grade in self.grades) / self.seats
