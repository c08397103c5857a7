"""HL7 v2 messages, alone or in batches: a note for each MDM document, and for each order in an ORU."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import IO, Any

from es_smoke.errors import InputError
from es_smoke.formats.columns import Columns
from es_smoke.formats.decoding import MAX_RECORD_BYTES, decode, utf8_blocks
from es_smoke.formats.documents.attachments import attachment_text
from es_smoke.formats.markup import readable
from es_smoke.formats.pieces import PassedOver, Piece, Unreadable, from_notes

MAX_FIELDS = 300_000

_TOO_LARGE = f"a message is past the limit of {MAX_RECORD_BYTES // 10**6} MB or {MAX_FIELDS:,} fields."
_HEADER = re.compile(r"MSH[^\w\s]{4}")
_LINE = re.compile("[^\r\n\x0b\x1a\x1c\ufeff]+")  # without the marks that frame a message in transit
_SEGMENT_NAME = re.compile("[A-Z][A-Z0-9]{2}")
_NEEDED = ("MSH", "PID", "TXA", "OBR", "OBX", "NTE")
_NARRATIVE_TYPES = ("TX", "FT", "ED", "")
_WITHDRAWN = ("D", "W", "X")  # OBX-11: deleted, wrong, or never obtained
# Where to look, best first.
_IDS = (("TXA", 12), ("OBR", 3), ("OBR", 2), ("MSH", 10))
_DATES = (("TXA", 4), ("TXA", 6), ("OBR", 7), ("TXA", 7), ("OBR", 22), ("MSH", 7))


class _Segment(list[str]):
    """Its fields, each whole, by number. `marks` is the library's reading of the message's separators."""

    def __init__(self, line: str, marks: Any) -> None:
        super().__init__(line.split(marks.separators[1]))
        self.marks = marks
        if self[0] == "MSH":
            self.insert(1, marks.separators[1])  # MSH-1 is the separator itself


def read(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    for number, lines in enumerate(_messages(file), 1):
        try:
            reports = list(_reports(_parsed(lines)))
            if not reports:
                yield PassedOver("HL7 messages without a note")
            for context, body in reports:
                note = _text(body), _first(context, _IDS), _patient(context), _date(context)
                yield from_notes({number: note}, "message")
        except InputError as error:
            yield Unreadable(number, str(error), "message")


def _messages(file: IO[bytes]) -> Iterator[list[str]]:
    lines: list[str] = []
    size = 0
    for block in utf8_blocks(file):
        for line in _LINE.findall(decode(block)):
            if _HEADER.match(line):
                if lines:
                    yield lines
                lines, size = [], 0
            if line.strip() and (lines or not line.startswith(("FHS", "BHS", "BTS", "FTS"))):
                lines.append(line)
                size += len(line)
            if size > MAX_RECORD_BYTES or len(lines) > MAX_FIELDS:
                raise InputError(_TOO_LARGE)
    if lines:
        yield lines


def _parsed(lines: list[str]) -> list[_Segment]:
    if not _HEADER.match(lines[0]):
        raise InputError("it does not start with an MSH segment, so it is not HL7 v2.")
    separators, segments = lines[0][3:8], list[list[str]]()
    for line in lines:
        if line[3:4] in (separators[0], "") and _SEGMENT_NAME.match(line):
            segments.append([line])
        elif _is_in_text(segments[-1], separators[0]):  # a line break that the sender did not escape
            segments[-1].append(line)
        elif separators[0] in line or segments[-1][0].startswith("OBX"):
            raise InputError("one of its lines is not a segment. Export it again.")
    text = "\r".join(separators[2].join(parts) for parts in segments if parts[0].startswith(_NEEDED))
    if sum(map(text.count, separators)) > MAX_FIELDS:
        raise InputError(_TOO_LARGE)
    names = [parts[0][:3] for parts in segments]
    if "ADD" in names or "DSC" in names:
        raise InputError("it is continued in ADD or DSC segments, which cannot be read. Export it whole.")
    if names.count("TXA") > 1:
        raise InputError("it has two TXA segments, so the start of a message is lost. Export it again.")
    marks = _marks(f"MSH{separators}{separators[0]}")
    return [_Segment(line, marks) for line in text.strip().split("\r")]


@lru_cache(16)
def _marks(start: str) -> Any:
    """The library reads only the start of MSH: making an object of every component is ten times slower."""
    import hl7

    try:
        return hl7.parse(start)
    except (hl7.ParseException, AssertionError, IndexError, ValueError):
        raise InputError("its MSH segment is damaged. Export it again.") from None


def _is_in_text(lines: list[str], separator: str) -> bool:
    """Whether a segment's lines, so far, stop in its field of text."""
    is_open = len(lines) == 1 or separator not in lines[-1]
    return is_open and (lines[0][:3], lines[0].count(separator)) in (("OBX", 5), ("NTE", 3))


