"""Files of results → results, without their evidence and votes."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, get_args

from es_smoke.errors import InputError
from es_smoke.formats.cells import as_amount, as_id, as_label, as_name
from es_smoke.formats.columns import NOTE_NAMES, Columns, ReadOptions
from es_smoke.formats.file_reading import FileReading, OnError
from es_smoke.formats.sheet import unguarded
from es_smoke.formats.sources import find_sources
from es_smoke.formats.writing import FORMAT
from es_smoke.records import Detail, Result

_FIELDS = ("label", "id", "patient_id", "date", "pack_years", "years_since_quit", "detail", "review", "format")
_COLUMNS = Columns({field: NOTE_NAMES.get(field, field) for field in _FIELDS}, ["label", "id"], {})
_DETAILS: dict[str | None, Detail] = {detail: detail for detail in get_args(Detail)}


def read_results(paths: Iterable[Path], options: ReadOptions, *, on_error: OnError | None = None) -> Iterator[Result]:
    """Every result in these files and folders. Faults are treated as in `read_notes`."""
    for source in find_sources(list(paths)):
        reading = FileReading(source, options, on_error)
        for batch in reading.batches(_COLUMNS):
            if "label" not in batch.cells:
                raise reading.error("it holds no results. Give a file that `es-smoke classify` wrote.")
            if any(cell.isdecimal() and float(cell) > FORMAT for cell in set(map(str, batch.column("format")))):
                raise reading.error("a later release wrote it, in a newer format. Upgrade es-smoke.")
            yield from reading.each_row(batch, partial(_result, reading), *_FIELDS[:-1])


def _result(reading: FileReading, row: int, *cells: Any) -> Result:
    label, name, patient, date, pack_years, years_since_quit, detail, review = cells
    label, name, patient = as_label(label), as_id(name), as_id(patient)
    if label is None or name is None:
        raise InputError("it has no label or no id. Give a file of results, as `es-smoke classify` writes.")
    return Result(
        unguarded(name),
        patient and unguarded(patient),
        reading.date(date),
        label,
        pack_years=as_amount(pack_years),
        years_since_quit=as_amount(years_since_quit),
        detail=_DETAILS.get(as_name(detail)),
        review=as_name(review),
    )
