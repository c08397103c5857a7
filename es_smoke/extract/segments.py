"""Where sentences, lines and form fields begin and end. Only the text near a mention is ever looked at."""

import re

from es_smoke.extract.lexicon import ABBREVIATIONS, NUMBERS, UNFINISHED

REACH = 400  # characters either side of a mention; bounds the work on text with no punctuation

_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in ABBREVIATIONS)
# A full stop, a line break, a bullet, or the wide gap left where a form was flattened into one line.
_BREAK = rf"[.!\n•·▪ ](?:(?<=[.!])(?<!\.\.)(?=[\"')]?[\s<]|,[A-Z\d]|(?<=[a-z]{{3}}.)[A-Z][a-z]|\Z)(?i:{_NOT_ABBREVIATED})|(?<=[\n•·▪])|(?<=[^:\s] )  +(?![ \[(☐☒☑○●]))"
_NEXT_BREAK = re.compile(_BREAK)
_LAST_BREAK = re.compile(rf"(?s:.*)({_BREAK})")
_PADDING = re.compile(r"[\s•·▪>,\"']*(?:[-*] )?")
_LINE_START = re.compile(r"[ >]*(?![^\n:.]{0,30}:\s|\d+[.)] )([\w(])(\w?)")
_ENDS_IN_STOP = re.compile(r"[^\n:]{1,80}[a-z]\.(?:\s+[A-Z]|\s*\Z)").match
_FULL_LINE = 45


def start_of(text: str, at: int, floor: int) -> int:
    """Where the segment that holds `at` begins, but no earlier than `floor`."""
    floor = max(floor, at - REACH)
    while found := _LAST_BREAK.match(text, floor, at):
        if found[1] != "\n" or not _is_wrapped(text, found.start(1)):
            return skip_padding(text, found.end())
        at = found.start(1)
    return skip_padding(text, floor)


def end_of(text: str, at: int) -> int:
    """Where the segment that holds `at` ends, with its full stop."""
    ceiling = min(at + REACH, len(text))
    for found in _NEXT_BREAK.finditer(text, at, ceiling):
        mark = found[0]
        if mark in ".!":
            return found.end()
        if mark != "\n" or not _is_wrapped(text, found.start()):
            return found.start()
    return ceiling


def skip_padding(text: str, at: int) -> int:
    return _PADDING.match(text, at).end()  # type: ignore[union-attr]  # it matches anywhere


def _is_wrapped(text: str, newline: int) -> bool:
    """Whether this line break falls within a sentence."""
    after = _LINE_START.match(text, newline + 1)
    if not after:
        return False
    line = text[text.rfind("\n", max(newline - 200, 0), newline) + 1 or max(newline - 200, 0) : newline].rstrip()
    if not line or not (line[-1].isalnum() or line[-1] in ",-") or "\t" in line:
        return False
    last_word = line.rpartition(" ")[2]
    if line[-1] in ",-" or (
        last_word.lower() in UNFINISHED
        and last_word != "A"
        and ":" not in line[-8:]
        and (last_word.islower() or line.isupper())
    ):
        return True
    if after[1].islower() and (
        line.isalpha()
        or _ENDS_IN_STOP(text, newline + 1)
        or last_word in NUMBERS
        or (not line.islower() and ":" not in line[-20:])
    ):
        return True
    return (
        len(line) >= _FULL_LINE or last_word.isdigit() and " " in line and ": " not in line[-12:] and line.isupper()
    ) and (not after[1].isupper() or (line.isupper() and after[2].isupper()))
