import datetime
import json
import random
from pathlib import Path

import pytest

from es_smoke.errors import InputError
from es_smoke.jobs.patients import summarise
from es_smoke.records import Label, Result

KINDS = {
    "current": (Label.CURRENT_SMOKER, None),
    "just-quit": (Label.CURRENT_SMOKER, "quit"),
    "past": (Label.PAST_SMOKER, None),
    "smoker": (Label.SMOKER, None),
    "non": (Label.NON_SMOKER, None),
    "never": (Label.NON_SMOKER, "never"),
    "exposed": (Label.NON_SMOKER, "second-hand"),
    "silent": (Label.UNKNOWN, None),
}


def results(history):
    """For example, "2020 past packs=30 quit=2, - non" is note 1, of 1 January 2020, and an undated note 2."""
    for number, note in enumerate(history.split(", "), 1):
        when, kind, *rest = note.split()
        date = None if when == "-" else datetime.date.fromisoformat(f"{when}-01-01"[:10])
        figures = {name: float(value) for name, value in (figure.split("=") for figure in rest)}
        label, detail = KINDS[kind]
        yield Result(str(number), "p", date, label, [], {}, figures.get("packs"), figures.get("quit"), detail)


def patient(history, as_of=None):
    """The patient's row, which must be the same in any order and with results given twice."""
    notes, day = list(results(history)), as_of and datetime.date(as_of, 1, 1)
    (row,) = summarise(notes, day)
    for seed in range(20):
        assert list(summarise(random.Random(seed).sample(notes * 2, len(notes) * 2), day)) == [row]
    return row


@pytest.mark.parametrize(
    ("history", "label", "deciding", "review"),
    [
        ("2020 silent", "UNKNOWN", None, None),
        ("2020 current, 2024 silent", "CURRENT SMOKER", "1", None),
        ("2020 current, 2024 exposed", "CURRENT SMOKER", "1", None),
        ("2020 silent, 2024 exposed", "NON-SMOKER", "2", None),
        ("2018 current, 2022 past", "PAST SMOKER", "2", None),
        ("2016 current, 2018 past, 2022 current", "CURRENT SMOKER", "3", None),
        ("2018 never, 2022 current", "CURRENT SMOKER", "2", None),
        ("2018 non, 2022 never", "NON-SMOKER", "2", None),
        # A smoking history is not forgotten.
        ("2018 current, 2022 non", "PAST SMOKER", "2", None),
        ("2018 smoker, 2022 non", "PAST SMOKER", "2", None),
        ("2018 past, 2022 never", "PAST SMOKER", "2", "never smoked, after"),
        ("2022-01 current, 2022-06 non", "PAST SMOKER", "2", "less than a year"),
        ("2015 past packs=30, 2018 non, 2019 non, 2020 non", "PAST SMOKER", "4", None),
        ("2015 past, 2016 past, 2018 non, 2019 non, 2020 non", "PAST SMOKER", "5", None),
        ("2018 never, 2022 past", "PAST SMOKER", "2", "after a note of never"),
        # SMOKER says less than the others.
        ("2018 past, 2022 smoker", "PAST SMOKER", "1", None),
        ("2016 current, 2018 non, 2022 smoker", "PAST SMOKER", "2", None),
        ("2018 non, 2022 smoker", "SMOKER", "2", None),
        # One note against many.
        ("2018 non, 2019 current, 2020 non, 2021 non", "NON-SMOKER", "4", "against many"),
        ("2018 never, 2019 past packs=30, 2020 never, 2021 never", "NON-SMOKER", "4", "against many"),
        ("2018 never, 2019 never, 2020 never, 2021 current", "CURRENT SMOKER", "4", "long-standing"),
        ("2018 current, 2019 current, 2020 current, 2022 non", "PAST SMOKER", "4", "long-standing"),
        ("2017 past, 2018 past, 2019 past, 2020 current, 2021 current", "CURRENT SMOKER", "5", None),
        # Notes that time cannot order.
        ("2020 current, 2020 non", "CURRENT SMOKER", "1", "same day"),
        ("2020 current, 2020 past, 2020 past", "PAST SMOKER", "3", "same day"),
        ("2020 past, 2020 non", "PAST SMOKER", "1", None),
        ("2019 current, 2019 non, 2022 past", "PAST SMOKER", "3", None),
        ("- current", "CURRENT SMOKER", "1", None),
        ("- current, 2020 past", "PAST SMOKER", "2", "undated"),
        ("- current, - past", "CURRENT SMOKER", "1", "undated"),
    ],
)
def test_status(history, label, deciding, review):
    row = patient(history)
    assert (row.label, row.note_id) == (label, deciding)
    assert review in row.review if review else row.review is None


