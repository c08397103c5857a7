"""A note's text, cut at its statements so that a page can mark them."""

from collections.abc import Sequence
from typing import NamedTuple

from es_smoke.records import Evidence

SHOWN_WHOLE = 700  # characters
CONTEXT = 160


class Passage(NamedTuple):
    text: str
    statement: Evidence | None = None


def whole(text: str, statements: Sequence[Evidence]) -> list[Passage]:
    pieces, done = [], 0
    for statement in statements:
        start = max(statement.start, done)
        pieces += [Passage(text[done:start]), Passage(text[start : statement.end], statement)]
        done = max(statement.end, done)
    return [*pieces, Passage(text[done:])]


def excerpt(text: str, statements: Sequence[Evidence]) -> list[Passage] | None:
    """The statements with the text around them, or None for a note that is short enough as it is."""
    if len(text) <= SHOWN_WHOLE:
        return None
    if not statements:
        return [Passage(f"{_opening(text)} …")]
    pieces = whole(text, statements)
    for at, (between, statement) in enumerate(pieces):
        if not statement and len(between) > 2 * CONTEXT:
            after_last = _opening(between) if at else ""
            before_next = between[-CONTEXT:].partition(" ")[2] if at < len(pieces) - 1 else ""
            pieces[at] = Passage(f"{after_last} … {before_next}")
    return pieces


def _opening(text: str) -> str:
    return text[:CONTEXT].rpartition(" ")[0]
