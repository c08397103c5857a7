import msgspec

from es_smoke.extract import Extractor
from es_smoke.extract.terms import SAME_WORDING
from es_smoke.training import starter

ROWS = list(starter.rows())


def test_what_was_learnt_is_up_to_date():
    stored = msgspec.json.decode(starter.LEARNT.read_bytes(), type=starter.Learnt)
    assert stored.source == starter.source(), "Run: python -m es_smoke.training.starter"


def test_it_has_many_distinct_rows_of_one_statement_each():
    statements = Extractor("focused").statements
    assert len({text for _, text in ROWS}) == len(ROWS) >= 12_000
    assert [text for _, text in ROWS if len(statements(text, None)) != 1] == []


def test_it_gets_nearly_all_of_its_own_labels(classifier):
    results = classifier.classify(text for _, text in ROWS)
    assert sum(result.label is label for result, (label, _) in zip(results, ROWS, strict=True)) > 0.95 * len(ROWS)


def test_wording_tells_apart_examples_with_the_same_findings(classifier):
    texts = "No smoking, no alcohol.", "Oxygen precautions: no smoking near the tank."
    statements = [classifier.explain(text).statements[0] for text in texts]
    assert [(s.terms[0], s.evidence.label) for s in statements] == [("denied", "NON-SMOKER"), ("denied", "UNKNOWN")]


def test_wording_reaches_a_query_only_as_hashes(classifier):
    (statement,) = classifier.explain("Allergies: latex, dust, nicotine patch").statements
    assert "[topic:allergy]" in statement.terms
    assert SAME_WORDING in statement.query
    assert "allerg" not in statement.query


def test_queries_recur(classifier):
    queries = {terms for batch in classifier.voted(text for _, text in ROWS) for terms in batch.votes}
    assert len(queries) < len(ROWS) / 8
