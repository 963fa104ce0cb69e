"""The errors that Showdown raises on purpose."""


class ShowdownError(Exception):
    """The base of every error that Showdown raises on purpose."""


class InputError(ShowdownError, ValueError):
    """A card, option, ruleset, file or folder that cannot be used. The message names it."""


class ProviderError(ShowdownError):
    """A model could not be asked. This is never scored as the model's move."""
