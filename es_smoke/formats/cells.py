"""One cell's value, whatever type the file gave it."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from numbers import Number
from types import NoneType
from typing import Any
from uuid import UUID

from es_smoke.errors import InputError
from es_smoke.formats.decoding import decode
from es_smoke.records import MAX_NOTE_CHARACTERS, Label

BLANKS = frozenset({"", "NULL", "null", "Null", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "None", "<NA>", "\\N"})
NULLS = frozenset({"NULL", "null", "NaN", "nan", "<NA>", "#N/A", "\\N"})  # those that nobody would type as a note
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_LABELS: dict[str | None, Label] = {label.value: label for label in Label}
TOO_LONG = f"the note is longer than the limit of {MAX_NOTE_CHARACTERS:,} characters."


def as_name(value: object) -> str | None:
    """A short value as a string, or None for the ways in which exports write a blank."""
    if value is None:
        return None
    name = value.strip() if isinstance(value, str) else _spelled(value)
    return None if name in BLANKS else name


def _spelled(value: object) -> str:
    if isinstance(value, float | Decimal) and math.isfinite(value) and value == int(value):
        value = int(value)  # a column of whole numbers with a gap is often saved as 17.0
    if isinstance(value, bytes):
        return value.decode() if value.isascii() else value.hex()
    if not isinstance(value, Number | UUID) and str(value) not in NULLS | {"NaT"}:
        raise InputError("an id, date or label is not a single string or number.")
    return str(value)


def as_id(value: object) -> str | None:
    name = as_name(value)
    if name and "E+" in name and _ROUNDED.fullmatch(name):  # it would merge different patients
        raise InputError("a spreadsheet has rounded the id to a form like 1.23E+11. Export it again, with ids as text.")
    return name[:-2] if name and name.endswith(".0") and name[:-2].isdigit() else name


def as_ids(values: Sequence[Any]) -> Sequence[str | None]:
    """`as_id` of each, quickly where the whole column is of one plain kind."""
    kinds = set(map(type, values))
    if kinds == {NoneType}:
        return values
    if kinds in ({str}, {int}):
        names = list(map(str.strip if kinds == {str} else str, values))
        if BLANKS.isdisjoint(names) and ".0 " not in (joined := " ".join(names) + " ") and "E+" not in joined:
            return names
    return list(map(as_id, values))


def as_text(value: object) -> str:
    if isinstance(value, bytes):
        value = decode(value)
    if value is None or (isinstance(value, str) and value in NULLS):
        raise InputError("the note has no text.")
    if not isinstance(value, str):
        raise InputError("the note's text is not a string.")
    if len(value) > MAX_NOTE_CHARACTERS:
        raise InputError(TOO_LONG)
    return value


def as_label(value: object) -> Label | None:
    name = as_name(value)
    if name in _LABELS:
        return _LABELS[name]
    try:
        return Label(name) if name else None
    except ValueError:
        pass
    raise InputError(f"the label is not one of {', '.join(Label)}.")


def as_amount(value: object) -> float | None:
    """Pack-years or years. Neither reaches a thousand, so a comma is a decimal comma."""
    if (name := as_name(value)) is None:
        return None
    try:
        if 0 <= (amount := float(name.replace(",", "."))) < math.inf:
            return amount
    except ValueError:
        pass
    raise InputError("pack_years or years_since_quit is not a number of zero or more.")
