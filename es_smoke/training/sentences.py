"""When two statements count as the same sentence, so that labelling one decides the other."""

import datetime
from collections.abc import Container, Iterable
from itertools import product

from es_smoke.extract import Extractor, terms
from es_smoke.search.interface import Engine

_FETCHED_AT_ONCE = 1000


def identity(statement_terms: str, text: str) -> str:
    return terms.same_sentence(" ".join(terms.findings_in(statement_terms)), terms.words_of(text))


def site_sentences(engine: Engine) -> Container[str]:
    """The identities of the sentences that the site has labelled."""
    if engine.manifest.method == "focused":
        return engine.manifest.vocabulary  # it indexes them as terms
    ordinals = range(sum(engine.manifest.counts.values()))
    return {
        identity(example.terms, example.text)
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
        if any(identity(s.terms, wording[s.start : s.end]) == wanted for s in extractor.statements(wording, date)):
            return wording, date
    return None
