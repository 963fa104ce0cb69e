"""The whole benchmark, under the verifiers id `showdown-benchmark`."""

from showdown.integrations.verifiers import exports as _exports

globals().update(_exports("benchmark"))
