"""One tidy table, with a row for each decision. docs/benchmark.md describes its columns."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from showdown._base.statistics import sample_weights
from showdown._runs.benchmark import is_benchmark, result_of, sitting_folder
from showdown._runs.results import Found
from showdown._runs.run import Run, load_run
from showdown._scoring import ModelScore, Verdict, part_scores
from showdown.games import NumberField, Outcome


def decision_rows(found: Found) -> list[dict[str, Any]]:
    """Every row has every column, though only some games ask for a belief."""
    verdicts = {}
    for folder in found.folders:
        own: list[Verdict] = []
        verdicts[load_run(folder, partial(_keep, own))] = own
    sitters = {}
    if not found.given_singly and is_benchmark(verdicts):
        sitters = {f: each for each in result_of([*verdicts]).models for f in each.folders}
    rows = [
        row
        for run in verdicts
        for row in _rows(run, verdicts[run], sitters.get(sitting_folder(run)))
    ]
    columns = dict.fromkeys(name for row in rows for name in row)
    return [columns | row for row in rows]


def _keep(verdicts: list[Verdict], _: Outcome, of_a_sample: Sequence[Verdict]) -> None:
    verdicts.extend(of_a_sample)


def _rows(run: Run, verdicts: list[Verdict], sitter: ModelScore | None) -> Iterator[dict[str, Any]]:
    """In a benchmark, `sitter` is the model's entry in its result."""
    board, cell = run.scoreboard, run.header.cell
    model = sitter.model if sitter else cell.model if cell else board.facts.model
    part = cell.condition if cell and sitter else None
    scores = {player: board.analysis.scores(player) for player in board.tallies}
    if part and board.samples:
        scores[None] = part_scores(board)
    shares = {player: sample_weights(own) for player, own in scores.items()}
    decisions = Counter(verdict.record.player for verdict in verdicts)
    numbers = [each.name for each in run.game.reply_format.fields if isinstance(each, NumberField)]
    for verdict in verdicts:
        record, usage, player = verdict.record, verdict.record.usage, verdict.record.player
        score = scores[player][verdict.sample]
        weight = shares[player][verdict.sample] * decisions[player] / score.seats
        yield {
            "model": player or model,
            "game": run.game.name,
            "part": part or verdict.part,
            "seed": board.facts.seed,
            "folder": board.facts.folder,
            "question": f"{record.episode}/{record.id}",
            "stage": record.stage,
            # Some parts are easier than others, so the mean of an unfinished benchmark is no score.
            "weight": math.nan if sitter and not sitter.complete else weight,
            "label": verdict.label,
            "mistake_kind": verdict.mistake_kind,
            "action": record.action,
            "best_actions": record.best_actions and " ".join(record.best_actions),
            "loss": score.loss if part else record.loss,
            "fallback": record.fallback,
            "input_tokens": usage and usage.input_tokens,
            "output_tokens": usage and usage.output_tokens,
            "cost": usage and board.facts.prices[player](usage),
            **{f"stated_{name}": record.fields.get(name) for name in numbers},
            **{f"true_{name}": (record.beliefs or {}).get(name) for name in numbers},
        }
