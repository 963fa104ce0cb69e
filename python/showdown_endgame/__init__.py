"""Endgames, under the verifiers id `showdown-endgame`."""

from showdown.integrations.verifiers import exports as _exports

globals().update(_exports("endgame"))
