"""Labelled notes → an index version."""

import hashlib
from collections import Counter
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from es_smoke.errors import InputError
from es_smoke.extract import fingerprint, paper
from es_smoke.extract.scan import Scanner
from es_smoke.records import Note
from es_smoke.version import FORMAT, Example, Manifest, MethodName, Version


class Training(Struct):
    """A new version, and what its trainer should be told."""

    version: Version
    without_statement: list[str] = []  # ids of notes with no smoking statement
    contradictions: list[list[str]] = []  # ids of notes that say the same and are labelled differently


def train(notes: Iterable[Note], method: MethodName = "focused", *, starter: bool = True) -> Training:
    scanner = Scanner(paper.KEYWORDS)
    examples = []
    for note in notes:
        if note.label and (mentions := scanner.mentions(note.text)):
            (found,) = paper.statements(note.text, mentions, note.date)
            examples.append(Example(note.text[found.start : found.end], note.label, found.terms, "site", note.date))
    if not examples:
        raise InputError("No usable training sentence was found.")
    model = hashlib.sha256(msgspec.json.encode(examples)).hexdigest()[:8]
    vocabulary = frozenset(term for example in examples for term in example.terms.split())
    counts = dict(Counter(example.label for example in examples))
    return Training(
        Version(Manifest(FORMAT, model, method, fingerprint(method), starter, counts, vocabulary), examples)
    )


def starter_version() -> Version:
    return train([]).version


def rebuild(version: Version) -> Version:
    """The same site sentences, with this release's terms and starter set."""
    notes = [Note(e.text, date=e.date, label=e.label) for e in version.examples if e.source == "site"]
    return train(notes, version.manifest.method, starter=version.manifest.starter).version
