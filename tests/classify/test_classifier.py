import datetime
import multiprocessing
import os
import signal
from collections import Counter
from itertools import count, islice

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from es_smoke import Classifier, EsSmokeError, Label, Note, training
from es_smoke.classify import batches
from es_smoke.extract import lexicon
from es_smoke.extract.rules import GRAMMAR
from es_smoke.records import MAX_NOTE_CHARACTERS
from es_smoke.search import vote
from es_smoke.search.builtin import BuiltinEngine
from es_smoke.search.interface import Hit

SENTENCES = [rule.example for rule in GRAMMAR.rules] + ["Sprained ankle."] * 50
PIECES = [phrase for phrases in lexicon.PHRASES.values() for phrase in phrases[:3]]
PIECES += [
    "smoke",
    "quit smoking",
    "\n",
    "\r\n",
    "   ",
    "İ",
    "\ud83d",
    "😀",
    "•",
    "[x]",
    "1/0",
    "0",
    "99/99/9999",
    "'02",
]


@hypothesis_settings(max_examples=500)
@given(
    st.lists(
        st.sampled_from(PIECES) | st.sampled_from(SENTENCES) | st.text(max_size=8) | st.integers(0, 3000).map(str)
    ),
    st.sampled_from([" ", "", ". "]),
    st.none() | st.dates(),
)
def test_evidence_is_the_notes_own_text(classifier, paper_classifier, pieces, separator, date):
    text = separator.join(pieces)
    for method in (classifier, paper_classifier):
        result = method.classify_one(Note(text, date=date))
        assert all(e.text == text[e.start : e.end] != "" for e in result.evidence)
        assert result.evidence or result.label is Label.UNKNOWN


@pytest.mark.parametrize(("workers", "batch", "cached"), [(1, 7, 0), (2, 13, 50_000), (3, 1, 3)])
def test_results_do_not_depend_on_workers_batches_or_the_cache(classifier, monkeypatch, workers, batch, cached):
    expected = [classifier.classify_one(Note(text, str(n))) for n, text in enumerate(SENTENCES, 1)]
    monkeypatch.setattr(batches, "BATCH_NOTES", batch)
    monkeypatch.setattr(vote, "CACHED_VOTES", cached)
    assert list(Classifier(workers=workers).classify(iter(SENTENCES))) == expected


def test_it_streams(classifier):
    endless = (f"Smokes {n} a day." for n in count())
    assert [result.id for result in islice(classifier.classify(endless), 2)] == ["1", "2"]


