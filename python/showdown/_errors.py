"""The errors that Showdown raises on purpose."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from showdown._scoring import Summary


class ShowdownError(Exception):
    """The base of every error that Showdown raises on purpose."""


class InputError(ShowdownError, ValueError):
    """A card, option, ruleset, file or folder that cannot be used. The message names it."""


class ProviderError(ShowdownError):
    """A model could not be asked. This is never scored as the model's move."""


class RunStopped(ShowdownError):
    """A run ended early. What was answered is on disk, and the same call resumes it."""

    def __init__(self, message: str, summary: Summary) -> None:
        super().__init__(message, summary)  # pickle rebuilds an exception from its args
        self.summary = summary

    def __str__(self) -> str:
        return str(self.args[0])
