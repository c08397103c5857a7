"""A document's `_source` → a note."""

import datetime
import re
from typing import Any, NamedTuple

import msgspec

from es_smoke.cluster.connection import decode
from es_smoke.cluster.searching import Document
from es_smoke.errors import InputError
from es_smoke.formats.cells import as_id, as_text
from es_smoke.formats.dates import DateColumn
from es_smoke.records import DateOrder, Note

_EPOCH = datetime.date(1970, 1, 1)
_SOURCE = msgspec.json.Decoder(dict[str, Any])


class Fields(NamedTuple):
    """Dotted paths. A patient or date field that is not named is looked for under its usual name, and may be absent."""

    text: str = "text"
    patient: str | None = None
    date: str | None = None
    date_order: DateOrder | None = None

    @property
    def paths(self) -> tuple[str, str, str]:
        return self.text, self.patient or "patient_id", self.date or "date"


class NoteReader:
    """Reads the notes of one index. `date_format` is its mapping's, where the date field is mapped as a date."""

    def __init__(self, fields: Fields, date_format: str = "") -> None:
        self._text, self._patient, self._date = fields.paths
        self._dates = DateColumn(fields.date_order or _order_in(date_format))
        unit = re.search(r"epoch_(second|millis)", date_format)
        is_only_numeric_form = unit and not re.search(r"basic_|(yyyy|uuuu)MM", date_format)
        self._ticks_a_day = {"second": 86_400, "millis": 86_400_000}[unit[1]] if unit and is_only_numeric_form else None

    def note(self, document: Document) -> Note:
        """Raises InputError. Texts are joined by line breaks, and of several patients or dates the first counts."""
        source = source_of(document)
        text, patient, date = source.get(self._text), source.get(self._patient), source.get(self._date)
        if type(text) is not str:
            texts = values_at(source, self._text)
            text = "\n".join(map(as_text, texts)) if texts else None
        if type(patient) is not str:
            patient = next(iter(values_at(source, self._patient)), None)
        if type(date) is not str:
            date = next(iter(values_at(source, self._date)), None)
        return Note(as_text(text), document.id, as_id(patient), self._day(date))

    def _day(self, value: Any) -> datetime.date | None:
        if isinstance(value, dict):
            raise InputError("the date is an object. Name the field inside it with --date-field.")
        if self._ticks_a_day and (type(value) in (int, float) or re.fullmatch(r"-?\d{5,}(\.\d+)?", str(value))):
            try:
                return _EPOCH + datetime.timedelta(days=float(value) // self._ticks_a_day)
            except OverflowError:
                raise InputError("the date is out of range.") from None
        return self._dates[value]


def source_of(document: Document) -> dict[str, Any]:
    return decode(document.source, _SOURCE)


def values_at(source: Any, path: str) -> list[Any]:
    """As a server reads a path: through objects and arrays, and through keys that have dots of their own."""
    if isinstance(source, list):
        return [value for item in source for value in values_at(item, path)]
    if not path:
        return [] if source is None else [source]
    if not isinstance(source, dict):
        return []
    keys = [key for key in source if path == key or path.startswith(f"{key}.")]
    return [value for key in keys for value in values_at(source[key], path[len(key) + 1 :])]


def _order_in(date_format: str) -> DateOrder | None:
    firsts = set(re.findall(r"(?:^|\|\|)(d|M)\1?[-/. ]", date_format))
    return "day-first" if firsts == {"d"} else "month-first" if firsts == {"M"} else None
