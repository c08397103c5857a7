"""Labelled notes → an index version."""

import csv
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from es_smoke.errors import InputError
from es_smoke.extract import Extractor, fingerprint
from es_smoke.extract.statement import Statement
from es_smoke.records import Label, MethodName, Note
from es_smoke.search.version import FORMAT, Example, Manifest, Version
from es_smoke.search.vote import Vote, Voter
from es_smoke.training import teaching
from es_smoke.training.sentences import identity, standing_alone

STARTER_SET = Path(__file__).parent / "starter.csv"


class Training(Struct):
    """A new version, and what its trainer should hear about. Notes are given by id."""

    version: Version
    without_statement: list[str]
    untaught: list[str]  # no one statement could be told to carry the note's label
    contradictions: list[list[str]]  # notes that say the same, and are labelled differently
    conventions: dict[str, Label]  # findings whose label the site has changed for every statement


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
        site += (Example(_stored_text(note, s, method), note.label, s.terms, "site", note.date) for s in statements)
        taught_by += [str(note.id)] * len(statements)
    if not site and (without_statement or untaught or not starter):
        raise InputError("No usable training sentence was found. Give labelled notes that mention smoking.")
    version, conventions = _version(site, method, starter)
    return Training(version, without_statement, untaught, _contradictions(site, taught_by), conventions)


@cache
def starter_version() -> Version:
    return _version([], "focused", starter=True)[0]


def rebuild(version: Version) -> Version:
    """The same site sentences, with this release's terms and starter set. None is lost, even if it has no terms now."""
    method = version.manifest.method
    site = []
    for example in version.examples:
        if example.source == "site":
            found = _extractor(method).statements(example.text, example.date)
            site.append(msgspec.structs.replace(example, terms=found[-1].terms if found else "unrecognised"))
    return _version(site, method, version.manifest.starter)[0]


def _stored_text(note: Note, statement: Statement, method: MethodName) -> str:
    """Whether a line is wrapped depends on the text around it, which a rebuild will not have."""
    text = note.text[statement.start : statement.end]
    if len(text.splitlines()) == 1:
        return text
    alone = standing_alone(text, [note.date], identity(statement.terms, text), _extractor(method))
    return alone[0] if alone else text


def _version(site: list[Example], method: MethodName, starter: bool) -> tuple[Version, dict[str, Label]]:
    built_in = _starter_examples(method) if starter else []
    examples, conventions = [*site, *built_in], {}
    if method == "focused":
        votes = _StarterVotes()
        conventions = teaching.conventions(built_in, site, votes)
        examples = teaching.combine(built_in, site, votes, conventions)
    manifest = Manifest(
        format=FORMAT,
        model=hashlib.sha256(msgspec.json.encode([fingerprint(method), examples])).hexdigest()[:8],
        method=method,
        fingerprint=fingerprint(method),
        starter=starter,
        counts=dict(Counter(example.label for example in examples)),
        vocabulary=frozenset(term for example in examples for term in example.terms.split()),
    )
    return Version(manifest, examples), conventions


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
    from es_smoke.search.builtin import BuiltinEngine  # here, so that a run on a cluster never loads numpy

    return Voter(BuiltinEngine(starter_version()))


def _contradictions(site: Sequence[Example], ids: Sequence[str]) -> list[list[str]]:
    """For each sentence with more than one label, the first note that gave it each."""
    labelled: defaultdict[str, dict[Label, str]] = defaultdict(dict)
    for example, note_id in zip(site, ids, strict=True):
        labelled[identity(example.terms, example.text)].setdefault(example.label, note_id)
    return [list(notes.values()) for notes in labelled.values() if len(notes) > 1]
