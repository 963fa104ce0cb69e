"""Single-decision no-limit hold'em. docs/poker.md describes it."""
