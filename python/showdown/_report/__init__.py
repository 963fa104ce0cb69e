"""The HTML report: one page, made from run folders, that needs nothing but a browser."""

from typing import TYPE_CHECKING

from showdown._lazy import lazy_names

__all__ = ["check_destination", "read_run", "render_page", "write_page"]

if TYPE_CHECKING:
    from showdown._report.file import check_destination, write_page
    from showdown._report.page import render_page
    from showdown._report.run import read_run
else:
    # The page needs Matplotlib, which is slow to import.
    __getattr__, __dir__ = lazy_names(
        __name__,
        {"file": ["check_destination", "write_page"], "page": ["render_page"], "run": ["read_run"]},
    )
