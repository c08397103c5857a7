"""The same notes, however they are saved."""

import base64
import csv
import datetime
import gzip
import io
import json
from xml.sax.saxutils import escape

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from es_smoke.records import Note

NOTES = [
    Note("Café owner; smokes ½ a pack a day.", "001", "0041", datetime.date(2024, 3, 5)),
    Note('Says "never again".\nQuit smoking 12 years ago, with help.', "002", "0041", datetime.date(2024, 3, 31)),
    Note("Doesn’t smoke. <Well> & fit.", "003", "0057", datetime.date(2023, 12, 1)),
]
HEADER = ["note_id", "person_id", "note_date", "note_text"]
ROWS = [[note.id, note.patient_id, note.date, note.text] for note in NOTES]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def lines(records=RECORDS):
    return "".join(json.dumps(record, default=str, ensure_ascii=False) + "\n" for record in records)


def dated(spelling):
    return table([HEADER, *([i, p, day.strftime(spelling), text] for i, p, day, text in ROWS)])


def workbook(rows=(HEADER, *ROWS), cover=False, numeric_ids=False):
    book = openpyxl.Workbook()
    if cover:
        book.active.append(["Notes"])
        book.active.append(["Made for the lung study."])
    sheet = book.create_sheet() if cover else book.active
    for row in rows:
        sheet.append(row)
    for (cell,) in sheet["A2:A4"] if numeric_ids else ():
        cell.value, cell.number_format = int(cell.value), "000"
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet(records=RECORDS):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), file := io.BytesIO())
    return file.getvalue()


def documents(charset="utf-8"):
    return [
        {
            "resourceType": "DocumentReference",
            "id": note.id,
            "subject": {"reference": f"Patient/{note.patient_id}"},
            "date": "2025-01-01T00:00:00Z",
            "context": {"period": {"start": f"{note.date}T23:30:00-05:00"}},
            "content": [{"attachment": {"contentType": f"text/plain; charset={charset}", "data": data}}],
        }
        for note in NOTES
        for data in [base64.b64encode(note.text.encode(charset)).decode()]
    ]


def xml(encoding="UTF-8"):
    records = "".join(
        f'<RECORD ID="{n.id}" PATIENT_ID="{n.patient_id}" DATE="{n.date}"><TEXT>{escape(n.text)}</TEXT></RECORD>\n'
        for n in NOTES
    )
    return f'<?xml version="1.0" encoding="{encoding}"?>\n<ROOT>\n{records}</ROOT>'.encode(encoding)


EVENING = datetime.time(23, 30, tzinfo=datetime.timezone(datetime.timedelta(hours=-5)))
FORMATS = {
    "a.jsonl": lines(),
    "a.csv": table(),
    "a.tsv": table(delimiter="\t"),
    "a.xlsx": workbook(),
    "a.parquet": parquet(),
    "a.ndjson": lines(documents()),
    "a.xml": xml(),
}
VARIANTS = {
    "array.json": json.dumps(RECORDS, default=str, indent=2),
    "keys.jsonl": lines([{key.upper(): value for key, value in RECORDS[0].items()}, *RECORDS[1:]]),
    "blank-lines.jsonl": "\n" + lines().replace("\n", "\r\n \r\n"),
    "nan.jsonl": lines([record | {"score": float("nan"), "label": 7} for record in RECORDS]),
    "utf-16.jsonl": lines().encode("utf-16"),
    "windows.jsonl": lines().encode("cp1252"),
    "bom.CSV": table().encode("utf-8-sig"),
    "windows.csv": table(lineterminator="\r\n").encode("cp1252"),
    "unicode-text.txt": table(delimiter="\t").encode("utf-16"),
    "big-endian.csv": f"\ufeff{table()}".encode("utf-16-be"),
    "semicolons.csv": "sep=;\n" + table(delimiter=";"),
    "pipes.dat": table(delimiter="|"),
    "title.csv": table([["Notes"], ["Report", "lung study"], [], HEADER, ["---"] * 4, *ROWS, [""] * 4, []]),
    "words.csv": table([[" Note ID", "MRN ", "Date of Service", "Report Text"], *ROWS]),
    "joined.csv": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "spaces.csv": table([HEADER, *([f" {i} ", f"{p}\xa0", f" {day}", text] for i, p, day, text in ROWS)]),
    "spaces-by-quotes.csv": table(quoting=csv.QUOTE_ALL).replace('","', '" , "').replace('"\n', '"  \n'),
    "trailing-separator.csv": table([HEADER, *([*row, ""] for row in ROWS)]),
    "day-first.csv": dated("%d/%m/%Y"),
    "month-first.csv": dated("%m/%d/%y %H:%M"),
    "month-name.csv": dated("%d-%b-%Y"),
    "title.xlsx": workbook([["Notes"], [], HEADER, ROWS[0], [], *ROWS[1:]], cover=True),
    "numbers.xlsx": workbook(numeric_ids=True),
    "times.parquet": parquet([r | {"note_date": datetime.datetime.combine(r["note_date"], EVENING)} for r in RECORDS]),
    "windows.ndjson": lines(documents("windows-1252")),
    "bundle.json": json.dumps({"resourceType": "Bundle", "entry": [{"resource": each} for each in documents()]}),
    "windows.xml": xml("windows-1252"),
    "utf-16.xml": xml("UTF-16"),
}


