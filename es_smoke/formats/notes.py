"""Files and folders → notes."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from es_smoke.errors import InputError
from es_smoke.formats.cells import as_id, as_label, as_text
from es_smoke.formats.columns import LABEL_NAMES, NOTE_NAMES, SPLIT_NAMES, Columns, ReadOptions, note_columns
from es_smoke.formats.cut_texts import CutTexts
from es_smoke.formats.file_reading import FileReading, OnError, OnNotice
from es_smoke.formats.opening import links_in
from es_smoke.formats.pieces import Batch
from es_smoke.formats.recognition import is_one_note, split_extension
from es_smoke.formats.sheet import unguarded
from es_smoke.formats.sources import Source, find_sources
from es_smoke.formats.split_notes import SplitNotes, is_split
from es_smoke.formats.text import read_small_file
from es_smoke.records import Label, Note

_NO_LABEL = "rows with no label"


class NoteWithCells(Note):
    """With the `extra` fields that its file has, as they were stored."""

    cells: dict[str, Any] = msgspec.field(default_factory=dict)


def read_notes(
    paths: Iterable[Path],
    options: ReadOptions,
    *,
    labelled: bool = False,
    extra: Mapping[str, str] | None = None,
    on_error: OnError | None = None,
    on_notice: OnNotice | None = None,
) -> Iterator[Note]:
    """Every note in these files and folders, each with an id. One that cannot be read goes to `on_error`, or raises.

    A missing path, or a named file that is broken as a whole, always raises. With `labelled`, each note has a label,
    and rows without one are passed over. `on_notice` is told what was passed over. `extra` gives the usual names
    of further fields of a labelled table; one that has any gives `NoteWithCells`.
    """
    paths = list(paths)
    columns = note_columns(options, labelled, extra)
    links, split_notes = links_in(find_sources(paths)), SplitNotes(labelled)
    plain = not labelled and options.format in (None, "text")
    for source in find_sources(paths):
        if plain and (note := _small_note(source, columns)):
            yield note
            continue
        reading, cut_texts = FileReading(source, options, on_error, links), CutTexts()
        yield from _notes(reading, columns, labelled, split_notes, cut_texts)
        if on_notice:
            reading.tell(on_notice)
            if warning := cut_texts.warning():
                on_notice(f"{source.path}: {warning}")
    yield from split_notes.joined()


def _small_note(source: Source, columns: Columns) -> Note | None:
    """A folder of a million notes cannot afford a file object and a batch for each. None leaves it to the full way."""
    if not source.in_folder or not source.name.endswith((".txt", ".TXT")) or source.error or source.opener:
        return None
    try:
        text = read_small_file(source.path)
        return Note(as_text(text), source.name[:-4]) if text is not None and is_one_note(text, columns) else None
    except (OSError, InputError):
        return None


def _notes(
    reading: FileReading, columns: Columns, labelled: bool, split_notes: SplitNotes, cut_texts: CutTexts
) -> Iterator[Note]:
    rows, any_text, split = 0, False, None
    for batch in reading.batches(columns):
        rows, any_text = rows + len(batch.rows), any_text or any(cell != "" for cell in batch.column("text"))
        split = is_split(batch) if split is None else split
        if split:
            split_notes.add(reading, batch)
            continue
        cut_texts.watch(batch.column("text"))
        if labelled:
            further = [field for field in batch.cells if field not in NOTE_NAMES | SPLIT_NAMES | LABEL_NAMES]
            build = partial(_labelled_note, reading, batch, further)
            yield from reading.each_row(batch, build, "label", *NOTE_NAMES, *further)
        else:
            yield from reading.each_row(batch, partial(_note, reading, batch), *NOTE_NAMES)
    if rows and reading.passed_over[_NO_LABEL] == rows:
        del reading.passed_over[_NO_LABEL]
        reading.report(reading.error(f"no note in it has a label. Give some one of {', '.join(Label)}."))
    elif rows > 1 and not any_text:
        raise reading.error("its text column is empty in every row. Export it again, or check --text-column.")


def _note(reading: FileReading, batch: Batch, row: int, text: Any, name: Any, patient: Any, date: Any) -> Note:
    note_id = as_id(name) or _place(reading.source, batch, row)
    return Note(as_text(text), note_id, as_id(patient), reading.date(date))


def _labelled_note(
    reading: FileReading, batch: Batch, further: list[str], row: int, label_cell: Any, *cells: Any
) -> Note | None:
    label = as_label(label_cell) if batch.unit else _folder_label(reading.source)
    if label is None:
        reading.passed_over[_NO_LABEL] += 1
        return None
    note = _note(reading, batch, row, *cells[:4])
    text = unguarded(note.text) if "predicted" in batch.cells else note.text  # a sheet that `review` wrote
    fields = text, note.id, note.patient_id, note.date, label
    return NoteWithCells(*fields, dict(zip(further, cells[4:], strict=True))) if further else Note(*fields)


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
