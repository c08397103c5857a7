"""Labelled notes → an index version."""

import csv
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from es_smoke import teaching
from es_smoke.errors import InputError
from es_smoke.extract import Extractor, fingerprint, terms
from es_smoke.records import Label, Note
from es_smoke.version import FORMAT, Example, Manifest, MethodName, Version
from es_smoke.vote import Vote, Voter

STARTER_SET = Path(__file__).parent / "data" / "starter.csv"


class Training(Struct):
    """A new version, and the ids of the notes that its trainer should hear about."""

    version: Version
    without_statement: list[str]
    untaught: list[str]  # no one statement could be told to carry the note's label
    contradictions: list[list[str]]  # notes that say the same, and are labelled differently


def train(notes: Iterable[Note], method: MethodName = "focused", *, starter: bool = True) -> Training:
    """Every note must have a label."""
    site: list[Example] = []
    taught_by: list[str] = []
    without_statement, untaught = [], []
    votes = _StarterVotes()
    for note in notes:
        if note.label is None:
            raise InputError(f"Note {note.id} has no label.")
        statements = _extractor(method).statements(note.text, note.date)
        if not statements:
            without_statement.append(str(note.id))
        elif method == "focused" and not (
            statements := teaching.statements_behind(note.label, note.text, statements, votes)
        ):
            untaught.append(str(note.id))
        site += (Example(note.text[s.start : s.end], note.label, s.terms, "site", note.date) for s in statements)
        taught_by += [str(note.id)] * len(statements)
    if not site and (without_statement or untaught or not starter):
        raise InputError("No usable training sentence was found. Give labelled notes that mention smoking.")
    return Training(_version(site, method, starter), without_statement, untaught, _contradictions(site, taught_by))


@cache
def starter_version() -> Version:
    return _version([], "focused", starter=True)


def rebuild(version: Version) -> Version:
    """The same site sentences, with this release's terms and starter set. None is lost, even if it has no terms now."""
    method = version.manifest.method
    site = []
    for example in version.examples:
        if example.source == "site":
            found = _extractor(method).statements(example.text, example.date)
            site.append(msgspec.structs.replace(example, terms=found[-1].terms if found else "unrecognised"))
    return _version(site, method, version.manifest.starter)


def _version(site: list[Example], method: MethodName, starter: bool) -> Version:
    built_in = _starter_examples(method) if starter else []
    examples = teaching.combine(built_in, site, _StarterVotes()) if method == "focused" else [*site, *built_in]
    manifest = Manifest(
        format=FORMAT,
        model=hashlib.sha256(msgspec.json.encode([fingerprint(method), examples])).hexdigest()[:8],
        method=method,
        fingerprint=fingerprint(method),
        starter=starter,
        counts=dict(Counter(example.label for example in examples)),
        vocabulary=frozenset(term for example in examples for term in example.terms.split()),
    )
    return Version(manifest, examples)


@cache
def _extractor(method: MethodName) -> Extractor:
    return Extractor(method)


@cache
def _starter_examples(method: MethodName) -> list[Example]:
    with STARTER_SET.open(encoding="utf-8-sig", newline="") as file:
        return [
            Example(row["text"], Label(row["label"]), statement.terms, "starter")
            for row in csv.DictReader(file)
            for statement in _extractor(method).statements(row["text"], None)[-1:]
        ]


class _StarterVotes(dict[str, Vote]):
    """The starter set's vote on any terms."""

    def __missing__(self, findings: str) -> Vote:
        self.update(_starter_voter().votes([findings]))
        return self[findings]


@cache
def _starter_voter() -> Voter:
    from es_smoke.engines.builtin import BuiltinEngine  # here, so that a run on a cluster never loads numpy

    return Voter(BuiltinEngine(starter_version()))


def _contradictions(site: Sequence[Example], ids: Sequence[str]) -> list[list[str]]:
    """For each sentence with more than one label, the first note that gave it each."""
    labelled: defaultdict[tuple[str, str], dict[Label, str]] = defaultdict(dict)
    for example, note_id in zip(site, ids, strict=True):
        labelled[example.terms, " ".join(terms.words_of(example.text))].setdefault(example.label, note_id)
    return [list(notes.values()) for notes in labelled.values() if len(notes) > 1]
