"""Formats that hold a note a document or message."""
