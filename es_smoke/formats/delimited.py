"""Reading CSV, TSV and the like.

The csv module reads the start of a file, and any block with something odd in it. pyarrow, which is several times faster
but slow to import and silent about a lost quote, reads the clean blocks of a large file.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import IO, Any

from es_smoke.formats.columns import Columns
from es_smoke.formats.decoding import BLOCK_BYTES, MAX_RECORD_BYTES, utf8_blocks
from es_smoke.formats.pieces import HEADER_WITHIN_ROWS, Batch, Piece, Table, header_position

_SMALL_FILE_BLOCKS = 4
_MOST_RETRIES = 20
_MOST_LINES_REREAD = 1000
_SEPARATORS = ",\t;|"
_LOST_QUOTE = 'a quote is not closed, or has text after it. Inside a quoted cell, write a quote as "".'


def read(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    blocks = utf8_blocks(file)
    head = next(blocks, b"")
    if not head.strip():
        return
    separator, header = _find_header(head, columns)
    padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:] if name)
    parser = _Parser(blocks, separator, padded)
    rows = parser.rows(head)
    at = header_position([[] if isinstance(row, str) else row for row in rows[:HEADER_WITHIN_ROWS]], columns)
    table = Table([] if isinstance(rows[at], str) else rows[at], columns)
    yield from table.pieces(rows[at + 1 :], at + 2)
    yield from _body(parser, table, len(rows) + 1)


def is_table(head: bytes, columns: Columns) -> bool:
    """Whether a file with no telling extension is a table of notes, and not a note with a table in it."""
    header = _find_header(head, columns)[1]
    has_text, fields = columns.fit(header)
    if not has_text or columns.any_chosen:
        return has_text
    on_top = head.lstrip(b'" \r\n').startswith(header[0].strip().encode())
    return fields >= (2 if on_top or "id" in columns.find(header) else 3)


def _find_header(head: bytes, columns: Columns) -> tuple[str, list[str]]:
    """The separator and the line that together look most like a header."""
    lines = head[:100_000].decode(errors="replace").splitlines()[:HEADER_WITHIN_ROWS] or [""]
    candidates = (
        (separator, next(csv.reader([line], delimiter=separator))) for separator in _SEPARATORS for line in lines
    )
    return max(candidates, key=lambda candidate: columns.fit(candidate[1]))


class _Parser:
    """The csv module, made to go on after a broken row."""

    def __init__(self, blocks: Iterator[bytes], separator: str, padded: bool) -> None:
        self.blocks = blocks
        self.separator = separator
        self.padded = padded
        self._lines: deque[bytes] = deque()
        self._taken: list[bytes] = []  # by the row being read
        self._ran_on = False
        self._undecodable = False
        edge = re.escape(separator.encode())
        self._quoted_cell = re.compile(rb'((?:^|%b) *"(?:[^"]++|"")*+(?:"|\Z)) *' % edge)

    def rows(self, block: bytes) -> list[list[str] | str]:
        """The rows that start in the block, or for each broken one the reason. The last may run on into others."""
        self._lines.extend(block.splitlines(keepends=True))
        self._ran_on = False
        rows = []
        while self._lines and not self._ran_on:
            rows.append(self._row())
        return rows

    def unread(self) -> bytes:
        """What is left of the block into which the last row ran."""
        rest = b"".join(self._lines)
        self._lines.clear()
        return rest

    def _row(self) -> list[str] | str:
        for _ in range(_MOST_RETRIES):
            self._taken, self._undecodable = [], False
            try:
                row = next(
                    csv.reader(self._feed(), delimiter=self.separator, skipinitialspace=self.padded, strict=True)
                )
                return "it is not in the same encoding as the rows above." if self._undecodable else row
            except csv.Error:
                taken = b"".join(self._taken)
                trimmed = self._quoted_cell.sub(rb"\1", taken)  # spaces after a closing quote
                if trimmed == taken:
                    break
                self._lines.extendleft(reversed(trimmed.splitlines(keepends=True)))
                self._taken = []
        if len(self._taken) > _MOST_LINES_REREAD:
            return f"{_LOST_QUOTE} The next {len(self._taken) - 1:,} lines were lost with it."
        self._lines.extendleft(reversed(self._taken[1:]))  # an open quote swallows the rows below
        return _LOST_QUOTE

    def _feed(self) -> Iterator[str]:
        while self._lines or self._refill():
            self._taken.append(line := self._lines.popleft())
            try:
                yield line.decode()
            except UnicodeDecodeError:
                self._undecodable = True
                yield line.decode(errors="replace")

    def _refill(self) -> bool:
        self._ran_on = True
        self._lines.extend(next(self.blocks, b"").splitlines(keepends=True))
        return bool(self._lines)


def _body(parser: _Parser, table: Table, first: int) -> Iterator[Piece]:
    rest = parser.unread()
    blocks_read = 1
    while block := rest + (next(parser.blocks, b"") if len(rest) < BLOCK_BYTES else b""):
        blocks_read += 1
        quick = blocks_read > _SMALL_FILE_BLOCKS and not parser.padded
        end = _end_of_clean_rows(block, parser.separator) if quick else 0
        if end and (cells := _arrow_cells(memoryview(block)[:end], parser.separator, table)):
            count, rest = len(next(iter(cells.values()))), block[end:]
            yield Batch(range(first, first + count), cells)
        else:
            rows = parser.rows(block)
            count, rest = len(rows), parser.unread()
            yield from table.pieces(rows, first)
        first += count


def _end_of_clean_rows(block: bytes, separator: str) -> int:
    """Where the block's last whole row ends, or 0 if any quote is not at the edge of a cell or doubled."""
    import numpy as np

    data = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(data == ord('"'))
    beside = np.concatenate([data.take(quotes[::2] - 1, mode="clip"), data.take(quotes[1::2] + 1, mode="clip")])
    if beside.tobytes().strip(b'"\r\n' + separator.encode()):
        return 0
    end = len(block)
    while (before := int(quotes.searchsorted(end))) % 2:
        end = block.rfind(b"\n", 0, quotes[before - 1]) + 1
    return end


def _arrow_cells(rows: memoryview, separator: str, table: Table) -> dict[str, Sequence[Any]] | None:
    import pyarrow
    from pyarrow import csv as arrow_csv

    names = [str(at) for at in range(len(table.header))]
    wanted = [names[at] for at in sorted({0, *table.positions.values()})]
    try:
        parsed = arrow_csv.read_csv(
            pyarrow.BufferReader(rows),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(rows) + 1),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(wanted, pyarrow.string()), include_columns=wanted, check_utf8=False
            ),
        )
        values = parsed.to_pydict()
    except ValueError:
        return None
    return {field: values[names[at]] for field, at in table.positions.items()} if table.is_plain(values["0"]) else None