def _reports(message: list[_Segment]) -> Iterator[tuple[dict[str, _Segment], list[_Segment]]]:
    """Each run of OBX and NTE segments, after the segments that say whose it is."""
    context: dict[str, _Segment] = {}
    for is_body, run in groupby(message, lambda segment: segment[0] in ("OBX", "NTE")):
        if not is_body:
            for segment in run:
                if segment[0] == "PID":
                    context.pop("OBR", None)
                context[segment[0]] = segment
            continue
        body = [segment for segment in run if _field(segment, 11) not in _WITHDRAWN]
        is_cancelled = _field(context.get("TXA"), 19) == "CA" or _field(context.get("OBR"), 25) == "X"
        if body and context.keys() & {"TXA", "OBR", "PID"} and not is_cancelled:
            yield dict(context), body


def _text(body: list[_Segment]) -> str:
    """A line for each value. The name of what was observed heads it, unless it only names the whole note."""

    def kind_and_name(segment: _Segment) -> tuple[str, str]:
        return ("NTE", "") if segment[0] == "NTE" else (_field(segment, 2), _component(segment, 3, 2))

    runs = [(kind, name, list(run)) for (kind, name), run in groupby(body, kind_and_name)]
    has_parts = len({name for kind, name, _ in runs if kind not in ("NTE", "ED")}) > 1
    texts = []
    for kind, name, run in runs:
        is_named = name and kind != "ED" and (has_parts or (kind not in _NARRATIVE_TYPES and len(run) == 1))
        text = _value(kind, run)
        texts.append(f"{name}: {text}" if is_named else text)
    return "\n".join(texts)


def _value(kind: str, run: list[_Segment]) -> str:
    marks = run[0].marks
    if kind == "RP":
        raise InputError("it only points to its document. Export it with the document inside.")
    if kind == "ED":
        if _component(run[0], 5, 4).lower() != "base64":
            return readable(_unescaped("".join(_component(segment, 5, 5) for segment in run), marks))
        data = _unescaped("".join(_component(segment, 5, 5) for segment in run), marks)
        media_type = f"{_component(run[0], 5, 2)}/{_component(run[0], 5, 3)}"
        media_type = re.sub(r"(?i)^(?:text|tx)?/(?:te?xt)?$", "text/plain", media_type)
        return "\n".join(attachment_text(part, media_type) for part in re.findall("[^=]+=*", data.strip()))
    if kind in ("CE", "CWE", "CNE"):
        values = [_component(segment, 5, 2) or _component(segment, 5, 1) for segment in run]
    elif kind == "NM":
        values = [f"{_field(segment, 5)} {_component(segment, 6, 1)}".strip() for segment in run]
    else:
        values = [_field(segment, 3 if kind == "NTE" else 5) for segment in run]
    return readable(_unescaped("\n".join(values).replace(marks.separators[2], "\n"), marks))


def _unescaped(text: str, marks: Any) -> str:
    """The library would drop the rest of a text after a lone backslash, and log it, so it gets only sound escapes."""

    def character(match: re.Match[str]) -> str:
        if match["hex"]:
            return decode(bytes.fromhex(match["hex"]))
        if match["separator"]:
            return str(marks.unescape(match[0]))
        return "\n" if match["line"] else ""

    escapes = (
        r"(?P<separator>[FSTRE])|X(?P<hex>(?:[0-9A-Fa-f]{2})++)|(?P<line>\.(?:br|ce|sp ?\d*+))|[HN]|\.[a-z]{2}[ +\d-]*+"
    )
    return re.sub(f"{re.escape(marks.esc)}(?:{escapes}){re.escape(marks.esc)}", character, text)


def _field(segment: _Segment | None, number: int) -> str:
    value = segment[number] if segment and number < len(segment) else ""
    return "" if value == '""' else value  # HL7's null


def _component(segment: _Segment | None, field: int, number: int) -> str:
    value = _field(segment, field)
    parts = value.split(segment.marks.separators[3]) if segment else []
    return parts[number - 1] if number <= len(parts) else ""


def _first(context: dict[str, _Segment], places: tuple[tuple[str, int], ...]) -> str:
    # Epic leaves the first components of a document's number empty.
    parts = (_component(context.get(name), field, number) for name, field in places for number in (1, 3))
    return next(filter(None, parts), "")


def _date(context: dict[str, _Segment]) -> str:
    days = (_field(context.get(name), field)[:8] for name, field in _DATES)
    return next((day for day in days if len(day) == 8), "")


def _patient(context: dict[str, _Segment]) -> str | None:
    """The medical record number, or else the first identifier."""
    if (pid := context.get("PID")) is None:
        return None
    listed = (_field(pid, 3) or _field(pid, 2)).split(pid.marks.separators[2])
    identifiers = [identifier.split(pid.marks.separators[3]) for identifier in listed]
    return next((parts for parts in identifiers if parts[4:5] in (["MR"], ["MRN"])), identifiers[0])[0]
