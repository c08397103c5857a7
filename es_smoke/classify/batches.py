"""Notes in batches, scanned for mentions."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from es_smoke.errors import InputError
from es_smoke.extract import Mentioning
from es_smoke.formats.cells import as_id
from es_smoke.formats.dates import parse_date
from es_smoke.formats.markup import readable
from es_smoke.records import MAX_NOTE_CHARACTERS, Note

BATCH_NOTES = 1000
BATCH_CHARACTERS = 3_000_000


class Scanned(NamedTuple):
    notes: list[Note]
    mentioning: dict[int, Mentioning]  # by place in `notes`


def scanned_batches(notes: Iterable[str | Note], mentions_in: Callable[[str], list[int]]) -> Iterator[Scanned]:
    """A note without an id gets its place in the input, from 1."""
    batch: list[Note] = []
    mentioning: dict[int, Mentioning] = {}
    characters = 0
    for number, note in enumerate(notes, 1):
        if not isinstance(note, Note):
            note = Note(note, str(number))
        note = _tidied(note, number)
        text = note.text
        if mentions := mentions_in(text):
            mentioning[len(batch)] = text, mentions, note.date
        batch.append(note)
        characters += len(text)
        if characters >= BATCH_CHARACTERS or len(batch) == BATCH_NOTES:
            yield Scanned(batch, mentioning)
            batch, mentioning, characters = [], {}, 0
    if batch:
        yield Scanned(batch, mentioning)


def _tidied(note: Note, number: int) -> Note:
    """Programs pass on what their tables hold: numbers for ids, timestamps for dates, and NaN or NaT for gaps."""
    name = str(number)
    try:
        name = as_id(note.id) or name
        patient, date = as_id(note.patient_id), parse_date(note.date)
    except InputError as error:
        raise InputError(f"Note {name}: {error}") from None
    if not isinstance(note.text, str):
        raise InputError(f"Note {name} is {type(note.text).__name__}, not text. Leave out notes that have no text.")
    if len(note.text) > MAX_NOTE_CHARACTERS:
        raise InputError(f"Note {name} is longer than the limit of {MAX_NOTE_CHARACTERS:,} characters.")
    try:
        return Note(readable(note.text), name, patient, date, note.label)
    except InputError as error:
        raise InputError(f"Note {name}: {error}") from None
