"""The game `poker`: one decision of no-limit hold'em. See docs/poker.md."""
