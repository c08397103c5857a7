"""Model-written, model-labelled notes. `also` is a second defensible label. The rules were tuned on most of them."""

import datetime
import json
from pathlib import Path

import pytest

from es_smoke import Note


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.jsonl")), ids=lambda path: path.stem)
def test_each_case_is_right_unless_it_is_marked(classifier, path):
    cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    notes = [Note(c["text"], date=datetime.date.fromisoformat(c["date"]) if "date" in c else None) for c in cases]
    broken, mended = [], []
    for case, result in zip(cases, classifier.classify(notes), strict=True):
        is_right = result.label in (case["label"], case.get("also"))
        if is_right == case.get("known_wrong", False):
            (mended if is_right else broken).append(f"{result.label.value}: {case['text']}")
    assert broken == []
    assert mended == [], "These are right now. Take their known_wrong marks off."
