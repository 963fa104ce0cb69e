"""`showdown solve`."""

from pathlib import Path
from typing import Annotated

import typer

from showdown import games
from showdown._base.errors import InputError
from showdown._base.files import check_output, write_text
from showdown._cli import arguments, terminal


def solve(
    game: arguments.GameName,
    options: arguments.GameOptions = None,
    ruleset: arguments.RulesetFile = None,
    as_json: arguments.AsJson = False,
    html: arguments.HtmlFile = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write an endgame's whole solution.")
    ] = None,
) -> None:
    """Solve a whole game."""
    chosen = games.make(game, arguments.game_options(options, ruleset))
    for path in filter(None, (html, save)):
        check_output(path)
    if html and save and html.resolve() == save.resolve():
        raise InputError("--html and --save name the same file")
    with terminal.progress_bar("solving") as progress:
        solution = chosen.solve(progress)
    if (html and not solution.page) or (save and not solution.save):
        raise InputError(f"a solution of {game} has no page or file of its own: use --json")
    if save and solution.save:
        solution.save(save)
        terminal.tell(f"Wrote {save}")
    if html and solution.page:
        write_text(html, solution.page())
        terminal.tell(f"Wrote {html}")
    if as_json:
        terminal.print_json(solution.data)
    else:
        terminal.print_tables(solution.tables)
