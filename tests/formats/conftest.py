from pathlib import Path

import pytest

from es_smoke.formats import ReadOptions, read_notes


class Reading:
    def __init__(self, paths, labelled, options):
        errors, self.notices = [], []
        self.notes = list(
            read_notes(
                paths, ReadOptions(**options), labelled=labelled, on_error=errors.append, on_notice=self.notices.append
            )
        )
        self.errors = [str(error) for error in errors]
        self.ids = [note.id for note in self.notes]
        self.texts = [note.text for note in self.notes]


@pytest.fixture
def read(save):
    """Reads a file, after saving the content if there is any."""

    def read(name, content=None, *, labelled=False, **options):
        return Reading([Path(name) if content is None else save(name, content)], labelled, options)

    return read
