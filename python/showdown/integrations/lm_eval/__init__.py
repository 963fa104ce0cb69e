"""The exam as a task of lm-evaluation-harness. See docs/frameworks/lm-eval.md."""

from pathlib import Path

__all__ = ["INCLUDE_PATH"]

INCLUDE_PATH = str(Path(__file__).parent)
"""The folder in which the harness finds the task."""
