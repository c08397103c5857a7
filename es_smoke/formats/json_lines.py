"""JSON Lines. Also a whole JSON array, and FHIR resources, which come in the same kinds of file."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

import msgspec

from es_smoke.errors import InputError
from es_smoke.formats import document_reference
from es_smoke.formats.columns import Columns, plain
from es_smoke.formats.decoding import MAX_RECORD_BYTES, utf8_blocks
from es_smoke.formats.output import Rows
from es_smoke.formats.pieces import Piece, Unreadable, from_records

Record = dict[str, Any]

_ONE_DOCUMENT = re.compile(rb'\s*(\[\s*[{\]]|\{[ \t]*[\r\n]|\{[^\n{]*"resourceType"\s*:\s*"Bundle")')
_FHIR = re.compile(rb'"resourceType"\s*:')
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_decode = msgspec.json.Decoder(Record).decode


def read(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    blocks = utf8_blocks(file)
    head = next(blocks, b"")
    blocks = chain([head], blocks)
    groups, unit = (_items(blocks), "item") if _ONE_DOCUMENT.match(head) else (_lines(blocks), "line")
    if _FHIR.search(head, 0, 100_000):
        return document_reference.read(groups, unit)
    return _records(groups, columns, unit)


def write(file: IO[bytes], rows: Rows) -> None:
    encode = msgspec.json.Encoder().encode_lines
    line_end = b',"format":%d}\n' % rows.version
    for batch in rows.batches:
        file.write(line_end.join(encode(batch).split(b"}\n")))  # a line break inside a string is escaped


def _lines(blocks: Iterable[bytes]) -> Iterator[tuple[int, list[bytes]]]:
    """Each block's lines, after the number of the first."""
    first = 1
    for block in blocks:
        lines = io.BytesIO(block).readlines()  # several times faster than splitlines
        if len(lines) == 1:
            lines = block.splitlines()
        yield first, lines
        first += len(lines)


def _items(blocks: Iterable[bytes]) -> Iterator[tuple[int, list[bytes]]]:
    """The items of an array or a FHIR Bundle, or a lone object, as if each were a line."""
    whole = bytearray()
    for block in blocks:
        whole += block
        if len(whole) > MAX_RECORD_BYTES:
            raise InputError(f"one JSON document may have up to {MAX_RECORD_BYTES // 10**6} MB. Use JSON Lines.")
    try:
        document = _lenient(bytes(whole))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"the JSON is broken at line {getattr(error, 'lineno', 1)}. Mend or export it again."
        ) from None
    if isinstance(document, dict) and document.get("resourceType") == "Bundle":
        document = [entry.get("resource") for entry in document.get("entry") or [] if isinstance(entry, dict)]
    yield 1, list(map(msgspec.json.encode, document if isinstance(document, list) else [document]))


def _records(groups: Iterable[tuple[int, list[bytes]]], columns: Columns, unit: str) -> Iterator[Piece]:
    checked = False
    for first, lines in groups:
        try:
            rows: Any = range(first, first + len(lines))
            records = list(map(_decode, lines))
        except (ValueError, msgspec.DecodeError, RecursionError):
            parsed = {row: _record(line) for row, line in enumerate(lines, first) if line.strip()}
            rows = [row for row, record in parsed.items() if record is not None]
            records = [record for record in parsed.values() if record is not None]
            for row in sorted(parsed.keys() - rows):
                yield Unreadable(row, "it is not one valid JSON object. Mend or remove it.", unit)
        if records and not checked:
            columns.require(list(set(map(plain, set[str]().union(*records)))))
            checked = True
        yield from_records(rows, records, columns, unit)


def _record(line: bytes) -> Record | None:
    try:
        record = _lenient(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _lenient(data: bytes) -> Any:
    """What Python's own json module writes is not always JSON: it has NaN, and halves of characters."""

    def whole_characters(record: Record) -> Record:
        return {k: _HALF_CHARACTER.sub("\ufffd", v) if isinstance(v, str) else v for k, v in record.items()}

    return json.loads(data.decode(), strict=False, parse_constant=lambda _: None, object_hook=whole_characters)
