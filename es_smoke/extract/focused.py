"""The focused method: each smoking statement, as a few terms that say who smokes what, and when."""

import datetime

from es_smoke.extract import amounts, lexicon, segments
from es_smoke.extract.context import governing_context
from es_smoke.extract.cues import Cues, cues
from es_smoke.extract.lexicon import TAGS
from es_smoke.extract.reading import Reading, read
from es_smoke.extract.rules import GRAMMAR, follow_ons
from es_smoke.extract.statement import Statement

# Raise this when code in this package can give a sentence other terms. Every index is then rebuilt.
TERMS_REVISION = 1
DEFINITION = (TERMS_REVISION, lexicon.DEFINITION, GRAMMAR.patterns, GRAMMAR.findings, follow_ons.DEFINITION)

LONGEST_FOLLOW_ON = 120  # characters
MOST_CUES = 100  # a statement this long takes on no more

_BREAK = TAGS["BREAK"]
_answers = GRAMMAR.compile(follow_ons.ANSWERS).match
_follows = GRAMMAR.compile(f"{follow_ons.FIELDS} | {follow_ons.CARRIES_ON}").match


def statements(text: str, mentions: list[int], date: datetime.date | None) -> list[Statement]:
    text = segments.with_plain_line_breaks(text)
    found = []
    end = 0
    for at in mentions:
        if at < end:
            continue
        start, end = segments.start_of(text, at, end), segments.end_of(text, at)
        tags, words = cues(text[start:end])
        reading = read(tags)
        while len(tags) < MOST_CUES and (following := _follow_on(text, end, reading)):
            end, (more_tags, more_words) = following
            tags, words = tags + _BREAK + more_tags, [*words, ".", *more_words]
            reading = read(tags)
        if reading.may_be_governed and (context := governing_context(text, start, tags)):
            start, context_tags = context
            tags, words = context_tags + tags, [""] * len(context_tags) + words
            reading = read(tags)
        found.append(_describe(start, start + len(text[start:end].rstrip()), reading, words, date))
    return found


def _follow_on(text: str, end: int, reading: Reading) -> tuple[int, Cues] | None:
    """The end and cues of the next sentence or line, if it belongs to the statement that ends here."""
    awaits_answer = reading.awaits_answer and text[end - 1] != "."
    start = segments.skip_padding(text, end)
    if text.count("\n", end, start) > 1 and not awaits_answer:
        return None
    end = segments.end_of(text, start)
    if end - start > LONGEST_FOLLOW_ON:
        return None
    tags, _ = found = cues(text[start:end])
    return (end, found) if _follows(tags) or (awaits_answer and _answers(tags)) else None


def _describe(start: int, end: int, reading: Reading, words: list[str], date: datetime.date | None) -> Statement:
    statement = Statement(start, end, reading.terms, None, None, reading.detail, reading.authority, reading.loose_ends)
    if reading.quantities:
        statement.pack_years = amounts.pack_years(reading.quantities, words)
        if "quit" in reading.findings and (since := amounts.time_since_quitting(reading.quantities, words, date)):
            statement.terms = " ".join(sorted(reading.findings - {"quit"} | {_quit_term(since.years)}))
            if since.years < 0:
                statement.detail = None
            elif since.exact:
                statement.years_since_quit = round(since.years, 2)
    return statement


def _quit_term(years_since: float) -> str:
    if years_since < 0:
        return "yet_to_quit"
    return "quit:under_a_year" if round(years_since, 2) < 1 else "quit:a_year_or_more"
