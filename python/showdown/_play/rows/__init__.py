"""A dataset's rows, and the files that hold them."""

from showdown._play.rows.files import has_more_rows_than, read_rows, write_rows
from showdown._play.rows.grading import grade, row_reply_format
from showdown._play.rows.row import DEFAULT_TEST_FRACTION, Row, RowMessage, legal_values
