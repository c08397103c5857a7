"""Where sentences, lines and form fields begin and end. Only the text near a mention is ever looked at."""

import re

from es_smoke.extract.lexicon import ABBREVIATIONS
from es_smoke.extract.wrapping import is_wrapped

REACH = 400  # characters either side of a mention; bounds the work on text with no punctuation

_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in ABBREVIATIONS)
_BREAK = rf"""
    [.!\n•·▪ ] (?:                                 # one set first, so that the engine skips ahead quickly
        (?<=[\n•·▪])                               # a line break or a bullet
      | (?<=[^:\s][ ]) [ ]{{2,}} (?![ _\[(☐☒☑○●])  # the gap where a form was flattened, unless a check box follows
      | (?<=[.!]) (?<!\.\.)                        # a full stop, before a space or the start of a sentence
        (?= ["')]?[\s<] | ,[A-Z\d] | (?<=[a-z]{{3}}.)[A-Z][a-z] | \Z ) (?i:{_NOT_ABBREVIATED})
    )
"""
_next_break = re.compile(_BREAK, re.VERBOSE).search
_last_break = re.compile(rf"(?s:.*)({_BREAK})", re.VERBOSE).match
_padding = re.compile(r"[\s•·▪>,\"']*(?:[-*] )?").match
_OTHER_LINE_BREAK = re.compile("\r(?!\n)|[\v\f\x85\u2028\u2029]")


def with_plain_line_breaks(text: str) -> str:
    """HL7 ends lines with a carriage return alone, and Word with a vertical tab. Offsets stay the same."""
    if "\r" in text or "\v" in text or "\f" in text or "\x85" in text or "\u2028" in text or "\u2029" in text:
        return _OTHER_LINE_BREAK.sub("\n", text)
    return text


def start_of(text: str, at: int, floor: int = 0) -> int:
    """Where the segment that holds `at` begins, but no earlier than `floor`."""
    floor = max(floor, at - REACH)
    while found := _last_break(text, floor, at):
        at = found.start(1)
        if text[at] != "\n" or not is_wrapped(text, at):
            return skip_padding(text, found.end())
    return skip_padding(text, floor)


def end_of(text: str, at: int) -> int:
    """Where the segment that holds `at` ends, with its full stop."""
    ceiling = at + REACH
    while found := _next_break(text, at, ceiling):
        at = found.start()
        mark = text[at]
        if mark in ".!":
            return at + 1
        if mark != "\n" or not is_wrapped(text, at):
            return at
        at += 1
    return min(ceiling, len(text))


def skip_padding(text: str, at: int) -> int:
    return _padding(text, at).end()  # type: ignore[union-attr]  # it matches anywhere
