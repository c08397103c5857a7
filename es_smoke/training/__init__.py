"""Labelled notes → an index version."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from es_smoke.errors import InputError
from es_smoke.extract import Extractor
from es_smoke.extract.statement import Statement
from es_smoke.extract.wording import Wording
from es_smoke.formats.markup import readable
from es_smoke.records import DateOrder, Label, MethodName, Note
from es_smoke.search.version import Example, Version, version_of
from es_smoke.training import teaching
from es_smoke.training.sentences import Sentence, identity, read_again, standing_alone
from es_smoke.training.starter import paper_examples
from es_smoke.training.starter import version as starter_version

__all__ = ["Training", "rebuild", "sentences_lost", "starter_version", "train"]


class Training(Struct):
    """A new version, and what its trainer should hear about. Notes are given by id."""

    version: Version
    without_statement: list[str]
    untaught: list[str]  # no one statement could be told to carry the note's label
    contradictions: list[list[str]]  # notes that say the same, and are labelled differently
    relabelled: list[teaching.Relabelled]


def train(
    notes: Iterable[Note],
    method: MethodName = "focused",
    *,
    starter: bool = True,
    on_top_of: Version | None = None,
    date_order: DateOrder | None = None,
) -> Training:
    """Every note must have a label. `on_top_of` keeps a version's site sentences, but for those labelled anew."""
    extractor = Extractor(method, date_order=date_order)
    site: list[Sentence] = []
    taught_by: list[str] = []
    without_statement, untaught = [], []
    for note in notes:
        if note.label is None:
            raise InputError(f"Note {note.id} has no label.")
        text = readable(note.text)
        statements = extractor.statements(text, note.date)
        if not statements:
            without_statement.append(str(note.id))
        elif method == "focused" and not (statements := teaching.statements_behind(note.label, text, statements)):
            untaught.append(str(note.id))
        for statement in statements:
            stored = _stored_text(replace(note, text=text), statement, extractor)
            site.append(Sentence(Example(stored, note.label, "", "site", note.date, date_order), statement))
            taught_by.append(str(note.id))
    if not site and (without_statement or untaught or not (starter or on_top_of)):
        raise InputError("No usable training sentence was found. Give labelled notes that mention smoking.")
    labelled_anew = {sentence.identity for sentence in site}
    kept = [s for s in _site_sentences(on_top_of, method) if s.identity not in labelled_anew] if on_top_of else []
    version, relabelled = _version([*site, *kept], method, starter)
    return Training(version, without_statement, untaught, _contradictions(site, taught_by), relabelled)


def rebuild(version: Version) -> Version:
    """The same site sentences, with this release's terms and starter set."""
    method = version.manifest.method
    return _version(_site_sentences(version, method), method, version.manifest.starter)[0]


def sentences_lost(before: Version, after: Version) -> int:
    """How many of one version's site sentences the other lacks, with any label."""
    kept = {example.text for example in after.examples if example.source == "site"}
    if all(example.text in kept for example in before.examples if example.source == "site"):
        return 0
    had, has = ({s.identity for s in _site_sentences(each, after.manifest.method)} for each in (before, after))
    return len(had - has)


def _site_sentences(version: Version, method: MethodName) -> list[Sentence]:
    return [read_again(example, method) for example in version.examples if example.source == "site"]


def _stored_text(note: Note, statement: Statement, extractor: Extractor) -> str:
    """Whether a line is wrapped depends on the text around it, which a rebuild will not have."""
    text = note.text[statement.start : statement.end]
    if len(text.splitlines()) == 1:
        return text
    alone = standing_alone(text, [note.date], identity(statement, note.text), extractor)
    return alone[0] if alone else text


def _version(site: list[Sentence], method: MethodName, starter: bool) -> tuple[Version, list[teaching.Relabelled]]:
    if method == "paper":
        examples = [replace(example, terms=statement.terms) for example, statement in site]
        return version_of(examples + (paper_examples() if starter else []), method, Wording(), starter=starter), []
    if not starter:
        return teaching.alone(site), []
    return teaching.on_the_starter_set(site) if site else (starter_version(), [])


def _contradictions(site: Sequence[Sentence], ids: Sequence[str]) -> list[list[str]]:
    """For each sentence with more than one label, the first note that gave it each."""
    labelled: defaultdict[str, dict[Label, str]] = defaultdict(dict)
    for sentence, note_id in zip(site, ids, strict=True):
        labelled[sentence.identity].setdefault(sentence.example.label, note_id)
    return [list(notes.values()) for notes in labelled.values() if len(notes) > 1]
