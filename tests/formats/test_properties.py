"""What holds for every format."""

import datetime
import os
import random
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from es_smoke.errors import InputError
from es_smoke.records import Note
from tests.formats.exports import FORMATS, ONE_NOTE

FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 30))
WORDS = ["Never", "smoked.", "café", "doesn’t", '"quit"', "a,b", "x|y", "<20", "R&D", "w\\o", "{1}", "2^3~4", "½"]
line = st.lists(st.sampled_from(WORDS), min_size=2, max_size=5).map(" ".join)
text = st.lists(line, min_size=1, max_size=3).map("\n".join)
days = st.dates(datetime.date(1990, 1, 1), datetime.date(2026, 1, 1))
some_notes = st.lists(st.tuples(text, days), min_size=2, max_size=4).map(
    lambda drawn: [Note(words, f"0{n}", f"00{n // 2}", day) for n, (words, day) in enumerate(drawn)]
)
quick = settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
NOTES = [
    Note(f"Seen in clinic.\nZebrafinch smokes {n} a day.", f"0{n}", "007", datetime.date(2024, 3, 5)) for n in range(3)
]


@pytest.mark.parametrize("name", FORMATS)
@quick
@given(notes=some_notes)
def test_every_format_gives_the_same_notes(read, name, notes):
    notes[0].text += "\n" + "The longest line of all. " * 3 + "End."  # so that rows are seen to be lines, not cuts
    reading = read(name, FORMATS[name](notes))
    assert (reading.notes, reading.errors) == (notes, [])


@pytest.mark.parametrize("name", ONE_NOTE)
@quick
@given(words=text)
def test_every_kind_of_document_gives_the_same_text(read, name, words):
    assert read(name, ONE_NOTE[name](words)).texts == [words]


@pytest.mark.parametrize("name", [name for name in FORMATS if not name.endswith((".xlsx", ".parquet", ".zip"))])
@quick
@given(notes=some_notes, data=st.data())
def test_damage_to_one_note_changes_no_other(read, name, notes, data):
    """A note's bytes become a stray byte or, where a line is a record, a piece of the format's own syntax."""
    notes[0].text += "\n" + "The longest line of all. " * 3 + "End."
    at = data.draw(st.integers(0, len(notes) - 1))
    is_one_document = name in ("search.json", "i2b2.xml")
    damage = data.draw(
        st.sampled_from([b"\xb0", b"\xe2\x80", *([] if is_one_document else [b'"', b"\\", b"\0", b"|"])])
    )
    marked = [replace(note, text="@@@@@@@@@") if number == at else note for number, note in enumerate(notes)]
    content = FORMATS[name](marked)
    assert b"@@@" in content or b"QEBA" in content  # as base64 spells it
    reading = read(name, content.replace(b"@@@", b"a b" + damage, 1).replace(b"QEBA", b"QE" + damage, 1))
    assert [note for note in reading.notes if note.id != notes[at].id] == notes[:at] + notes[at + 1 :]


def fuzzed(content, rng):
    data = bytearray(content.encode() if isinstance(content, str) else content)
    for _ in range(rng.randint(1, 4)):
        at, source = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        patch = rng.choice([b"", rng.randbytes(rng.randint(1, 3)), data[source : source + rng.randint(1, 30)]])
        data[at : at + rng.choice([0, 1, len(patch), 20])] = patch
    return bytes(data)


@pytest.mark.parametrize("name", FORMATS | ONE_NOTE)
def test_any_bytes_give_notes_or_an_error_that_quotes_none(read, caplog, name):
    content, rng = FORMATS[name](NOTES) if name in FORMATS else ONE_NOTE[name](NOTES[0].text), random.Random(name)
    for _ in range(FUZZ_ROUNDS):
        try:
            errors = read(name, fuzzed(content, rng)).errors
        except InputError as error:
            errors = [str(error)]
        assert "Zebrafinch" not in "".join(errors) + caplog.text


def test_no_reader_loads_its_library_at_start_up():
    code = "import sys, es_smoke.cli.commands.classify; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lxml", "hl7", "docx", "pypdfium2", "striprtf", "pyarrow", "openpyxl", "defusedxml"} & {*loaded}
