"""A line break outside quotes leaves a full row with only a part of its text, next to rows that do not fit."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from es_smoke.formats.pieces import Unreadable
from es_smoke.formats.tables.table import Row, Table, is_filler

Numbered = tuple[int, Row | Unreadable]

_FRAGMENT = "its text seems to have a line break outside quotes. Export it with quotes around the text."


class UnderQuote(tuple[str, ...]):
    """A row of the wrong width under one that ends in a quote, and so is whole."""


def without_fragments(rows: Iterable[Numbered], table: Table, separator: str) -> Iterator[Numbered]:
    """The rows that are not filler, with each such fragment made unreadable."""
    at, width = table.positions.get("text", -1), len(table.header)
    filled = ((number, row) for number, row in rows if isinstance(row, Unreadable) or not is_filler(row))
    above: Row | Unreadable = table.header
    number, row = next(filled, (0, above))
    for next_number, below in chain(filled, [(0, above)] if number else []):
        verdict = row
        if not isinstance(row, Unreadable) and len(row) == width:
            is_end = at == 0 and not isinstance(above, Unreadable) and len(above) < width and not table.fits(above)
            is_start = 0 < at == width - 1 and _runs_on(row, below, table)
            if (is_end or is_start) and separator not in row[at] and "\n" not in row[at]:  # or it had quotes
                verdict = Unreadable(number, _FRAGMENT, cells=row)
        yield number, verdict
        above, number, row = row, next_number, below


def _runs_on(row: Row, below: Row | Unreadable, table: Table) -> bool:
    if isinstance(below, (Unreadable, UnderQuote)) or table.fits(below):
        return False
    shapes = {re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cells[0])) for cells in (row, below)}
    return len(below) == 1 or len(shapes) > 1  # a broken row of its own starts with an id like the one above
