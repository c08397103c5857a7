"""Paths → the files to read, each with its format."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import IO

from msgspec import Struct

from es_smoke.errors import InputError
from es_smoke.formats import delimited, excel, i2b2, json_lines, parquet, text
from es_smoke.formats.columns import Columns
from es_smoke.formats.decoding import MAX_RECORD_BYTES, decode, utf8_blocks
from es_smoke.formats.pieces import Piece

STANDARD_INPUT = Path("-")

READERS: dict[str, Callable[[IO[bytes], Columns], Iterator[Piece]]] = {
    "text": text.read,
    "html": text.read_html,
    "jsonl": json_lines.read,
    "csv": delimited.read,
    "xml": i2b2.read,
    "xlsx": excel.read,
    "parquet": parquet.read,
}
_EXTENSIONS = {
    "text": ".txt .text .md",
    "html": ".html .htm",
    "jsonl": ".jsonl .ndjson .json",
    "csv": ".csv .tsv .tab .psv",
    "xml": ".xml",
    "xlsx": ".xlsx .xlsm",
    "parquet": ".parquet .pq",
}
_FORMATS = {"": "text"} | {extension: name for name, listed in _EXTENSIONS.items() for extension in listed.split()}
_SIGNATURES = {
    "parquet": rb"PAR1",
    "jsonl": rb'\s*(\[\s*)?\{\s*"',
    "html": rb"(?i)\s*<(!doctype )?html",
    "xml": rb"(?i)\s*<(\?xml|!doctype|root|record)",
    "xlsx": rb"(?s)PK\x03\x04.*xl/",
}
_CLUTTER = frozenset({"thumbs.db", "desktop.ini", "__macosx", "_success", "_metadata", "_common_metadata", "icon\r"})
_HEADER_LINE = re.compile(r'(?:"?\w++(?: \w++){0,2}"? ?[,;|\t] ?)++"?\w++(?: \w++){0,2}"?[\r\n]')
_HEAD_BYTES = 1 << 16


class Source(Struct, gc=False):
    path: str  # as messages give it
    name: str  # below the folder that the inputs share; ids are made from it
    in_folder: bool = False
    error: str | None = None


_STDIN = Source("standard input", "stdin")


def find_sources(paths: Sequence[Path]) -> Iterator[Source]:
    """Each file, with a folder's files in order of name."""
    named = [path for path in paths if path != STANDARD_INPUT]
    for path in named:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Check the path.")
    folders = [Path(os.path.abspath(path if path.is_dir() else path.parent)).parts for path in named]
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    for path in paths:
        name = _legible("/".join(Path(os.path.abspath(path)).parts[shared:]))
        if path == STANDARD_INPUT:
            yield _STDIN
        elif path.is_dir():
            yield from _walk(str(path), name and f"{name}/", frozenset())
        else:
            yield Source(str(path), name)


def read_source(source: Source, columns: Columns, chosen_format: str | None) -> Iterator[Piece]:
    """Raises InputError, without the file's name, if the file as a whole cannot be read."""
    if source.error:
        raise InputError(source.error)
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if source is _STDIN else stack.enter_context(open(source.path, "rb"))
            head, file = _peek(file)
            if head.startswith(b"\x1f\x8b"):
                head, file = _peek(gzip.GzipFile(fileobj=file))  # type: ignore[arg-type]
            if source is _STDIN and not head:
                return
            format_name = chosen_format or _format(source, head, columns)
            if format_name in ("xlsx", "parquet") and not file.seekable():
                file = _in_memory(file)
            yield from READERS[format_name](file, columns)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("the gzip data is damaged or cut short. Copy it again.") from None
    except OSError as error:
        raise InputError(f"{error.strerror or 'it could not be read'}.") from None


def split_extension(name: str) -> tuple[str, str]:
    stem, extension = os.path.splitext(name)
    return split_extension(stem) if extension.lower() == ".gz" else (stem, extension.lower())


def may_have_header(text: str) -> bool:
    """A quick test, since the full one would cost more than a note in a folder takes to read."""
    return bool(_HEADER_LINE.match(text))


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[Source]:
    real = os.path.realpath(folder)
    if real in above:  # a link back up the tree
        return
    try:
        with os.scandir(folder) as entries:
            names, others = [], set()
            for entry in entries:
                names.append(entry.name)
                if not entry.is_file():
                    others.add(entry.name)
    except OSError as error:
        yield Source(folder, prefix, True, f"{error.strerror}.")
        return
    inside = os.path.join(folder, "")
    for name in sorted(names):
        if name.startswith((".", "~$")) or name.lower() in _CLUTTER:
            continue
        path, below = inside + name, prefix + _legible(name)
        if name not in others:
            yield Source(path, below, True)
        elif os.path.isdir(path):
            yield from _walk(path, f"{below}/", above | {real})
        else:
            yield Source(path, below, True, "it is a broken link, or not an ordinary file.")


def _legible(name: str) -> str:
    """A file's name may be in any encoding."""
    return name if name.isascii() else decode(os.fsencode(name))


def _format(source: Source, head: bytes, columns: Columns) -> str:
    """By the extension or, where that says little, by how the file starts."""
    extension = split_extension(source.name)[1]
    by_extension = _FORMATS.get(extension)
    if extension in (".xls", ".ods"):
        raise InputError("this kind of workbook cannot be read. Save it as .xlsx or CSV.")
    if source.in_folder and not by_extension:
        raise InputError("its extension is of no format that can be read. Save it as .txt, or move it away.")
    if by_extension and by_extension != "text":
        return by_extension
    head = next(utf8_blocks(io.BytesIO(head)), b"")
    for name, signature in _SIGNATURES.items():
        if not source.in_folder and re.match(signature, head):
            return name
    if source.in_folder and not may_have_header(head.decode(errors="replace")):
        return "text"
    return "csv" if delimited.is_table(head, columns) else "text"


class _Replay(io.RawIOBase):
    """A stream with its first bytes put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        return self._head.readinto(buffer) or self._rest.readinto(buffer)  # type: ignore[attr-defined]


def _peek(file: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    head = file.read(_HEAD_BYTES)
    if isinstance(file, gzip.GzipFile) or not file.seekable():
        return head, io.BufferedReader(_Replay(head, file))
    file.seek(-len(head), os.SEEK_CUR)
    return head, file


def _in_memory(file: IO[bytes]) -> IO[bytes]:
    """These formats keep their index at the end, which a pipe or gzip cannot jump to."""
    data = file.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise InputError(
            f"over {MAX_RECORD_BYTES // 10**6} MB, this format must be a plain file, not piped or gzipped."
        )
    return io.BytesIO(data)
