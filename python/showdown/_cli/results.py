"""Lays out summaries, comparisons and leaderboards for a terminal."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from showdown._base.statistics import interval_text
from showdown._base.text import counted, listed_ranks, rate, span
from showdown._cli.terminal import print_notes, print_tables, say
from showdown._runs.results import AnyResult
from showdown._scoring import (
    BenchmarkResult,
    Comparison,
    Leaderboard,
    Mistake,
    PlayerSummary,
    Standings,
    SuiteResult,
    Summary,
)
from showdown.games import Game, Table

_SHOWN_MISTAKES = 5


def print_scores(summary: Summary, game: Game[Any]) -> None:
    """The first part of `print_summary`: all that applies to a person as well as to a model."""
    per_sample = f"{summary.unit} a {summary.sample_name}"
    conditions = ", ".join(f"{name}={value}" for name, value in summary.conditions.items())
    say(f"{summary.model} at {summary.game}", "bold")
    say(
        f"{counted(summary.samples, summary.counted_as)}, "
        f"{counted(summary.decisions, 'decision')}, seed {summary.seed}"
    )
    say(f"{conditions}\n", "dim")
    print_tables(_score_tables(summary, per_sample))
    print_tables(game.analysis().tables(summary.details))


def print_summary(summary: Summary, game: Game[Any]) -> None:
    print_scores(summary, game)
    print_tables(_reply_tables(summary))
    if summary.others:
        print_tables([_other_seats(list(summary.others.values()))])
    print_notes(summary.notes)
    say(f"Run folder: {summary.folder}")


def _other_seats(others: Sequence[PlayerSummary]) -> Table:
    parts = list({name: None for other in others for name in other.parts})
    rows: list[list[str | float]] = [
        [
            other.model,
            interval_text(other.ev),
            *(other.parts[name].ev_loss if name in other.parts else 0.0 for name in parts),
            interval_text(other.realized),
            rate(other.format_rate),
        ]
        for other in others
    ]
    losses = [f"{name} loss" for name in parts]
    return Table("Other seats", ["model", "ev", *losses, "realized", "format kept"], rows)


def _score_tables(player: PlayerSummary, per_sample: str) -> Iterator[Table]:
    best = "best play" if player.best_ev is None else f"best play's {player.best_ev:+.4f}"
    figures = {
        "exploitability": (player.exploitability, "lost to one who adapts"),
        "ev": (player.ev, "with the luck taken out"),
        "ev_loss": (player.ev_loss, f"below {best}"),
        "realized": (player.realized, "won, luck included"),
    }
    if player.terms:
        title, names = f"Lost, in {per_sample} (95% interval)", list(player.terms)
        losses = [interval_text(loss, "z.2f") for loss in player.terms.values()]
        if player.fallback_loss:
            lost = {name: part.fallback_loss for name, part in player.parts.items()}
            by_fallbacks = ["of that, by fallbacks", *(f"{lost.get(n, 0):.2f}" for n in names)]
            yield Table(title, ["", *names], [["in all", *losses], by_fallbacks])
        else:
            yield Table(title, names, [losses])
    rows: list[list[str | float]] = [
        [name, figure.mean, f"{figure.low:+z.4f} to {figure.high:+z.4f}", meaning]
        for name, (figure, meaning) in figures.items()
        if figure
    ]
    if rows:
        yield Table("", ["", per_sample, "95% interval", ""], rows)
    if player.parts:
        parts = player.parts.values()
        total = [
            sum(p.decisions for p in parts),
            rate(player.accuracy),
            sum(p.ev_loss for p in parts),
            player.fallback_loss or "",
        ]
        by_part: list[list[Any]] = [
            [
                name,
                part.decisions,
                rate(part.accuracy),
                part.ev_loss,
                part.fallback_loss if player.fallback_loss else "",
            ]
            for name, part in player.parts.items()
        ]
        columns = ["", "decisions", "accuracy", "ev_loss", "by fallbacks"]
        yield without_empty_columns("", columns, [*by_part, ["all", *total]])
    if labels := player.costly_labels():
        by_label: list[list[Any]] = [
            [name, label.decisions, label.mistakes, label.ev_loss] for name, label in labels.items()
        ]
        yield Table("", ["loses most with", "decisions", "mistakes", "ev_loss"], by_label)
    if kinds := list(player.mistake_kinds.items())[:_SHOWN_MISTAKES]:
        by_kind: list[list[Any]] = [[name, kind.decisions, kind.ev_loss] for name, kind in kinds]
        yield Table("", ["kind of mistake", "times", "ev_loss"], by_kind)
    yield from (beliefs.table(name) for name, beliefs in player.beliefs.items())


def _reply_tables(player: PlayerSummary) -> Iterator[Table]:
    if player.mistakes:
        rows = [_mistake_row(mistake) for mistake in player.mistakes[:_SHOWN_MISTAKES]]
        columns = ["loss", "situation", "played", "best", "said"]
        yield without_empty_columns("Costliest mistakes", columns, rows, digits=3)
    facts = {
        "format kept": rate(player.format_rate),
        "fallbacks": _counts(player.fallbacks) or "none",
        "format faults": _counts(player.faults),
        "retries": player.retries and f"{player.retries:,}",
    }
    if (usage := player.usage).input_tokens is not None:
        facts["tokens"] = f"{usage.input_tokens:,} in, {usage.output_tokens:,} out"
        facts["cost"] = "" if usage.cost is None else f"{usage.cost:.4f}"
    if latency := player.latency:
        facts["latency"] = f"median {latency.median:.2f} s, longest {latency.max:.2f} s"
    yield Table("Replies", ["", ""], [[name, fact] for name, fact in facts.items() if fact])


def _mistake_row(mistake: Mistake) -> list[str | float]:
    played = mistake.action or "nothing"
    said = " ".join(value for value in mistake.fields.values() if isinstance(value, str))
    return [
        mistake.loss,
        mistake.situation,
        f"{played} ({mistake.fallback})" if mistake.fallback else played,
        " or ".join(mistake.best_actions),
        textwrap.shorten(said[:1000], 80, placeholder=" ..."),
    ]


def print_comparison(comparison: Comparison) -> None:
    name = comparison.counted_as
    say(f"{comparison.game}: {counted(comparison.samples, f'common {name}')}\n", "bold")
    rows = [
        [letter, side.model, interval_text(side.score), _fallbacks(side.fallbacks, side.decisions)]
        for letter, side in (("A", comparison.a), ("B", comparison.b))
    ]
    rows.append(["A - B", "", interval_text(comparison.difference), ""])
    heading = f"{comparison.metric}, {comparison.unit} a {comparison.sample_name} (95% interval)"
    print_tables([without_empty_columns("", ["", "model", heading, "fallbacks"], rows)])
    if terms := comparison.terms:
        losses = [interval_text(loss, "+z.2f") for loss in terms.values()]
        print_tables([Table("What A loses more than B (95% interval)", list(terms), [losses])])
    if comparison.parts.keys() - terms.keys():
        print_tables([Table("Where it comes from", ["", "A - B"], list(comparison.parts.items()))])
    a, b = comparison.a.fallback_loss, comparison.b.fallback_loss
    if comparison.parts and (a or b):
        say(f"These figures include what fallbacks lost: {a:.4f} for A, and {b:.4f} for B.")
    if comparison.better:
        say(f"{comparison.better.upper()} is better, beyond noise.")
    elif comparison.difference.excludes_zero:
        say("Neither is shown to be better: the gap rests on moves that a model did not make.")
    elif comparison.more_samples_needed is None:
        say("The runs score the same, so there is no gap to settle.")
    else:
        more = counted(comparison.more_samples_needed, f"more {name}")
        say(f"The gap is within noise. If it is real, about {more} would settle it.")
    for name, gap in comparison.beliefs.items():
        closer = f"{gap.better.upper()} is closer, beyond" if gap.better else "That is within"
        say(
            f"Error in the stated {name}, A - B: {interval_text(gap.difference)} in "
            f"{counted(gap.decisions, 'decision')}. {closer} noise."
        )
    print_notes(comparison.notes)


def print_result(result: AnyResult) -> None:
    """Print a ranking, a suite or a benchmark."""
    if isinstance(result, Standings):
        for board in result.leaderboards:
            _print_leaderboard(board)
    elif isinstance(result, SuiteResult):
        print_tables(result.tables())
        print_notes(result.notes)
    elif isinstance(result, BenchmarkResult):
        _print_benchmark(result)


def _print_benchmark(result: BenchmarkResult) -> None:
    parts = list(result.models[0].parts)
    rows: list[list[Any]] = [
        [
            each.rank,
            span(*each.possible_ranks) if each.possible_ranks else None,
            each.model,
            interval_text(each.score, "z.1f") if each.complete else "unfinished",
            *(each.parts[name].score.mean if each.parts else None for name in parts),
            each.fallbacks,
        ]
        for each in result.models
    ]
    columns = ["#", "could be", "model", "score (95% interval)", *parts, "fallbacks"]
    caption = "Random play scores 0, and best play 100."
    if result.textbook and result.textbook.score:
        caption += f" The mark to beat is bot:textbook's {result.textbook.score.mean:z.1f}."
    sizes = " or ".join({f"{each.questions:,}": None for each in result.models if each.complete})
    title = f"Showdown benchmark, version {result.version}" + (sizes and f", on {sizes} questions")
    print_tables([Table(title, columns, rows, digits=1, caption=caption)])
    if spent := [each for each in result.models if each.input_tokens is not None]:
        rows = [
            [m.model, m.questions, m.input_tokens, m.output_tokens, m.cost or ""] for m in spent
        ]
        columns = ["model", "questions", "tokens in", "tokens out", "cost in all, at your prices"]
        print_tables([without_empty_columns("", columns, rows, digits=2)])
    if whys := [[each.model, each.why] for each in result.models if each.why]:
        print_tables([Table("Why each loses", ["", ""], whys)])
    print_notes(result.notes)


def _print_leaderboard(board: Leaderboard) -> None:
    rows: list[list[str | float]] = [
        [
            entry.rank,
            span(*entry.possible_ranks) if entry.possible_ranks else "-",
            entry.model + ("" if entry.complete else " (unfinished)"),
            interval_text(entry.score),
            entry.samples,
            _fallbacks(entry.fallbacks, entry.decisions),
            entry.worst_case if entry.fallbacks and entry.worst_case is not None else "",
            listed_ranks(entry.within_noise_of) or "none",
        ]
        for entry in board.entries
    ]
    per_sample = f"{board.unit} a {board.sample_name}"
    score, samples = f"{board.metric} (95% interval)", f"{board.counted_as}s"
    columns = ["#", "could be", "model", score, samples, "fallbacks", "at worst", "within noise of"]
    ranking = without_empty_columns(f"{board.game}, in {per_sample}", columns, rows)
    print_tables([ranking, _losses_by_run(board)])
    print_notes(board.notes)


def _losses_by_run(board: Leaderboard) -> Table:
    names = board.part_names
    rows: list[list[Any]] = [
        [
            entry.rank,
            entry.model,
            *(
                interval_text(entry.terms[name], "z.2f")
                if name in entry.terms
                else entry.parts.get(name)
                for name in names
            ),
            entry.fallback_loss or "",
            entry.costliest_label or "",
            ", ".join(entry.folders),
        ]
        for entry in board.entries
    ]
    columns = ["#", "model", *names, "by fallbacks", "most with", "folder"]
    title = "Where each loses" + (", in ev_loss" if board.metric == "exploitability" else "")
    return without_empty_columns(title if names else "", columns, rows)


def without_empty_columns(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[Any]], digits: int = 4
) -> Table:
    kept = [place for place in range(len(columns)) if any(row[place] != "" for row in rows)]
    heads, *cells = ([row[place] for place in kept] for row in (columns, *rows))
    return Table(title, heads, cells, digits)


def _fallbacks(count: int, decisions: int) -> str:
    return f"{count:,} of {decisions:,}" if count else ""


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{kind} {count:,}" for kind, count in counts.items())
