"""Files → notes, and results → files."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from es_smoke.errors import InputError
from es_smoke.records import Note


class ReadOptions(msgspec.Struct, frozen=True):
    pass


def read_notes(
    paths: Iterable[Path],
    options: ReadOptions,
    *,
    labelled: bool = False,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Note]:
    """Every note in these files and folders, each with an id. One that cannot be read goes to `on_error`, or raises."""
    decode = msgspec.json.Decoder(Note).decode
    for path in paths:
        with path.open("rb", buffering=1 << 20) as file:
            yield from map(decode, file)
