"""Labelled sentences, and when two statements count as the same one."""

import datetime
from collections.abc import Container, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from es_smoke.extract import Extractor
from es_smoke.extract.statement import Statement
from es_smoke.extract.terms import TermMaker, sentence_term
from es_smoke.extract.wording import Wording
from es_smoke.records import MethodName
from es_smoke.search.interface import Engine
from es_smoke.search.version import Example

_FETCHED_AT_ONCE = 1000


class Sentence(NamedTuple):
    """An example that has been read, but may not have its terms yet."""

    example: Example
    statement: Statement

    @property
    def identity(self) -> str:
        return sentence_term(self.statement.findings, self.example.text)


def identity(statement: Statement, note_text: str) -> str:
    return sentence_term(statement.findings, note_text[statement.start : statement.end])


def read_again(example: Example, method: MethodName = "focused") -> Sentence:
    """No example is lost, even if this release finds no statement in it."""
    found = Extractor(method, date_order=example.date_order).statements(example.text, example.date)
    return Sentence(example, found[-1] if found else Statement(0, 0, "unrecognised", "unrecognised"))


def with_learnt_terms(sentences: Sequence[Sentence]) -> tuple[Wording, list[Example]]:
    """Learns which wording is telling from these sentences alone."""
    from es_smoke.training import weights  # here, so that a run on a cluster never loads numpy

    wording = weights.learn([s.statement for s in sentences], [s.example.label for s in sentences])
    terms_of = TermMaker(wording).example_terms
    return wording, [
        replace(example, terms=terms_of(statement, is_usual=example.label is wording.usual[statement.findings]))
        for example, statement in sentences
    ]


def site_sentences(engine: Engine) -> Container[str]:
    """The identities of the sentences that the site has labelled."""
    if engine.manifest.method == "focused":
        return engine.manifest.vocabulary  # it indexes them as terms
    ordinals = range(sum(engine.manifest.counts.values()))
    return {
        sentence_term(example.terms, example.text)
        for first in ordinals[::_FETCHED_AT_ONCE]
        for example in engine.examples(ordinals[first : first + _FETCHED_AT_ONCE])
        if example.source == "site"
    }


def standing_alone(
    text: str, dates: Iterable[datetime.date | None], wanted: str, extractor: Extractor
) -> tuple[str, datetime.date | None] | None:
    """The plainest wording, and the first date, with which a statement keeps its identity outside its note."""
    on_one_line = " ".join(line.strip() for line in text.splitlines())
    for date, wording in product(dates, (on_one_line, text, " ".join(text.split()))):
        if any(identity(statement, wording) == wanted for statement in extractor.statements(wording, date)):
            return wording, date
    return None
