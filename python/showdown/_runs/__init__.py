"""Playing a game to a run folder, and reading one back."""
