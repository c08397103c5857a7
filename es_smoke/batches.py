"""Notes in batches, scanned for mentions."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from es_smoke.errors import InputError
from es_smoke.extract import Mentioning
from es_smoke.records import MAX_NOTE_CHARACTERS, Note

BATCH_NOTES = 1000
BATCH_CHARACTERS = 3_000_000


class Batch(NamedTuple):
    notes: list[Note]
    mentioning: dict[int, Mentioning]  # by place in `notes`


def scanned_batches(notes: Iterable[str | Note], mentions_in: Callable[[str], list[int]]) -> Iterator[Batch]:
    """A note without an id gets its place in the input, from 1."""
    batch: list[Note] = []
    mentioning: dict[int, Mentioning] = {}
    characters = 0
    for number, note in enumerate(notes, 1):
        if not isinstance(note, Note) or note.id is None:
            note = _with_id(note, number)
        text = note.text
        if type(text) is not str or len(text) > MAX_NOTE_CHARACTERS:
            _check(note)
        if mentions := mentions_in(text):
            mentioning[len(batch)] = text, mentions, note.date
        batch.append(note)
        characters += len(text)
        if characters >= BATCH_CHARACTERS or len(batch) == BATCH_NOTES:
            yield Batch(batch, mentioning)
            batch, mentioning, characters = [], {}, 0
    if batch:
        yield Batch(batch, mentioning)


def _with_id(note: str | Note, number: int) -> Note:
    return replace(note, id=str(number)) if isinstance(note, Note) else Note(note, str(number))


def _check(note: Note) -> None:
    if not isinstance(note.text, str):
        raise InputError(f"Note {note.id} is {type(note.text).__name__}, not text. Leave out notes that have no text.")
    if len(note.text) > MAX_NOTE_CHARACTERS:
        raise InputError(f"Note {note.id} is longer than the limit of {MAX_NOTE_CHARACTERS:,} characters.")
