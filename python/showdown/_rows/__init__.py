"""A dataset's rows, and the files that hold them."""

from showdown._rows.files import read_rows, write_rows
from showdown._rows.grading import grade, row_reply_format
from showdown._rows.row import DEFAULT_TEST_FRACTION, Row, RowMessage, legal_values

__all__ = [
    "DEFAULT_TEST_FRACTION",
    "Row",
    "RowMessage",
    "grade",
    "legal_values",
    "read_rows",
    "row_reply_format",
    "write_rows",
]
