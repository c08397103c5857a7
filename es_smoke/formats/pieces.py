"""What every reader yields: some rows of a file, column by column, so that the work on each row stays in C."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from es_smoke.formats.columns import Columns, plain

HEADER_WITHIN_ROWS = 50
_RULE = "-=_+| \t\r\n\xa0"  # blank rows, and the lines that SQL clients draw under a header


class Batch(Struct):
    rows: Sequence[int]  # as an editor or spreadsheet numbers them
    cells: dict[str, Sequence[Any]]  # by field
    unit: str = "row"

    def column(self, field: str) -> Sequence[Any]:
        return self.cells.get(field) or [None] * len(self.rows)


class Unreadable(Struct):
    """A row that is reported, while the rest are read."""

    row: int
    reason: str
    unit: str = "row"


class PassedOver(Struct):
    """Something that is rightly not a note. Only the count is told."""

    what: str


Piece = Batch | Unreadable | PassedOver


def from_records(rows: Sequence[int], records: list[dict[str, Any]], columns: Columns, unit: str) -> Batch:
    keys = list(set[str]().union(*records))
    if len(set(map(plain, keys))) < len(keys):  # one key, spelled in two ways
        records = [{plain(key): value for key, value in record.items()} for record in records]
        keys = list(set(map(plain, keys)))
    found = {field: keys[at] for field, at in columns.find(keys).items()}
    return Batch(rows, {field: [record.get(key) for record in records] for field, key in found.items()}, unit)


def header_position(rows: Sequence[Sequence[Any]], columns: Columns) -> int:
    """Which row is the header. Those above it are a title."""
    return max(range(min(len(rows), HEADER_WITHIN_ROWS)), key=lambda at: columns.fit(rows[at]))


class Table:
    """Cells under a header, as in CSV and Excel."""

    def __init__(self, header: Sequence[Any], columns: Columns, unit: str = "row") -> None:
        self.header = header
        self.positions = columns.require(header)
        self._named_width = max(at for at, name in enumerate(header, 1) if not _is_blank(name))
        self._unit = unit

    def pieces(self, rows: Sequence[Sequence[Any] | str], first: int) -> Iterator[Piece]:
        """A string in place of a row says why it could not be parsed."""
        kept = {}
        for number, row in enumerate(rows, first):
            if isinstance(row, str):
                yield Unreadable(number, row, self._unit)
            elif row == self.header or all(map(_is_blank, row)):
                continue
            elif len(row) < self._named_width or not all(map(_is_blank, row[len(self.header) :])):
                reason = f"it has {len(row)} cell{'s' * (len(row) > 1)} and the header has {len(self.header)}."
                yield Unreadable(number, f"{reason} Put quotes around text with a separator or line break.", self._unit)
            else:
                kept[number] = row
        cells: dict[str, Sequence[Any]] = {
            field: [row[at] for row in kept.values()] for field, at in self.positions.items()
        }
        yield Batch(list(kept), cells, self._unit)

    def is_plain(self, first_column: Sequence[str]) -> bool:
        """Whether these full-width rows surely hold no blank row, rule or second header."""
        return self.header[0] not in first_column and not any(map(_is_blank, first_column))


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.lstrip(_RULE))
