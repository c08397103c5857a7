"""On a drive that gives every file the inode 0, as some do on Windows."""

import os
from pathlib import Path

import pytest

from es_smoke.errors import UsageError
from es_smoke.formats.writing.output import refuse_overwrite


@pytest.fixture(autouse=True)
def no_inodes(monkeypatch, save):
    save("notes/a.txt", "Smokes.")
    save("old.csv", "")
    stat = Path.stat

    def without_inode(path, **options):
        mode, _, *rest = stat(path, **options)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(Path, "stat", without_inode)


@pytest.mark.parametrize(
    ("output", "source"), [("notes/a.txt", "notes/../notes/a.txt"), ("notes/new.csv", "notes"), ("new.csv", ".")]
)
def test_only_an_output_on_an_input_is_refused(output, source):
    for elsewhere in ("new.csv", "old.csv"):
        refuse_overwrite(Path(elsewhere), [Path("notes"), Path("notes/a.txt")])
    with pytest.raises(UsageError, match="is inside"):
        refuse_overwrite(Path(output), [Path(source)])
