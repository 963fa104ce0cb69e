"""The Count, under the verifiers id `showdown-count`."""

from showdown.integrations.verifiers import exports as _exports

globals().update(_exports("count"))