@pytest.mark.parametrize(
    ("history", "as_of", "label", "pack_years", "years_since_quit", "screening"),
    [
        ("2020 current packs=20", None, "CURRENT SMOKER", 20, None, "met"),
        ("2020 current packs=19", None, "CURRENT SMOKER", 19, None, "not met"),
        ("2020 current", None, "CURRENT SMOKER", None, None, "cannot tell"),
        ("2015 current packs=18, 2020 current", None, "CURRENT SMOKER", 18, None, "cannot tell"),
        ("2020 past packs=30 quit=15", None, "PAST SMOKER", 30, 15, "met"),
        ("2020 past packs=30 quit=15, 2024 silent", None, "PAST SMOKER", 30, 15, "met"),
        ("2020 past quit=16", None, "PAST SMOKER", None, 16, "not met"),
        ("2020 past packs=30", None, "PAST SMOKER", 30, None, "cannot tell"),
        ("2020 smoker packs=30", None, "SMOKER", 30, None, "cannot tell"),
        ("2016 current packs=30, 2020 past", None, "PAST SMOKER", 30, None, "met"),
        ("2016 past packs=30 quit=12, 2020 non", None, "PAST SMOKER", 30, 16, "not met"),
        ("2016 past packs=30 quit=20, 2020 current", None, "CURRENT SMOKER", 30, None, "met"),
        ("2012 past packs=30 quit=20, 2016 current, 2020 past", None, "PAST SMOKER", 30, None, "met"),
        ("2020 never", None, "NON-SMOKER", None, None, "not met"),
        ("2020 silent", None, "UNKNOWN", None, None, "cannot tell"),
        ("2016 current, 2020 past packs=30", 2016, "CURRENT SMOKER", None, None, "cannot tell"),
        ("2020 current", 2019, "UNKNOWN", None, None, "cannot tell"),
        ("2020 past packs=30 quit=12", 2024, "PAST SMOKER", 30, 16, "not met"),
        ("2020 just-quit packs=30 quit=0.5", 2020, "CURRENT SMOKER", 30, 0.5, "met"),
        ("2020 just-quit packs=30 quit=0.5", 2024, "PAST SMOKER", 30, 4.5, "met"),
        ("2020 just-quit", 2024, "PAST SMOKER", None, None, "cannot tell"),
    ],
)
def test_figures(history, as_of, label, pack_years, years_since_quit, screening):
    row = patient(history, as_of)
    assert (row.label, row.pack_years, row.years_since_quit) == (label, pack_years, years_since_quit)
    assert row.lung_screening == screening


def test_pack_years_never_go_down_but_the_disagreement_is_told():
    row = patient("2016 current packs=40, 2020 current packs=10")
    assert (row.pack_years, "under 20" in row.review) == (40, True)


def test_as_of_cannot_place_an_undated_note():
    row = patient("- current, 2020 non", 2024)
    assert (row.label, row.review) == ("NON-SMOKER", "undated notes were left out")


def test_as_of_with_no_dates_at_all_is_an_error():
    with pytest.raises(InputError, match="--date-column"):
        patient("- current, - past", 2024)


def test_results_without_a_patient_are_an_error():
    with pytest.raises(InputError, match="no patient id: 1"):
        list(summarise([Result("1", None, None, Label.SMOKER)]))


def test_the_command(cli):
    Path("results.csv").write_text(
        "id,patient_id,date,label,pack_years\n"
        "a,07,2018-05-01,CURRENT SMOKER,30\nb,07,2022-05-01,NON-SMOKER,\nc,03,2022-05-01,UNKNOWN,\n"
    )
    rows = [json.loads(line) for line in cli("patients", "results.csv").stdout.splitlines()]
    assert [(row["patient_id"], row["label"], row["lung_screening"]) for row in rows] == [
        ("03", "UNKNOWN", "cannot tell"),
        ("07", "PAST SMOKER", "met"),
    ]
    cli("patients", "-", "--as-of", "1 Jan 2020", "-o", "out.csv", stdin=Path("results.csv").read_text())
    assert '"07","CURRENT SMOKER","2018-05-01","a"' in Path("out.csv").read_text()
    assert "--date-order" in cli("patients", "results.csv", "--as-of", "01/02/2020", status=2).stderr
