"""Adapters from `showdown.games` to other frameworks, one module each. See docs/frameworks/.

Nothing is imported here, so that using one framework never needs another.
"""