def test_a_dead_worker_fails_the_run(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_NOTES", 5)
    results = Classifier(workers=2).classify(["Smoker."] * 50_000)
    next(results)
    os.kill(multiprocessing.active_children()[0].pid, signal.SIGKILL)
    with pytest.raises(EsSmokeError, match="worker process died"):
        list(results)


def test_closing_ends_an_unfinished_runs_workers(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_NOTES", 5)
    with Classifier(workers=2) as classifier:
        results = classifier.classify(["Smoker."] * 500)
        next(results)
        assert multiprocessing.active_children()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", "\v", "\u2028"])
def test_any_line_break_ends_a_line(classifier, line_break):
    result = classifier.classify_one(f"Sister has eczema{line_break}Smokes 2 ppd{line_break}No fever")
    assert (result.label, result.evidence[0].text) == ("CURRENT SMOKER", "Smokes 2 ppd")


@pytest.mark.parametrize("apostrophe", ["'", "’", "‘", "`", "´", "â€™"])
def test_any_apostrophe_will_do(classifier, apostrophe):
    assert classifier.classify_one(f"Doesn{apostrophe}t smoke.").label == "NON-SMOKER"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failed_search_is_an_error_and_not_unknown(monkeypatch, workers):
    monkeypatch.setattr(batches, "BATCH_NOTES", 1)

    class Down(BuiltinEngine):
        def search(self, queries, k):
            raise EsSmokeError("down")

    with pytest.raises(EsSmokeError, match="down"):
        list(Classifier(engine=Down(training.starter_version()), workers=workers).classify(["Smoker."] * 20))


def test_workers_leave_searching_to_the_parent_which_asks_each_query_once(monkeypatch):
    asked = []

    class Watched(BuiltinEngine):
        def search(self, queries, k):
            asked.extend(queries)
            return super().search(queries, k)

    monkeypatch.setattr(batches, "BATCH_NOTES", 1)
    classifier = Classifier(engine=Watched(training.starter_version()), workers=2)
    for _ in range(2):
        votes = [list(batch.votes.values()) for batch in classifier.voted(["Never smoked."] * 20)]
    assert [vote.label for (vote,) in votes] == ["NON-SMOKER"] * 20
    assert 1 <= len(asked) <= 2  # the two workers may ask at the same moment


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ("Smoker.", "classify_one"),
        (pd.DataFrame({"text": ["Smoker."]}), "column of text"),
        (["Smoker.", float("nan")], "Note 2 is float, not text"),
        ([Note(None, "n7")], "Note n7 is NoneType"),
        ([Note("Smoker.", "n8", date="March")], "Note n8: the date is not"),
        ([" " * (MAX_NOTE_CHARACTERS + 1)], "longer than the limit"),
    ],
)
def test_what_is_not_a_note_is_refused(classifier, notes, message):
    with pytest.raises(EsSmokeError, match=message):
        list(classifier.classify(notes))


def test_a_data_frame(classifier):
    table = pd.DataFrame({"id": [0, 7], "patient": [41, None], "text": ["Quit smoking in May 2024."] * 2})
    table["date"] = pd.to_datetime(["2024-08-01", None])
    results = list(classifier.classify(Note(row.text, row.id, row.patient, row.date) for row in table.itertuples()))
    assert [(r.id, r.patient_id, r.date, r.label) for r in results] == [
        ("0", "41", datetime.date(2024, 8, 1), "CURRENT SMOKER"),
        ("7", None, None, "PAST SMOKER"),
    ]


@pytest.mark.parametrize("patient", [41, 41.0, "41.0", " 41 "])
def test_an_id_and_a_date_are_tidied_as_in_a_file(classifier, patient):
    result = classifier.classify_one(Note("Smoker.", "7.0", patient, "2024-03-31T10:15:00Z"))
    assert (result.id, result.patient_id, result.date) == ("7", "41", datetime.date(2024, 3, 31))


@pytest.mark.parametrize("gap", [None, float("nan"), pd.NA, pd.NaT, "", "NULL"])
def test_a_gap_is_no_patient_and_no_date(classifier, gap):
    result = classifier.classify_one(Note("Smoker.", gap, gap, gap))
    assert (result.id, result.patient_id, result.date) == ("1", None, None)


def test_no_repr_shows_a_notes_text(classifier):
    note = Note("Smokes zebrawood daily.")
    assert "zebrawood" not in repr([note, classifier.explain(note)])


def test_scores_are_summed_by_label_and_ties_follow_the_order_of_labels():
    assert vote.tally([Hit(3, 0, Label.SMOKER), Hit(2, 1, Label.UNKNOWN), Hit(2, 2, Label.UNKNOWN)]).shares == {
        Label.UNKNOWN: 0.5714,
        Label.SMOKER: 0.4286,
    }
    assert vote.tally([Hit(1.0000001, 0, Label.NON_SMOKER), Hit(1, 1, Label.PAST_SMOKER)]).label is Label.PAST_SMOKER
    assert vote.tally([]).label is Label.UNKNOWN


def test_words_that_no_example_has_are_never_sent(paper_classifier):
    voter = vote.Voter(paper_classifier.engine)
    assert Counter(voter.query("zebrawood smokes smokes").split()) == {"smokes": 2}
