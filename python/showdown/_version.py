"""The installed version. Reading it is slow enough to be left until someone asks."""

from importlib.metadata import version

__version__ = version("showdown-eval")
