"""Writing CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from msgspec.structs import astuple

from es_smoke.formats.output import Rows, open_output
from es_smoke.records import Result

# Text that already starts with the guard is guarded again, so that taking one off always restores it.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@＝＋－＠])")


def guarded(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A private CSV file for a person to edit. Its byte-order mark makes Excel read and save it as UTF-8."""
    with open_output(path) as file:
        file.write(codecs.BOM_UTF8 + _encoded([header]) + _encoded(rows))


def write(file: IO[bytes], rows: Rows) -> None:
    file.write(_encoded([[*rows.type.__struct_fields__, "format"]]))
    cells = _result_cells if rows.type is Result else astuple
    for batch in rows.batches:
        file.write(_encoded((*cells(row), rows.version) for row in batch))


def _result_cells(result: Any) -> tuple[Any, ...]:
    return tuple(
        " | ".join(found.text for found in value)
        if type(value) is list
        else " | ".join(f"{label} {share:g}" for label, share in value.items())
        if type(value) is dict
        else value
        for value in astuple(result)
    )


def _encoded(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    # Text is always quoted: a spreadsheet that splits on semicolons must not find a formula inside a cell.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([guarded(cell) if type(cell) is str else cell for cell in row] for row in rows)
    return text.getvalue().encode()