@pytest.mark.parametrize("name", FORMATS | VARIANTS)
def test_same_notes(read, name):
    reading = read(name, (FORMATS | VARIANTS)[name])
    assert (reading.notes, reading.errors) == (NOTES, [])


@pytest.mark.parametrize("name", FORMATS)
def test_same_notes_gzipped_and_with_no_extension(read, save, name):
    content = save(name, FORMATS[name]).read_bytes()
    assert read(f"{name}.gz", gzip.compress(content)).notes == NOTES
    assert read("export", content).notes == NOTES


def test_every_format_gives_the_same_results(trained, save):
    piped = trained("classify", "-", stdin=FORMATS["a.csv"]).stdout
    assert len(piped.splitlines()) == len(NOTES)
    assert trained("classify", *(save(*file) for file in FORMATS.items())).stdout == piped * len(FORMATS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "½ ppd", "Doesn’t smoke.\r\n37°C"])
def test_short_text_files_keep_their_own_characters(read, save, text, encoding):
    assert read("notes/a.txt", text.encode(encoding)).texts == read("notes").texts == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_large_file_whose_first_accent_comes_late(read, name, encoding):
    plain = [[f"{n:05}", "7", None, f'Line {n}, "quoted".\n' * 60] for n in range(3000)]
    rows = plain + ROWS
    content = table([HEADER, *rows]) if name == "a.csv" else lines(dict(zip(HEADER, r, strict=True)) for r in rows)
    reading = read(name, content.encode(encoding))
    assert reading.notes == [Note(text, name, patient, day) for name, patient, day, text in rows]


def test_options_name_other_columns(read):
    content = table([["Ref", "Who", "Seen on", "Letter", "text"], *([*row, "decoy"] for row in ROWS)])
    options = {"id_column": "ref", "patient_column": "WHO", "date_column": "seen_on", "text_column": "Letter"}
    assert read("a.csv", content, **options).notes == NOTES


def test_ids_as_programs_write_them(read):
    notes = read("a.csv", "id,patient_id,text\n7.0,NULL,a\n,41.0,b\n").notes
    assert [(note.id, note.patient_id) for note in notes] == [("7", None), ("a.csv:3", "41")]


def test_folders_are_read_in_order_without_clutter(read, save):
    for name in ("b.txt", "a/2.TXT", "a/1", ".DS_Store", "a/Thumbs.db", "~$b.txt", ".git/config"):
        save(f"notes/{name}", "No complaints.")
    reading = read("notes")
    assert (reading.ids, reading.errors) == (["a/1", "a/2", "b"], [])


def test_a_note_with_a_table_in_it_is_one_note(read):
    text = "Former smoker.\nDate\tNote\n2024-03-05\tWound is dry.\n"
    assert read("a.txt", text).texts == [text]


def test_html_is_read_as_a_browser_shows_it(read):
    html = "<style>p{}</style><p>Never\n<b>smo</b>ked&nbsp;it<br>Well</p><table><tr><td>Alcohol<td>no</table><!-- x -->"
    assert read("a.html", html).texts == ["Never smoked it\nWell\nAlcohol\tno"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text('a é,"\r\n', max_size=12), min_size=20, max_size=40).filter(any), st.integers(9, 80))
def test_csv_is_the_same_wherever_its_blocks_end(read, monkeypatch, texts, block_bytes):
    monkeypatch.setattr("es_smoke.formats.decoding.BLOCK_BYTES", block_bytes)
    reading = read("a.csv", table([["id", "text"], *enumerate(texts)], lineterminator="\r\n"))
    assert (reading.texts, reading.errors) == (texts, [])
