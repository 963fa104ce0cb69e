"""The summary of a run: what `run` returns and `--json` prints. See docs/scoring.md."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from showdown._base.statistics import Estimate, interval_text
from showdown.games import Game, Table

FALLBACKS = "fallbacks"
"""The label of the decisions in which a move was played for the model."""


class Result(BaseModel):
    """A frozen piece of a result."""

    model_config = ConfigDict(frozen=True)


class CountsSamples(Result):
    """A result whose scores are for one `sample_name`."""

    sample_name: str
    exam: bool = False

    @property
    def counted_as(self) -> str:
        """What its number of `samples` counts."""
        return "question" if self.exam else self.sample_name


def counted_as(game: Game[Any]) -> str:
    """An exam counts questions, though its score is for a hand or a shoe."""
    return "question" if game.traits.exam else game.sample_name


class Part(Result):
    """The decisions of one part of the game, such as a street."""

    decisions: int
    accuracy: float | None
    ev_loss: float
    """Per sample, so that the parts add up to the whole."""
    fallback_loss: float = 0.0
    """How much of `ev_loss` was lost by fallbacks."""


class Label(Result):
    """The decisions of one kind, such as flush draws or bad calls."""

    decisions: int
    mistakes: int
    ev_loss: float
    """Per sample, so that the labels add up to the whole."""


class BeliefError(Result):
    """Of the chances that were stated in some decisions. An exam's weights are not applied."""

    decisions: int
    error: Estimate
    """The mean distance from the true chance."""
    bias: Estimate | None
    """The mean of stated less true."""

    def row(self, name: str) -> list[str | int]:
        error, bias = interval_text(self.error, "z.3f"), interval_text(self.bias, "+z.3f")
        return [name, self.decisions, error, bias]


class CurvePoint(Result):
    """What was stated for true chances near `true`: the mean, and the middle 80%."""

    true: float
    stated: float
    low: float
    high: float


class Beliefs(BeliefError):
    missing: int
    """The decisions whose reply stated none."""
    parts: dict[str, BeliefError]
    labels: dict[str, BeliefError]
    curve: list[CurvePoint]

    def table(self, name: str) -> Table:
        """In all, by part, and for the labels with the most error."""
        title = f"Stated {name} (95% interval)"
        left_out = f"{self.missing:,} more replies did not state it." if self.missing else ""
        columns = ["", "decisions", "mean error", "bias, stated less true"]
        if self.bias is None:
            return Table(title, columns[:3], [self.row("all")[:3]], caption=left_out)
        shown = [("all", self), *self.parts.items(), *list(self.labels.items())[:6]]
        return Table(title, columns, [each.row(kind) for kind, each in shown], caption=left_out)


def costliest_label(labels: Mapping[str, Label], parts: Mapping[str, Part]) -> str | None:
    """In a game without labels, it is the fallbacks if they lose more than all else."""
    if not labels and sum(2 * part.fallback_loss - part.ev_loss for part in parts.values()) > 0:
        return FALLBACKS
    return next((name for name, label in labels.items() if label.ev_loss), None)


class Mistake(Result):
    """One of the costliest decisions."""

    episode: int
    id: str
    situation: str
    action: str | None
    best_actions: tuple[str, ...]
    loss: float
    fallback: str | None
    fields: dict[str, str | float]


class Tokens(Result):
    """Totals over the replies that came with counts. None where none did."""

    input_tokens: int | None
    output_tokens: int | None
    reasoning_tokens: int | None
    cached_input_tokens: int | None = None
    cache_write_tokens: int | None = None
    cost: float | None
    replies_without_usage: int


class Latency(Result):
    """Seconds for one reply."""

    median: float
    p95: float
    max: float


class PlayerSummary(Result):
    """One model's results. A figure is None without a finished sample, or without a key."""

    model: str
    exploitability: Estimate | None = None
    ev: Estimate | None
    ev_loss: Estimate | None
    realized: Estimate | None
    best_ev: float | None
    terms: dict[str, Estimate]
    accuracy: float | None
    parts: dict[str, Part]
    labels: dict[str, Label]
    mistake_kinds: dict[str, Label]
    beliefs: dict[str, Beliefs]
    decisions: int
    format_rate: float | None
    fallbacks: dict[str, int]
    faults: dict[str, int]
    retries: int
    usage: Tokens
    latency: Latency | None
    mistakes: list[Mistake]
    details: dict[str, Any]

    @property
    def fallback_loss(self) -> float:
        """How much of `ev_loss` was lost by fallbacks."""
        return sum(part.fallback_loss for part in self.parts.values())

    @property
    def costliest_label(self) -> str | None:
        return costliest_label(self.labels, self.parts)

    def costly_labels(self, most: int = 6) -> dict[str, Label]:
        """The costliest labels, and then all the others together if they cost anything."""
        labels = list(self.labels.items())
        shown = {name: label for name, label in labels[:most] if label.ev_loss}
        rest = [label for _, label in labels[len(shown) :]]
        if lost := sum(label.ev_loss for label in rest):
            shown["all others"] = Label(
                decisions=sum(label.decisions for label in rest),
                mistakes=sum(label.mistakes for label in rest),
                ev_loss=lost,
            )
        return shown


class Summary(CountsSamples, PlayerSummary):
    """A run's results. The figures are those of the model under test."""

    game: str
    complete: bool
    seed: int
    episodes: int
    samples: int
    planned_samples: int
    unit: str
    conditions: dict[str, Any]
    notes: list[str]
    others: dict[str, PlayerSummary]
    folder: str
