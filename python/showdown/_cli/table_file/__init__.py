"""Reads and writes tables with PyArrow, a batch of rows at a time. It knows nothing of cards."""
