"""The focused method: each smoking statement, as a few terms that say who smokes what, and when."""

import datetime
import re
from functools import lru_cache

from es_smoke.extract import amounts, segments
from es_smoke.extract.lexicon import TAGS, cues
from es_smoke.extract.reading import DENIAL, Reading, read
from es_smoke.extract.rules import GRAMMAR, follow_ons
from es_smoke.extract.statement import Statement

MOST_FOLLOW_ONS = 10

_ANSWERS = GRAMMAR.compile(follow_ons.ANSWERS).match
_FOLLOWS = GRAMMAR.compile(f"{follow_ons.FIELDS} | {follow_ons.CARRIES_ON}").match
_GOVERNS = GRAMMAR.compile(follow_ons.GOVERNS).match
_HEADING = re.compile(r"[^\n:.]{2,50}(?=:|\r?\n)")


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
        if reading.findings.isdisjoint(DENIAL) and (heading := _governing_heading(text, start)):
            start, heading_tags = heading
            tags, words = heading_tags + tags, [""] * len(heading_tags) + words
            reading = read(tags)
        found.append(_describe(start, start + len(text[start:end].rstrip()), reading, words, date))
    return found


def _governing_heading(text: str, start: int) -> tuple[int, str] | None:
    """The start and tags of a heading such as "Family history", on this line or the one before."""
    floor = max(start - segments.REACH, 0)
    for _ in range(2):
        line = text.rfind("\n", floor, start) + 1 or floor
        if heading := _HEADING.match(text, line, start + 1):
            tags = _heading_tags(heading[0])
            return (line, tags) if tags else None
        start = max(line - 1, 0)
    return None


@lru_cache(maxsize=4096)
def _heading_tags(heading: str) -> str:
    tags, _ = cues(heading)
    return tags + TAGS["COLON"] if _GOVERNS(tags) else ""


def _describe(start: int, end: int, reading: Reading, words: list[str], date: datetime.date | None) -> Statement:
    statement = Statement(start, end, reading.terms, None, None, reading.detail, reading.corrects, reading.loose_ends)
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
