"""Formats that hold a note a row."""
