"""The HTML report: one page, made from run folders, that needs nothing but a browser.

It loads Matplotlib, which is slow, so commands import it only to write a page.
"""

from showdown._report.page import render_page
from showdown._report.run import read_run
