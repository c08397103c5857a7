"""Bytes → text. Beautiful Soup tells the encoding; plain ASCII, the usual case, needs no telling."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from typing import IO, TYPE_CHECKING

from es_smoke.errors import InputError

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

BLOCK_BYTES = 1 << 19
MAX_RECORD_BYTES = 100_000_000


def decode(data: bytes) -> str:
    return data.decode() if data.isascii() else _decoded(data).unicode_markup or ""


def utf8_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """The file in UTF-8, in blocks that end where a line does."""
    blocks = _line_blocks(file)
    for block in blocks:
        if block.isascii():
            yield block
            continue
        block, encoding = _encoding_from(block)
        rest = chain([block], blocks)
        yield from rest if encoding == "utf-8" else _recoded(rest, encoding)


def _decoded(data: bytes) -> "UnicodeDammit":
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])


def _encoding_from(block: bytes) -> tuple[bytes, str]:
    from bs4.dammit import EncodingDetector

    block, marked = EncodingDetector.strip_byte_order_mark(block)  # a block of UTF-16 may end inside a character
    return block, marked or _decoded(block).original_encoding or "utf-8"


def _line_blocks(file: IO[bytes]) -> Iterator[bytes]:
    while block := file.read(BLOCK_BYTES):
        rest_of_line = file.readline(MAX_RECORD_BYTES)
        if len(rest_of_line) == MAX_RECORD_BYTES:
            raise InputError(f"a line is longer than the limit of {MAX_RECORD_BYTES // 10**6} MB.")
        yield block + rest_of_line


def _recoded(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    begun = io.StringIO()
    for text in codecs.iterdecode(blocks, encoding, "replace"):
        lines, line_end, rest = text.rpartition("\n")
        if line_end:
            yield (begun.getvalue() + lines + line_end).encode()
            begun = io.StringIO()
        begun.write(rest)
    if begun.tell():
        yield begun.getvalue().encode()
