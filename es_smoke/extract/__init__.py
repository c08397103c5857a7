"""Text → statements → terms. Nothing here picks a label."""

import datetime
import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from es_smoke.extract import escapes
from es_smoke.extract.calendar import Calendar
from es_smoke.extract.scan import ALARM, Scanner
from es_smoke.extract.statement import NO_PHRASING, Statement
from es_smoke.extract.wording import Wording
from es_smoke.records import DateOrder, MethodName

Mentioning = tuple[str, list[int], datetime.date | None]  # a note's text, the offsets of its mentions, and its date


class Method(NamedTuple):
    definition: object  # all that decides its terms
    scanner: Scanner
    statements: Callable[[str, list[int], Calendar], list[Statement]]


@cache
def method_named(name: MethodName) -> Method:
    # Imported here because compiling the focused rules takes time that other runs need not spend.
    if name == "paper":
        from es_smoke.extract import paper

        return Method(paper.DEFINITION, Scanner(paper.SCAN_PATTERNS, escapes.SIGNS), paper.statements)
    from es_smoke.extract import focused, lexicon

    return Method(focused.DEFINITION, Scanner(lexicon.SCAN_PATTERNS, escapes.SIGNS), focused.statements)


@cache
def fingerprint(method: MethodName) -> str:
    """Identifies how this method makes terms: its words, its rules and its code's revision, but no comment."""
    return hashlib.sha256(repr(method_named(method).definition).encode()).hexdigest()[:12]


class Extractor:
    """A method, with one index version's wording. Without that, statements keep their phrasing for training."""

    def __init__(
        self,
        method: MethodName,
        wording: Wording | None = None,
        vocabulary: frozenset[str] = frozenset(),
        date_order: DateOrder | None = None,
    ) -> None:
        self._date_order = date_order
        _, scanner, self._statements = method_named(method)
        self._scan = scanner.mentions
        self._terms = None
        if wording and method == "focused":
            from es_smoke.extract.terms import TermMaker

            self._terms = TermMaker(wording, vocabulary)

    def mentions(self, text: str) -> list[int]:
        """Empty if the text can have no statement."""
        return [ALARM] if not text.isascii() and escapes.has_odd_characters(text) else self._scan(text)

    def statements(self, text: str, date: datetime.date | None) -> list[Statement]:
        mentions = self.mentions(text)
        return self.statements_at(text, mentions, date) if mentions else []

    def statements_in_each(self, notes: Iterable[Mentioning]) -> list[list[Statement]]:
        return [self.statements_at(*note) for note in notes]

    def statements_at(self, text: str, mentions: list[int], date: datetime.date | None) -> list[Statement]:
        calendar = Calendar(date, self._date_order)
        found = self._unescaped(text, calendar) if ALARM in mentions else self._statements(text, mentions, calendar)
        if self._terms:
            for statement in found:
                self._terms.fill_in(statement, text[statement.start : statement.end])
                statement.phrasing = NO_PHRASING
        return found

    def _unescaped(self, text: str, calendar: Calendar) -> list[Statement]:
        plain = escapes.Unescaped(text)
        mentions = [at for at in self._scan(plain.text) if at != ALARM]
        found = self._statements(plain.text, mentions, calendar) if mentions else []
        for statement in found:
            statement.start, statement.end = map(plain.offset_in_original, (statement.start, statement.end))
        return found
