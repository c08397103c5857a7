"""CSV, TSV and the like."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from es_smoke.formats.columns import Columns
from es_smoke.formats.decoding import MAX_RECORD_BYTES, decode, utf8_blocks
from es_smoke.formats.fragments import UnderQuote, without_fragments
from es_smoke.formats.pieces import Piece, Unreadable
from es_smoke.formats.table import HEADER_WITHIN_ROWS, Row, Table, find_header

SEPARATORS = ",\t;|"
_MOST_EXTRA_CELLS = 100
_LINE = re.compile(rb"[^\r\n]*\r?\n?")
_LOST_QUOTE = 'a quote is not closed, or has text after it. Inside a quoted cell, write a quote as "".'


def read(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    blocks = utf8_blocks(file)
    head = next(blocks, b"")
    if not head.strip():
        return
    separator, names = header_line(decode(head[:100_000]), columns)
    rows = _rows(chain([head], blocks), separator, names)
    top = list(islice(rows, HEADER_WITHIN_ROWS))
    at, header = find_header([() if isinstance(row, Unreadable) else row for row in top], columns)
    table = Table(header, columns)
    yield from table.pieces(without_fragments(enumerate(chain(top[at + 1 :], rows), at + 2), table, separator))


def header_line(head: str, columns: Columns) -> tuple[str, Row]:
    """The separator that gives the likeliest header, and that header's cells, roughly."""
    lines = head.splitlines()[:HEADER_WITHIN_ROWS]
    headers = ((each, find_header([line.split(each) for line in lines], columns)[1]) for each in SEPARATORS)
    return max(headers, key=lambda header: columns.fit(header[1]))


def _rows(blocks: Iterable[bytes], separator: str, names: Row) -> Iterator[Row | Unreadable]:
    is_padded = len(names) > 1 and all(name.startswith(" ") for name in names[1:] if name)
    if is_padded:
        blocks = (re.sub(b'([%b]) +"(?!"[^"])' % separator.encode(), rb'\1"', block) for block in blocks)
    for run in _runs(blocks, separator):
        if isinstance(run, Unreadable):
            yield run
        else:
            rows = _parsed(_valid(run), separator, len(names) or 1)
            yield from ([cell.strip(" ") for cell in row] for row in rows) if is_padded else rows


def _runs(blocks: Iterable[bytes], separator: str) -> Iterator[bytes | Unreadable]:
    """Runs of whole rows whose quotes are sound. After a lost quote, the parser would merge notes in silence."""
    edge, inside = rf"{separator}\r\n", '(?:[^"]++|"")*+'
    up_to_quote = rf'[^"]*+(?:(?<![^{edge}])"{inside}" *+(?=[{edge}])|(?<=[^{edge}])")'  # a quoted cell, or 5'10"
    whole_rows = re.compile(rf'(?>(?:(?:{up_to_quote})*?[^"]*[\r\n])*)'.encode())
    unfinished_row = re.compile(rf'(?>(?:{up_to_quote})*)[^"]*+"{inside}\Z'.encode())
    data, tried = b"", 0
    for block in chain(blocks, [b""]):
        data += block if block.endswith((b"\r", b"\n")) or not block else block + b"\n"
        if block and len(data) < 2 * tried:  # so that a very long cell is not searched again for every block
            continue
        start = 0
        while start < len(data):
            if run := next(whole_rows.finditer(data, start))[0]:
                yield run
            elif block and len(data) < MAX_RECORD_BYTES and unfinished_row.match(data, start):
                break
            else:
                run = next(_LINE.finditer(data, start))[0]
                yield Unreadable(0, _LOST_QUOTE, cells=decode(run).replace('"', "").split(separator))
            start += len(run)
        data = data[start:]
        tried = len(data)


def _valid(run: bytes) -> bytes:
    import pyarrow

    try:
        pyarrow.scalar(run).cast(pyarrow.string())  # several times faster than decoding
    except pyarrow.ArrowInvalid:
        return decode(run).encode()
    return run


def _parsed(run: bytes, separator: str, width: int) -> list[Row]:
    import pyarrow
    from pyarrow import csv

    misfits = defaultdict(list)

    def set_aside(row: Any) -> str:
        misfits[row.actual_columns].append(row)
        return "skip"

    names = list(map(str, range(width)))
    parsed = csv.read_csv(
        pyarrow.BufferReader(run),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(run) + 1),
        csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string()), check_utf8=False),
    )
    rows = zip(*parsed.to_pydict().values(), strict=True)
    under_quotes = set(re.findall(r'"[\r\n]+(?=([^\r\n]*))', run.decode())) if misfits else ()
    others: dict[int, Row] = {}
    for count, group in misfits.items():
        if count > width + _MOST_EXTRA_CELLS:
            cells: list[Row] = [row.text.split(separator) for row in group]
        else:
            cells = _parsed("".join(f"{row.text}\n" for row in group).encode(), separator, count)
        for row, each in zip(group, cells, strict=True):
            others[row.number] = UnderQuote(each) if row.text in under_quotes else each
    if not others:
        return list(rows)
    return [others.get(number) or next(rows) for number in range(1, len(parsed) + len(others) + 1)]
