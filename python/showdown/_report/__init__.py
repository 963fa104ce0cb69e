"""The HTML report: one page, made from run folders, that needs nothing but a browser."""
