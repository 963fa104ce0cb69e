"""`showdown report`."""

from dataclasses import dataclass
from pathlib import Path

from showdown._base.files import check_output, write_text
from showdown._cli import arguments, terminal
from showdown._cli.results import print_result, print_summary
from showdown._runs import Run, load_run
from showdown._runs.decisions import decision_rows
from showdown._runs.pack import check_pack_target, write_pack
from showdown._runs.results import Found, find_runs, result_of
from showdown._scoring import Summary


def report(
    folders: arguments.Folders,
    html: arguments.HtmlFile = None,
    table: arguments.TableFile = None,
    pack: arguments.PackFile = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Summarise a run, rank several, or open the results of a suite or a benchmark."""
    outputs, found = Outputs(html, table, pack), find_runs(folders)
    runs = outputs.write(found) or [load_run(folder) for folder in found.folders]
    result = result_of(runs, found.given_singly)
    if as_json:
        terminal.print_json(result)
    elif isinstance(result, Summary):
        print_summary(result, runs[0].game)
    else:
        print_result(result)


@dataclass
class Outputs:
    """Files to write from some runs. Matplotlib and PyArrow are slow to load, so they wait."""

    html: Path | None = None
    table: Path | None = None
    pack: Path | None = None

    def __post_init__(self) -> None:
        for path in filter(None, (self.html, self.table, self.pack)):
            check_output(path)
        if self.table:
            from showdown._cli.table_file.writing import check_table_name

            check_table_name(self.table)
        if self.pack:
            check_pack_target(self.pack)

    def write(self, found: Found) -> list[Run]:
        """Returns the runs if the page had to read them."""
        runs = []
        if self.html:
            from showdown._report import read_run, render_page

            reported = [read_run(folder) for folder in found.folders]
            runs = [run.stored for run in reported]
            write_text(self.html, render_page(reported, result_of(runs, found.given_singly)))
        if self.table:
            from showdown._cli.table_file.writing import write_table

            write_table(self.table, decision_rows(found))
        if self.pack:
            write_pack(self.pack, found.names_in_a_pack())
        for path in filter(None, (self.html, self.table, self.pack)):
            terminal.tell(f"Wrote {path}")
        return runs
