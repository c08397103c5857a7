"""The focused method: each smoking statement, as a few terms that say who smokes what, and when."""

import datetime

from es_smoke.extract import amounts, segments
from es_smoke.extract.context import governing_context
from es_smoke.extract.lexicon import TAGS, cues
from es_smoke.extract.reading import Reading, read
from es_smoke.extract.rules import GRAMMAR, follow_ons
from es_smoke.extract.statement import Statement

MOST_FOLLOW_ONS = 10

_ANSWERS = GRAMMAR.compile(follow_ons.ANSWERS).match
_FOLLOWS = GRAMMAR.compile(f"{follow_ons.FIELDS} | {follow_ons.CARRIES_ON}").match


def statements(text: str, mentions: list[int], date: datetime.date | None) -> list[Statement]:
    found = []
    end = 0
    for at in mentions:
        if at < end:
            continue
        start, end = segments.start_of(text, at, end), segments.end_of(text, at)
        tags, words = cues(text[start:end])
        reading = read(tags)
        for _ in range(MOST_FOLLOW_ONS):
            next_start = segments.skip_padding(text, end)
            next_end = segments.end_of(text, next_start)
            next_tags, next_words = cues(text[next_start:next_end])
            if not (_FOLLOWS(next_tags) or (reading.awaits_answer and text[end - 1] != "." and _ANSWERS(next_tags))):
                break
            tags, words, end = tags + TAGS["BREAK"] + next_tags, [*words, ".", *next_words], next_end
            reading = read(tags)
        if reading.may_be_governed and (context := governing_context(text, start, tags)):
            start, context_tags = context
            tags, words = context_tags + tags, [""] * len(context_tags) + words
            reading = read(tags)
        found.append(_describe(start, start + len(text[start:end].rstrip()), reading, words, date))
    return found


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
