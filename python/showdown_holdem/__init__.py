"""Showdown Hold'em, under the verifiers id `showdown-holdem`."""

from showdown.integrations.verifiers import exports as _exports

globals().update(_exports("holdem"))
