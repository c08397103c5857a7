"""Tells a table from a note where the file's name does not. A table read as one note would mix its patients."""

import re
from itertools import pairwise

from es_smoke.errors import InputError
from es_smoke.formats.columns import Columns
from es_smoke.formats.tables.delimited import SEPARATORS, header_line

_TITLE_LINES = 3
_NAME = r'"?\w++(?: \w++){0,2}"?'
_HEADER = rf" *+(?:{_NAME} *+[,;|\t] *+)+{_NAME} *+[,;|\t]?[\r\n]"
_KEY = r' *+"?(?=[A-Za-z_-]{0,12}\d)[\w/:.-]{1,40}+(?<![.:])"?'  # an id or a date
_RULED = r"(?:[-=]{2,}+ ++)++[-=]{2,}+ *+[\r\n]"
_SPACED_HEADER = r" *+\w++(?: ++\w++)++ *+[\r\n]"
_SPACED_ROW = rf"{_KEY}(?: ++{_KEY})+ {{2,}}\S"
_MAY_BE_TABLE = re.compile(
    rf"\s*+(?:\+--|{_KEY}(?: *[|\t]|[,;]\S)|{_SPACED_ROW}|(?=\w*?_|.{{0,40}}?  ){_SPACED_HEADER}"
    rf"|{_HEADER}|(?:.{{0,200}}+\n){{1,3}}?(?:(?![\w ]*+, ){_HEADER}|{_RULED}))"  # under a title, but not "Boston, MA"
)
_PROSE = re.compile(r"[^\W\d]{2} [^\W\d]|[a-z]{3}\.")
_DATABASE_HEADING = re.compile(r"_|\b(?:id|key|mrn|patient)\b|[a-z](?-i:I[Dd]|Key)\b", re.IGNORECASE)
_CLINICAL_HEADING = re.compile(r"description|result|value|dose", re.IGNORECASE)  # of a table inside a note
_IF_A_NOTE = "If it is one note, add --input-format text."


def may_be_table(text: str) -> bool:
    return bool(_MAY_BE_TABLE.match(text))


def is_table(head: str, columns: Columns) -> bool:
    """Whether it is a table of notes, and not a note with a table in it. Raises for one without the columns."""
    refuse_fixed_width(head, columns)
    header = header_line(head, columns)[1]
    has_text, fields = columns.fit(header)
    if has_text:
        on_top = head.lstrip('" \r\n').startswith(header[0].strip('" '))
        if columns.any_chosen or fields >= (2 if on_top or "id" in columns.find(header) else 3):
            return True
    lines = _lines(head)
    tops = [at for at, line in enumerate(lines[: _TITLE_LINES + 1]) if not at or "_" in line]
    if any(_has_rows(lines[at:], separator) for at in tops for separator in SEPARATORS):
        if has_text:
            return True
        advice = "Give it a header, and name the column with --text-column."
        raise InputError(f"it looks like a table, but no text column was found. {advice} {_IF_A_NOTE}")
    return False


def refuse_fixed_width(head: str, columns: Columns) -> None:
    lines = _lines(head)
    if len(lines) < 2:
        return
    has_header = any(
        ("_" in top or columns.fit(top.split()) >= (True, 2))
        and re.match(_SPACED_HEADER, f"{top}\n")
        and re.match(_RULED if number else rf"{_KEY} |{_RULED}", f"{below}\n")
        for number, (top, below) in enumerate(pairwise(lines[: _TITLE_LINES + 2]))
    )
    is_ruled = (
        re.match(_RULED, f"{lines[1]}\n") and len(lines) > 2 and all(re.match(rf"{_KEY} ", row) for row in lines[2:-1])
    )
    is_bare = all(re.match(_SPACED_ROW, row) for row in lines[:20])
    if has_header or ((is_ruled or is_bare) and _PROSE.search("\n".join(lines[1:]))):
        advice = "Export it as CSV, with a header and quotes."
        raise InputError(f"it looks like a table in fixed-width columns, which cannot be read. {advice} {_IF_A_NOTE}")


def _lines(head: str) -> list[str]:
    return [line[:2000].lstrip("|") for line in head.splitlines() if line.strip(" \t+|") and "-+-" not in line[:200]]


def _has_rows(lines: list[str], separator: str) -> bool:
    """Whether rows with words in them start with an id, or fill the file under a database's header."""
    top = lines[0]
    if separator not in top:
        return False
    keyed = re.compile(rf"{_KEY} *[{separator}]" + (r"\S" if separator in ",;" else ""))
    has_header = not keyed.match(top) and bool(re.match(_HEADER, top + "\n"))
    is_database = has_header and bool(_DATABASE_HEADING.search(top))
    if not (has_header or keyed.match(top)) or (has_header and not is_database and _CLINICAL_HEADING.search(top)):
        return False
    body = lines[has_header:]
    rows = [line for line in body if line.count(separator) >= (top.count(separator) if has_header else 1)]
    records = list(filter(keyed.match, rows))
    fills_file = rows == body and (is_database or (records == body and top.count(separator) >= 2))
    return (fills_file or len(records) >= 2) and any(map(_PROSE.search, rows))
