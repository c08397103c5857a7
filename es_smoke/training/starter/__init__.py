"""The starter set: labelled statements in CSV files by style, and `learnt.json`, which training made of them.

After a change to a file, a word or a rule, `python -m es_smoke.training.starter` learns it again. Until then every run
does so for itself, which takes seconds.
"""

import csv
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from es_smoke.extract import Extractor, fingerprint
from es_smoke.extract.terms import TermMaker, words_of
from es_smoke.extract.wording import Wording
from es_smoke.records import Label
from es_smoke.search.version import Example, Version, version_of
from es_smoke.training.sentences import read_again, with_learnt_terms

FOLDER = Path(__file__).parent
FILES = sorted(FOLDER.glob("*.csv"), key=lambda path: (path.stem != "core", path.stem))  # earlier examples win ties
LEARNT = FOLDER / "learnt.json"

_LABELS = {label.value: label for label in Label}


class Learnt(Struct):
    source: str  # identifies the files, and how terms are made
    wording: Wording
    readings: list[tuple[str, str]]  # each distinct kind and terms
    rows: list[int]  # for each row of the files, its place in `readings`


def rows(files: Iterable[Path] = FILES) -> Iterable[tuple[Label, str]]:
    for path in files:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from [(_LABELS[label], text) for label, text in list(csv.reader(file))[1:]]


@cache
def version() -> Version:
    known = learnt()
    terms = [terms for _, terms in known.readings]
    examples = [
        Example(text, label, terms[at], "starter") for (label, text), at in zip(rows(), known.rows, strict=True)
    ]
    return version_of(examples, "focused", known.wording, starter=True)


@cache
def words() -> frozenset[str]:
    return frozenset(words_of(" ".join(example.text for example in version().examples)))


def of_kinds(kinds: set[str]) -> list[Example]:
    known = learnt()
    return [
        example for example, at in zip(version().examples, known.rows, strict=True) if known.readings[at][0] in kinds
    ]


@cache
def paper_examples() -> list[Example]:
    """The paper method searches on every word, which is slow on the whole set. It has the first file alone."""
    statements = Extractor("paper").statements
    return [Example(text, label, s.terms, "starter") for label, text in rows(FILES[:1]) for s in statements(text, None)]


@cache
def learnt() -> Learnt:
    stored = msgspec.json.decode(LEARNT.read_bytes(), type=Learnt)
    return stored if stored.source == source() else learn()


def learn() -> Learnt:
    sentences = [read_again(Example(text, label, "", "starter")) for label, text in rows()]
    wording, examples = with_learnt_terms(sentences)
    kind = TermMaker(wording).kind
    places: dict[tuple[str, str], int] = {}
    at = [
        places.setdefault((kind(s.statement), e.terms), len(places)) for s, e in zip(sentences, examples, strict=True)
    ]
    return Learnt(source(), wording, list(places), at)


def source() -> str:
    digest = hashlib.sha256(fingerprint("focused").encode())
    for path in FILES:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
