import datetime
import io
import json
from pathlib import Path

from es_smoke.cli import table
from es_smoke.formats.output import Rows
from es_smoke.records import Evidence, Label, Result

SMOKES = "Current smoker, about 15 cigarettes daily."


def test_text_and_a_piped_note(trained):
    for done in (trained("classify", "--text", SMOKES), trained("classify", stdin=SMOKES)):
        assert json.loads(done.stdout)["label"] == "CURRENT SMOKER"


def test_a_broken_row_gives_status_1_and_the_other_results(trained, save):
    notes = save("a.jsonl", f'{{"text": "{SMOKES}"}}\n{{"text": "zebrafinch\n{{"text": "Well."}}\n')
    done = trained("classify", notes, "-o", "out.jsonl", status=1)
    assert "a.jsonl, line 2" in done.stderr
    assert "zebrafinch" not in done.stderr
    ids = [json.loads(line)["id"] for line in Path("out.jsonl").read_text().splitlines()]
    assert ids == ["a.jsonl:1", "a.jsonl:3"]


def test_bad_input_leaves_the_earlier_output(trained, save):
    output = save("out.csv", "earlier")
    broken = save("a.xml", "<ROOT><RECORD><TEXT>Well.</TEXT></RECORD>")
    for given, message in [("missing", "no such file"), (broken, "broken at line 1"), ("-", "No notes")]:
        assert message in trained("classify", given, "-o", output, status=1).stderr
    assert output.read_text() == "earlier"


def test_wrong_usage_gives_status_2(cli, save):
    notes = save("a.csv", "text\nWell.\n")
    assert "somewhere else" in cli("classify", notes, "-o", notes, status=2).stderr
    assert "--format" in cli("classify", notes, "-o", "out.doc", status=2).stderr
    assert "not both" in cli("classify", notes, "--text", "Well.", status=2).stderr


def test_an_observation_needs_a_patient_and_a_date(trained):
    done = trained("classify", "--text", SMOKES, "--format", "fhir", status=1)
    assert (done.stdout, "patient id and date" in done.stderr) == ("", True)


def test_the_table_shows_filled_columns_and_no_control_characters():
    evidence = [Evidence("Smokes\n\x1b[2Jdaily", 0, 16, Label.SMOKER)]
    batches = [[Result("n1", None, datetime.date(2024, 3, 5), Label.SMOKER, evidence, pack_years=30.0)]]
    table.write(file := io.BytesIO(), Rows(Result, batches, 1))
    assert file.getvalue().decode().splitlines() == [
        "id  date        label   pack_years  evidence",
        "n1  2024-03-05  SMOKER  30          Smokes \ufffd[2Jdaily",
    ]
