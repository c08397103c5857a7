"""A file that is one note: plain text or HTML."""

import os
from collections.abc import Iterator
from typing import IO

from es_smoke.errors import InputError
from es_smoke.formats.cells import TOO_LONG
from es_smoke.formats.columns import Columns
from es_smoke.formats.decoding import MAX_RECORD_BYTES, decode
from es_smoke.formats.html import html_text
from es_smoke.formats.pieces import Batch, Piece

_NOT_TEXT = "it is not plain text (a PDF, Word or RTF file, perhaps). Save it as UTF-8 text."
_SMALL_BYTES = 1 << 16
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_OTHER_FORMATS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")


class NotANoteError(InputError):
    """The file is one note that cannot be read, so the files beside it still can be."""


def read(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    yield Batch([1], {"text": [_whole(file)]}, unit="")


def read_html(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    yield Batch([1], {"text": [html_text(_whole(file))]}, unit="")


def read_small_file(path: str) -> str | None:
    """An ordinary note's text in the fewest system calls. None leaves anything else, and any fault, to `read`."""
    try:
        descriptor = os.open(path, _READ_BYTES)
        try:
            data = os.read(descriptor, _SMALL_BYTES)
            return None if os.read(descriptor, 1) else plain_text(data)
        finally:
            os.close(descriptor)
    except (OSError, InputError):
        return None


def plain_text(data: bytes, charset: str | None = None) -> str:
    """Refuses what would decode to noise, and so pass for a note that says nothing of smoking."""
    if data.startswith(_OTHER_FORMATS):
        raise NotANoteError(_NOT_TEXT)
    text = data.decode(charset).removeprefix("\ufeff") if charset else decode(data)
    if "\0" in text and text.rstrip("\0").count("\0") > 1 + len(text) // 500:
        raise NotANoteError(_NOT_TEXT)
    return text


def _whole(file: IO[bytes]) -> str:
    data = file.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise NotANoteError(TOO_LONG)
    return plain_text(data)
