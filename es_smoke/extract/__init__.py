"""Text → statements → terms. Nothing here picks a label."""

import datetime
import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from es_smoke.extract.calendar import Calendar
from es_smoke.extract.scan import Scanner
from es_smoke.extract.statement import Statement
from es_smoke.extract.terms import SiteWording
from es_smoke.records import DateOrder, MethodName

Mentioning = tuple[str, list[int], datetime.date | None]  # a note's text, the offsets of its mentions, and its date


class Method(NamedTuple):
    definition: object  # all that decides its terms
    scan_patterns: Sequence[str]
    statements: Callable[[str, list[int], Calendar], list[Statement]]
    document: Callable[[str], str] = str  # a statement's terms → the terms to index
    query: Callable[[str], str] = str  # those → the text of a match query


@cache
def method_named(name: MethodName) -> Method:
    # Imported here because compiling the focused rules takes time that other runs need not spend.
    if name == "paper":
        from es_smoke.extract import paper

        return Method(paper.DEFINITION, paper.SCAN_PATTERNS, paper.statements)
    from es_smoke.extract import focused, lexicon, terms

    return Method(focused.DEFINITION, lexicon.SCAN_PATTERNS, focused.statements, terms.document, terms.query)


@cache
def fingerprint(method: MethodName) -> str:
    """Identifies how this method makes terms: its words, its rules and its code's revision, but no comment."""
    return hashlib.sha256(repr(method_named(method).definition).encode()).hexdigest()[:12]


class Extractor:
    """A method, with the wording that a site has taught to one index."""

    def __init__(
        self, method: MethodName, vocabulary: frozenset[str] = frozenset(), date_order: DateOrder | None = None
    ) -> None:
        self._arguments = method, vocabulary, date_order
        self._date_order = date_order
        self._statements = method_named(method).statements
        self._wording = SiteWording(vocabulary) or None
        self.mentions = Scanner(method_named(method).scan_patterns).mentions

    def __reduce__(self) -> tuple[type["Extractor"], tuple[object, ...]]:
        return Extractor, self._arguments

    def statements(self, text: str, date: datetime.date | None) -> list[Statement]:
        mentions = self.mentions(text)
        return self.statements_at(text, mentions, date) if mentions else []

    def statements_in_each(self, notes: Iterable[Mentioning]) -> list[list[Statement]]:
        return [self.statements_at(*note) for note in notes]

    def statements_at(self, text: str, mentions: list[int], date: datetime.date | None) -> list[Statement]:
        found = self._statements(text, mentions, Calendar(date, self._date_order))
        if self._wording is not None:
            for statement in found:
                statement.terms = self._wording.add_to(statement.terms, text[statement.start : statement.end])
        return found
