"""What an export's labels are, and how far a model gets by ignoring the prompt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from showdown._play.rows import Row
from showdown.datasets._sifting import is_tied, label_of


@dataclass(frozen=True)
class ActionSummary:
    """One action in one stage."""

    labels: int
    """How many rows teach it."""
    accuracy: float | None
    """Of always answering it in this stage, leaving out ties."""
    ev_loss: float
    """What that loses, over all the export's rows, so that the stages add up."""


@dataclass(frozen=True)
class HeldOutSummary:
    """What a train split left out of one stage, to keep the exams unseen."""

    classes: int
    """How many the exams ask."""
    rows: int
    """How many were passed over for them."""


@dataclass(frozen=True)
class ExportSummary:
    """docs/datasets.md describes each field."""

    rows: int
    ties: int
    stages: dict[str, dict[str, ActionSummary]]
    constant_answer: dict[str, str]
    constant_accuracy: float | None
    constant_ev_loss: float
    held_out: dict[str, HeldOutSummary] | None = None


class _Stage:
    def __init__(self) -> None:
        self.labels: defaultdict[str | None, int] = defaultdict(int)
        self.untied = 0
        self.right: defaultdict[str, int] = defaultdict(int)
        self.at_stake = 0.0
        self.saved: defaultdict[str, float] = defaultdict(float)
        """What each action gains over the worst one. Where it is not legal, it gains nothing."""

    def add(self, row: Row, label: str | None) -> None:
        self.labels[label] += 1
        if not is_tied(row):
            self.untied += 1
            for action in row["best_actions"]:
                self.right[action] += 1
        values, weight = row["values"], row.get("weight", 1.0)
        ranked = sorted(values.values())
        worst = ranked[0]
        self.at_stake += weight * (ranked[-1] - worst)
        for action, value in values.items():
            self.saved[action] += weight * (value - worst)

    def by_action(self, rows: int) -> dict[str, ActionSummary]:
        return {
            action: ActionSummary(
                labels=self.labels[action],
                accuracy=self.right[action] / self.untied if self.untied else None,
                ev_loss=(self.at_stake - saved) / rows,
            )
            for action, saved in self.saved.items()
        }


class ExportTally:
    def __init__(self, action_field: str) -> None:
        self._action_field = action_field
        self._stages: defaultdict[str, _Stage] = defaultdict(_Stage)
        self.withheld: Counter[str] = Counter()
        """The rows left out for the exams, by stage."""

    def counting(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self._stages[row["stage"]].add(row, label_of(row, self._action_field))
            yield row

    def summary(self, classes: Mapping[str, int] | None) -> ExportSummary:
        """`classes` counts those that were held out in each stage, if this is a train split."""
        held_out = None
        if classes is not None:
            held_out = {
                stage: HeldOutSummary(classes.get(stage, 0), self.withheld[stage])
                for stage in (*self._stages, *self.withheld)
            }
        stages = self._stages.items()
        rows = sum(sum(stage.labels.values()) for _, stage in stages)
        untied = sum(stage.untied for _, stage in stages)
        by_stage = {name: stage.by_action(rows) for name, stage in stages}
        answer = {name: max(stage.saved, key=stage.saved.__getitem__) for name, stage in stages}
        right = sum(stage.right[answer[name]] for name, stage in stages)
        return ExportSummary(
            rows=rows,
            ties=rows - untied,
            stages=by_stage,
            constant_answer=answer,
            constant_accuracy=right / untied if untied else None,
            constant_ev_loss=sum(by_stage[name][action].ev_loss for name, action in answer.items()),
            held_out=held_out,
        )
