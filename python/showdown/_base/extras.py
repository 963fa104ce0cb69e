"""Imports what only an extra installs."""

from importlib import import_module
from types import ModuleType

from showdown._base.errors import InputError


class MissingExtra(InputError, ImportError):
    """A library that the plain install leaves out. The message has the command that adds it."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        library = module.partition(".")[0]
        if error.name != library:  # it is installed, and broken or of another version
            raise
        raise MissingExtra(
            f"{library} is not installed. In a clone of Showdown, run: "
            f'pip install ".[{extra}]". Without a clone: '
            f'pip install "showdown-eval[{extra}] @ git+URL", with the repository\'s URL'
        ) from None
