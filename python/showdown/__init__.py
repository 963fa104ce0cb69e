"""Card-game evaluations for language models, with every decision graded against an answer key."""

import lazy_loader

# __init__.pyi lists the names. Each is imported on first use, so a program waits only for its own.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
