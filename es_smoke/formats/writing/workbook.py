"""Writing an Excel workbook, in which text stays text: an id keeps its zeros, and nothing is a formula."""

import datetime
import tempfile
from functools import partial
from itertools import chain
from typing import IO, Any

from es_smoke.errors import UsageError
from es_smoke.formats.writing.output import Rows
from es_smoke.formats.writing.sheet import flat, header_of

MOST_ROWS = 1_048_575  # under the header, in Excel
_WIDTHS = {"review": 50, "quote": 50, "evidence": 50, "label": 18, "date": 12, "as_of": 12}  # by how the name ends


def write(file: IO[bytes], rows: Rows) -> None:
    from xlsxwriter import Workbook

    header, batches = header_of(rows.type), rows.encoded(partial(flat, rows.type, rows.version))
    with (
        tempfile.TemporaryDirectory() as folder,  # private, and gone even if the run fails
        Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book,
    ):
        sheet = book.add_worksheet(f"{rows.type.__name__}s")
        as_text, as_date = book.add_format({"num_format": "@"}), book.add_format({"num_format": "yyyy-mm-dd"})
        for column, name in enumerate(header):
            sheet.set_column(
                column, column, max(len(name) + 4, *(w * name.endswith(end) for end, w in _WIDTHS.items()))
            )
        sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
        number = 0
        for number, cells in enumerate(chain.from_iterable(batches), 1):
            if number > MOST_ROWS:
                raise UsageError(f"An Excel sheet holds {MOST_ROWS:,} rows at most. Write .csv or .parquet.")
            _write_row(sheet, number, cells, as_text, as_date)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, number, len(header) - 1)


def _write_row(sheet: Any, number: int, cells: tuple[Any, ...], as_text: Any, as_date: Any) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, str):
            # Older releases of XlsxWriter pass `<r>…</r>` into the file as markup.
            sheet.write_string(number, column, f"{cell} " if cell.startswith("<r>") else cell, as_text)
        elif isinstance(cell, datetime.date):
            sheet.write_datetime(number, column, cell, as_date)
        elif cell is not None:
            sheet.write_number(number, column, cell)
