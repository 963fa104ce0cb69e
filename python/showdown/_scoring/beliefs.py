"""How far the chances that a player states are from the true ones."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from showdown._base.statistics import Estimate, estimate_ratio
from showdown._scoring.breakdown import Verdict
from showdown._scoring.summary import BeliefError, Beliefs, CurvePoint, Result

# Intervals allow for one more chance that is this far off.
_SURPRISE = 0.5
_BINS = 10


class Statement(NamedTuple):
    """The chances of one decision."""

    decision: tuple[int, str]
    group: str
    part: str
    label: str | None
    truths: tuple[float, ...]
    stated: tuple[float, ...] | None
    """None unless the reply gave them all."""

    @property
    def misses(self) -> list[float]:
        """Stated less true. What was not stated is as far off as it could be."""
        stated = self.stated or [float(truth < 0.5) for truth in self.truths]
        return [said - truth for said, truth in zip(stated, self.truths, strict=True)]

    @property
    def error(self) -> float:
        return fmean(map(abs, self.misses))


class BeliefGap(Result):
    """The error of `a` minus that of `b`, on the decisions in which both stated their chances."""

    decisions: int
    difference: Estimate
    better: Literal["a", "b"] | None
    """None while it is within noise, or would be if those that it left out had been far off."""


def statement(verdict: Verdict, fields: Sequence[str]) -> Statement | None:
    """None if the decision's key has no such chances."""
    record = verdict.record
    if not record.beliefs:
        return None
    stated = tuple(float(record.fields[name]) for name in fields if name in record.fields)
    return Statement(
        decision=(record.episode, record.id),
        group=verdict.situation.group or str(verdict.sample),
        part=record.stage,
        label=verdict.situation.label,
        truths=tuple(record.beliefs[name] for name in fields),
        stated=stated if len(stated) == len(fields) else None,
    )


def summarize_beliefs(statements: Sequence[Statement]) -> Beliefs | None:
    if not (made := [each for each in statements if each.stated]):
        return None

    def split(name_of: Callable[[Statement], str | None]) -> dict[str, BeliefError]:
        by_name = defaultdict(list)
        for each in made:
            by_name[name_of(each)].append(each)
        errors = [(name, _error(own)) for name, own in by_name.items() if name]
        return dict(sorted(errors, key=lambda item: -item[1].error.mean * item[1].decisions))

    return Beliefs(
        **dict(_error(made)),
        missing=len(statements) - len(made),
        parts=split(lambda each: each.part),
        labels=split(lambda each: each.label),
        curve=_curve(made),
    )


def belief_gap(a: Sequence[Statement], b: Sequence[Statement]) -> BeliefGap | None:
    by_decision = {each.decision: each for each in b}
    pairs = [(x, y) for x in a if (y := by_decision.get(x.decision))]
    if not (both := [(x, y) for x, y in pairs if x.stated and y.stated]):
        return None

    def gap(chosen: Sequence[tuple[Statement, Statement]]) -> Estimate:
        return _mean([x.error - y.error for x, y in chosen], [x for x, _ in chosen])

    # A player gains nothing by keeping quiet where it is unsure.
    a_leads = gap([(x, y) for x, y in pairs if y.stated]).high < 0
    b_leads = gap([(x, y) for x, y in pairs if x.stated]).low > 0
    better: Literal["a", "b"] | None = "a" if a_leads else "b" if b_leads else None
    return BeliefGap(decisions=len(both), difference=gap(both), better=better)


def _mean(values: Sequence[float], of: Sequence[Statement], floor: float = -1.0) -> Estimate:
    return estimate_ratio(values, np.ones(len(of)), [each.group for each in of], _SURPRISE, floor)


def _error(made: Sequence[Statement]) -> BeliefError:
    # Several chances that add up to 1 cannot lean to one side together.
    is_single = len(made[0].truths) == 1
    return BeliefError(
        decisions=len(made),
        error=_mean([each.error for each in made], made, floor=0.0),
        bias=_mean([each.misses[0] for each in made], made) if is_single else None,
    )


def _curve(made: Sequence[Statement]) -> list[CurvePoint]:
    truths = np.array([each.truths for each in made]).ravel()
    stated = np.array([each.stated for each in made]).ravel()
    bins = np.minimum(np.floor(truths * _BINS), _BINS - 1)
    points = []
    for inside in (bins == place for place in np.unique(bins)):
        low, high = np.quantile(stated[inside], [0.1, 0.9])
        mean, true = stated[inside].mean(), truths[inside].mean()
        points.append(CurvePoint(true=true, stated=mean, low=low, high=high))
    return points
