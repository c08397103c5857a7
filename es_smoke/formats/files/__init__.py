"""Paths → files → batches of rows, with each fault in its place."""
