"""What a seat sees and, apart from it, what each of its actions is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict


class Message(TypedDict):
    """One chat message, in the form that OpenAI-style clients take."""

    role: Literal["system", "user"]
    content: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """One seat's view of one choice. All of it may be shown to the player."""

    id: str
    """Unique within the episode."""
    stage: str
    """The kind of decision, such as a street. Summaries are broken down by it."""
    observation: dict[str, Any]
    """JSON values only: it is logged, and checked against the game when a log is replayed."""
    system_prompt: str
    prompt: str
    legal_actions: tuple[str, ...]
    fallback: str | None
    """Played when a reply holds no legal action. With None, the worst action's loss is charged."""
    sample: int = 0
    """Which of the episode's independent samples this belongs to, such as a hand of a session."""
    seat: int = 0
    player: str | None = None
    """The name of the model in this seat, or None for the model under test."""

    @property
    def messages(self) -> list[Message]:
        """The request for this decision. Nothing else is sent: a model has no memory."""
        return [
            {"role": "system", "content": self.system_prompt},
            {"role": "user", "content": self.prompt},
        ]


@dataclass(frozen=True, slots=True)
class Situation:
    """What kind of decision an observation is, for summaries, the report and datasets."""

    text: str
    """In a few words, for lists of mistakes."""
    label: str | None = None
    """Such as "flush draw". The loss is broken down by these, so use a few dozen at most."""
    cards: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """To draw beside the decision, in named groups: `{"Hand": ["Ah", "Kd"]}`."""
    spot_class: str | None = None
    """Equal for decisions that are one problem, as when two suits are swapped. By default the
    prompt. A dataset's split keeps each class on one side, and trains on none that an exam asks."""
    exam_class: str | None = None
    """A narrower class for an exam to keep from training, if it meets nearly every `spot_class`."""
    group: str = ""
    """Shared by questions that are not independent, such as those of one table. Intervals allow
    for it."""


@dataclass(frozen=True, slots=True)
class AnswerKey:
    """The value of each legal action, in the game's unit."""

    values: dict[str, float]
    best_actions: tuple[str, ...]
    """Every action that counts as right. The game decides ties, in its own exact arithmetic."""
    standard_error: float = 0.0
    """Of the differences between the values. Zero for an exact key."""
    aliases: tuple[str, ...] = ()
    """Actions that are only other names for one that is not listed here, as a free fold is."""
    beliefs: dict[str, float] | None = None
    """The true value of each number that a reply is asked to state, by the field's name."""

    def loss(self, action: str | None) -> float:
        """What `action` gives up against the best one. No action costs as much as the worst."""
        chosen = min(self.values.values()) if action is None else self.values[action]
        return max(self.values.values()) - chosen

    @property
    def margin(self) -> float:
        """How far the best action is ahead of the next that does something else."""
        values = self.values
        if self.aliases:
            values = {name: value for name, value in values.items() if name not in self.aliases}
        ranked = sorted(values.values())
        return ranked[-1] - ranked[-2] if len(ranked) > 1 else 0.0
