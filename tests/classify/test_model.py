"""`model` changes when answers can, and only then."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

import es_smoke
from es_smoke import Classifier, Note
from es_smoke.training import starter

# Add a line for each new model. Never change a line: if its answers have changed, raise a revision instead.
ANSWERS = json.loads(Path(__file__).with_name("answers.json").read_text())
CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl"))


@pytest.mark.parametrize("method", ["classifier", "paper_classifier"])
def test_answers_change_only_with_the_model(method, request):
    classifier = request.getfixturevalue(method)
    cases = [json.loads(line) for path in CASES for line in path.read_bytes().splitlines()]
    notes = [Note(case["text"], patient_id="p", date=case.get("date")) for case in cases]
    notes += [Note(text, date="2024-05-06") for _, text in starter.rows()] if method == "classifier" else []
    # Shares are left out, since their last digit may differ between processors.
    answers = msgspec.json.encode([replace(result, model="", votes={}) for result in classifier.classify(notes)])
    digest = hashlib.sha256(answers).hexdigest()[:16]
    assert classifier.model in ANSWERS, f'Add "{classifier.model}": "{digest}" to answers.json.'
    assert ANSWERS[classifier.model] == digest, "Answers have changed. Raise ANSWERS_REVISION or TERMS_REVISION."


def test_k_is_part_of_the_model(classifier):
    assert Classifier(engine=classifier.engine, k=3).model != classifier.model


def test_a_comment_changes_no_fingerprint_and_a_word_does(tmp_path):
    def fingerprint():
        program = "from es_smoke.extract import fingerprint; print(fingerprint('focused'))"
        return subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, check=True).stdout

    extract = shutil.copytree(Path(es_smoke.__file__).parent, tmp_path / "es_smoke") / "extract"
    before = fingerprint()
    for path in (extract / "lexicon.toml", *extract.rglob("*.py")):
        path.write_text(path.read_text("utf-8") + "\n# A comment\n", "utf-8")
    assert fingerprint() == before
    lexicon = extract / "lexicon.toml"
    lexicon.write_text(lexicon.read_text("utf-8").replace("stogie,", "stogie, stogy,"), "utf-8")
    assert fingerprint() != before
