"""A table of models by conditions, and what each condition does to each model."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from showdown._base.statistics import Estimate, has_exploitability, interval_text, is_keyed
from showdown._scoring.comparison import Metric, fallback_notes, measure_gap
from showdown._scoring.evidence import Evidence
from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summarizing import summarize
from showdown._scoring.summary import Result, Summary
from showdown._scoring.tally import made_most
from showdown.games import Table


class SuiteCell(Result):
    model: str
    condition: str
    summary: Summary


class Effect(Result):
    """A model's figure under `condition`, minus that under `baseline`."""

    model: str
    condition: str
    baseline: str
    metric: Metric
    difference: Estimate
    paired: bool
    within_noise: bool


class SuiteResult(Result):
    """What `showdown suite --json` prints. docs/suites.md describes each field."""

    complete: bool
    metric: Metric
    cells: list[SuiteCell]
    effects: list[Effect]
    notes: list[str]

    def tables(self) -> list[Table]:
        """The scores, and then the effects, each with a row for a model."""
        scores, costs = {}, defaultdict(list)
        for cell in sorted(self.cells, key=self._place):
            run = cell.summary
            column = f"{cell.condition} ({run.unit} a {run.sample_name})"
            scores[cell.model, column] = self._shown(run)
            costs[cell.model].append(run.usage.cost)
        for model, each in costs.items():
            if None not in each:
                scores[model, "cost of all its runs"] = f"{sum(filter(None, each)):,.4f}"
        tables = [
            _by_model(f"{self.metric} (95% interval), best first in the first column", scores)
        ]
        if self.effects:
            effects = {
                (e.model, e.condition): self._figure(e.metric, e.difference)
                + ("" if e.within_noise else " *")
                for model in costs
                for e in self.effects
                if e.model == model
            }
            baselines = " or ".join({effect.baseline: None for effect in self.effects})
            title = f"Change in {self.metric} from {baselines}"
            tables.append(_by_model(title, effects, "A star marks a change beyond noise."))
        return tables

    def _place(self, cell: SuiteCell) -> tuple[int, bool, bool, float]:
        column = [each.condition for each in self.cells].index(cell.condition)
        run, sign = cell.summary, -1 if self.metric == "realized" else 1
        figure = getattr(run, self.metric)
        is_own = made_most(run.decisions, sum(run.fallbacks.values()))
        return column, figure is None, not is_own, sign * figure.mean if figure else 0.0

    def _shown(self, run: Summary) -> str:
        remarks = [] if run.complete else ["unfinished"]
        if fallbacks := sum(run.fallbacks.values()):
            remarks.append(f"{fallbacks:,} of {run.decisions:,} moves were fallbacks")
        metric: Metric = "exploitability" if run.exploitability else self.metric
        return "; ".join([self._figure(metric, getattr(run, metric)), *remarks])

    def _figure(self, metric: Metric, figure: Estimate | None) -> str:
        """It is named where it is not the one in the table's title."""
        return ("" if metric == self.metric else f"{metric} ") + interval_text(figure)


def suite_result(runs: Mapping[tuple[str, str], Scoreboard]) -> SuiteResult:
    """`runs` are by model and condition. Each game's first condition is its baseline.

    The figure is the loss. Unlike `ev`, it means the same under rulesets that pay differently.
    A run that has an exploitability goes by that, whatever the others have.
    """
    started = {cell: run for cell, run in runs.items() if run.samples}
    keyed = all(is_keyed(run.scores) for run in started.values())
    metric: Metric = "ev_loss" if keyed else "realized"
    if started and all(has_exploitability(run.scores) for run in started.values()):
        metric = "exploitability"
    baselines = {run.game.name: name for (_, name), run in reversed([*runs.items()])}
    effects = []
    for (model, condition), run in started.items():
        baseline = baselines[run.game.name]
        before = started.get((model, baseline))
        if before and before is not run and _measure_alike(run, before):
            own: Metric = "exploitability" if has_exploitability(run.scores) else metric
            gap = measure_gap(Evidence.of(run), Evidence.of(before), own)
            effects.append(
                Effect(
                    model=model,
                    condition=condition,
                    baseline=baseline,
                    metric=own,
                    difference=gap.difference,
                    paired=gap.paired,
                    within_noise=gap.better is None,
                )
            )
    return SuiteResult(
        complete=all(run.complete for run in runs.values()),
        metric=metric,
        cells=[
            SuiteCell(model=model, condition=condition, summary=summarize(run))
            for (model, condition), run in runs.items()
        ],
        effects=effects,
        notes=list(dict.fromkeys(_notes(list(started.values()), effects))),
    )


def _measure_alike(a: Scoreboard, b: Scoreboard) -> bool:
    """Whether two runs' figures are of one kind, so that one can be taken from the other."""
    x, y = ((g.name, g.sample_name, g.traits.fixed_spots, g.traits.exam) for g in (a.game, b.game))
    return x == y


def _notes(runs: list[Scoreboard], effects: list[Effect]) -> Iterator[str]:
    yield from fallback_notes(runs)
    if len({run.game.name for run in runs}) > 1:
        yield "Each game has its own unit. For one score over all games, run `showdown benchmark`."
    if any(a.game.name == b.game.name and not _measure_alike(a, b) for a in runs for b in runs):
        yield "These runs differ in their kind of question, so some have no effect."
    if unpaired := {effect.condition: None for effect in effects if not effect.paired}:
        yield (
            f"The questions under {', '.join(unpaired)} are not those of the baseline, "
            "so those changes are not paired."
        )


def _by_model(title: str, cells: Mapping[tuple[str, str], str], caption: str = "") -> Table:
    models, conditions = (dict.fromkeys(names) for names in zip(*cells, strict=True))
    rows = [[model, *(cells.get((model, name)) for name in conditions)] for model in models]
    return Table(title, ["model", *conditions], rows, caption=caption)
