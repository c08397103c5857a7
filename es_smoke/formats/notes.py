"""Files and folders → notes."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from es_smoke.errors import InputError
from es_smoke.formats.cells import NULLS, as_id, as_ids, as_label, as_text
from es_smoke.formats.columns import Columns, ReadOptions, note_columns
from es_smoke.formats.file_reading import FileReading, OnError, OnNotice
from es_smoke.formats.pieces import Batch
from es_smoke.formats.sheet import unguarded
from es_smoke.formats.sources import Source, find_sources, may_have_header, split_extension
from es_smoke.formats.text import read_small_file
from es_smoke.records import MAX_NOTE_CHARACTERS, Label, Note

_NO_LABEL = "rows with no label"


def read_notes(
    paths: Iterable[Path],
    options: ReadOptions,
    *,
    labelled: bool = False,
    on_error: OnError | None = None,
    on_notice: OnNotice | None = None,
) -> Iterator[Note]:
    """Every note in these files and folders, each with an id. One that cannot be read goes to `on_error`, or raises.

    A missing path, or a named file that is broken as a whole, always raises. With `labelled`, each note has a label,
    and rows without one are passed over. `on_notice` is told what was passed over.
    """
    return chain.from_iterable(_runs_of_notes(list(paths), options, labelled, on_error, on_notice))


def _runs_of_notes(
    paths: list[Path], options: ReadOptions, labelled: bool, on_error: OnError | None, on_notice: OnNotice | None
) -> Iterator[list[Note]]:
    columns = note_columns(options, labelled)
    plain = not labelled and options.format in (None, "text")
    for source in find_sources(paths):
        if plain and (text := _small_note(source)) is not None and not may_have_header(text):
            yield [Note(text, source.name[:-4])]
        else:
            reading = FileReading(source, options, on_error)
            yield from _labelled_notes(reading, columns) if labelled else _notes(reading, columns)
            if on_notice:
                reading.tell(on_notice)


def _small_note(source: Source) -> str | None:
    """A folder of a million notes cannot afford a file object and a batch for each."""
    usual = source.in_folder and source.name.endswith((".txt", ".TXT")) and not source.error
    return read_small_file(source.path) if usual else None


def _notes(reading: FileReading, columns: Columns) -> Iterator[list[Note]]:
    rows, any_text = 0, False
    for batch in reading.batches(columns):
        rows, any_text = rows + len(batch.rows), any_text or any(cell != "" for cell in batch.column("text"))
        yield _clean_notes(reading, batch) or reading.each_row(
            batch, partial(_note, reading, batch), "text", "id", "patient_id", "date"
        )
    if rows > 1 and not any_text:
        raise reading.error("its text column is empty in every row. Export it again, or check --text-column.")


def _clean_notes(reading: FileReading, batch: Batch) -> list[Note] | None:
    """All the batch's notes at once, unless some row needs a closer look."""
    texts = batch.column("text")
    if set(map(type, texts)) != {str}:
        return None
    lengths = list(map(len, texts))
    if max(lengths) > MAX_NOTE_CHARACTERS or (min(lengths) < 5 and not NULLS.isdisjoint(texts)):
        return None
    try:
        ids, patients = as_ids(batch.column("id")), as_ids(batch.column("patient_id"))
        dates = list(map(reading.dates.__getitem__, batch.column("date")))
    except (InputError, TypeError):
        return None
    if None in ids:
        ids = [name or _place(reading.source, batch, row) for name, row in zip(ids, batch.rows, strict=True)]
    return list(map(Note, texts, ids, patients, dates))


def _note(reading: FileReading, batch: Batch, row: int, text: Any, name: Any, patient: Any, date: Any) -> Note:
    note_id = as_id(name) or _place(reading.source, batch, row)
    return Note(as_text(text), note_id, as_id(patient), reading.date(date))


def _labelled_notes(reading: FileReading, columns: Columns) -> Iterator[list[Note]]:
    def labelled_note(batch: Batch, row: int, label_cell: Any, *cells: Any) -> Note | None:
        label = as_label(label_cell) if batch.unit else _folder_label(reading.source)
        if label is None:
            reading.passed_over[_NO_LABEL] += 1
            return None
        note = _note(reading, batch, row, *cells)
        note.label = label
        if "predicted" in batch.cells:  # a sheet that `review` wrote
            note.text = unguarded(note.text)
        return note

    rows = 0
    for batch in reading.batches(columns):
        rows += len(batch.rows)
        yield reading.each_row(batch, partial(labelled_note, batch), "label", "text", "id", "patient_id", "date")
    if rows and reading.passed_over[_NO_LABEL] == rows:
        del reading.passed_over[_NO_LABEL]
        reading.report(reading.error(f"no note in it has a label. Give some one of {', '.join(Label)}."))


def _folder_label(source: Source) -> Label:
    """That of the nearest folder, from the note's own up to the one that was given, which is named for a label."""
    folders = Path(os.path.abspath(source.path)).parent.parts[-source.name.count("/") - 1 :]
    for folder in reversed(folders):
        try:
            return Label(folder)
        except ValueError:
            continue
    raise InputError(f"its folder is not named for a label. Use one of {', '.join(Label)}.")


def _place(source: Source, batch: Batch, row: int) -> str:
    """The id of a note that has none."""
    if not batch.unit:
        return split_extension(source.name)[0]
    sheet = batch.unit.rpartition(" ")[0].removeprefix("sheet ").strip("'")
    return f"{source.name}:{sheet}:{row}" if sheet else f"{source.name}:{row}"
