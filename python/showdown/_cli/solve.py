"""`showdown solve`."""

from showdown import games
from showdown._cli import arguments, terminal


def solve(
    game: arguments.GameName,
    options: arguments.GameOptions = None,
    ruleset: arguments.RulesetFile = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Solve a whole game exactly."""
    chosen = games.make(game, arguments.game_options(options, ruleset))
    with terminal.progress_bar("solving") as progress:
        solution = chosen.solve(progress)
    if as_json:
        terminal.print_json(solution.data)
    else:
        terminal.print_tables(solution.tables)
