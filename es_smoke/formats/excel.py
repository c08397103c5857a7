"""Excel workbooks: every visible sheet that has the columns."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from es_smoke.errors import InputError
from es_smoke.formats.columns import Columns, plain
from es_smoke.formats.pieces import HEADER_WITHIN_ROWS, PassedOver, Piece, Table, header_position

MAX_UNPACKED_BYTES = 1_000_000_000
_FULL_CELL = 32_767
_CUT = f"a cell is at Excel's limit of {_FULL_CELL:,} characters, so the note was probably cut. Export it as CSV."
_ESCAPE = re.compile("_x(00[01][0-9A-F])_")
_BATCH_ROWS = 1000


def read(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and the like; some quote a cell
    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**9} GB. Export it as CSV.")
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        yield from _sheets([sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"], columns)
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise
        raise InputError("it is damaged, has a password, or is not a workbook. Save it again as .xlsx.") from None


def _sheets(sheets: list[Any], columns: Columns) -> Iterator[Piece]:
    found = []
    for sheet in sheets:
        sheet.reset_dimensions()  # some exporters state them wrongly
        rows = ([_value(cell) for cell in row] for row in sheet.iter_rows())
        top = list(islice(rows, _BATCH_ROWS)) or [[]]
        at = header_position(top[:HEADER_WITHIN_ROWS], columns)
        found.append((columns.fit(top[at]), sheet.title, top, at, rows))
    best, _, best_top, best_at, _ = max(found, key=lambda sheet: sheet[0])
    for fit, title, top, at, rows in found:
        # A cover sheet may well have a cell that says "Notes", and a key to the labels a column of them.
        is_alike = _text_name(top[at], columns) == _text_name(best_top[best_at], columns)
        if fit != best and fit < (True, 2 if is_alike else 3):
            yield PassedOver("sheets without the columns")
            continue
        table = Table(top[at], columns, f"sheet {title!r} row" if len(sheets) > 1 else "row")
        batch, first = top[at + 1 :], at + 2
        while batch := batch or list(islice(rows, _BATCH_ROWS)):
            yield from table.pieces([_fitted(row, len(table.header)) for row in batch], first)
            batch, first = [], first + len(batch)


def _text_name(header: list[object], columns: Columns) -> str | None:
    at = columns.find(header).get("text")
    return None if at is None else plain(header[at])


def _value(cell: Any) -> object:
    value = cell.value
    if cell.data_type == "e":
        return None
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, int) and not cell.number_format.strip("0"):
        return str(value).zfill(len(cell.number_format))  # an id that is shown with leading zeros
    return "" if value is None else value


def _fitted(row: list[Any], width: int) -> list[Any] | str:
    if any(isinstance(cell, str) and len(cell) == _FULL_CELL for cell in row):
        return _CUT
    return row[:width] + [""] * (width - len(row))
