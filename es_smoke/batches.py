"""Notes in batches, scanned for mentions."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from types import NoneType
from typing import Any, NamedTuple

from es_smoke.errors import InputError
from es_smoke.extract import Mentioning
from es_smoke.records import MAX_NOTE_CHARACTERS, Note

BATCH_NOTES = 1000
BATCH_CHARACTERS = 3_000_000

_PLAIN_TYPES = set(product([str], [str], [str, NoneType], [datetime.date, NoneType]))


class Batch(NamedTuple):
    notes: list[Note]
    mentioning: dict[int, Mentioning]  # by place in `notes`


def scanned_batches(notes: Iterable[str | Note], mentions_in: Callable[[str], list[int]]) -> Iterator[Batch]:
    """A note without an id gets its place in the input, from 1."""
    batch: list[Note] = []
    mentioning: dict[int, Mentioning] = {}
    characters = 0
    for number, note in enumerate(notes, 1):
        if not isinstance(note, Note):
            note = Note(note, str(number))
        if (type(note.text), type(note.id), type(note.patient_id), type(note.date)) not in _PLAIN_TYPES:
            note = _tidied(note, number)
        text = note.text
        if len(text) > MAX_NOTE_CHARACTERS:
            raise InputError(f"Note {note.id} is longer than the limit of {MAX_NOTE_CHARACTERS:,} characters.")
        if mentions := mentions_in(text):
            mentioning[len(batch)] = text, mentions, note.date
        batch.append(note)
        characters += len(text)
        if characters >= BATCH_CHARACTERS or len(batch) == BATCH_NOTES:
            yield Batch(batch, mentioning)
            batch, mentioning, characters = [], {}, 0
    if batch:
        yield Batch(batch, mentioning)


def _tidied(note: Note, number: int) -> Note:
    """Programs pass on what their tables hold: numbers for ids, timestamps for dates, and NaN or NaT for gaps."""
    name, date = _as_id(note.id) or str(number), _present(note.date)
    if not isinstance(note.text, str):
        raise InputError(f"Note {name} is {type(note.text).__name__}, not text. Leave out notes that have no text.")
    if date is not None and not isinstance(date, datetime.date):
        raise InputError(f"Note {name} has a date that is {type(date).__name__}. Give a datetime.date.")
    return Note(note.text, name, _as_id(note.patient_id), date and datetime.date(date.year, date.month, date.day))


def _as_id(value: object) -> str | None:
    if (value := _present(value)) is None:
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _present(value: object) -> Any:
    return None if not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>") else value
