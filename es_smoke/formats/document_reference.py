"""FHIR R4 DocumentReference resources, as a bulk export gives them."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from es_smoke.errors import InputError
from es_smoke.formats.html import html_text
from es_smoke.formats.pieces import Batch, PassedOver, Piece, Unreadable
from es_smoke.formats.text import plain_text

_READABLE = ("text/plain", "text/html", "application/xhtml+xml")  # best first
_FIELDS = ("text", "id", "patient_id", "date")


class _Element(Struct, rename="camel", gc=False):
    pass


class _Attachment(_Element):
    content_type: str | None = None
    data: str | None = None


class _Content(_Element):
    attachment: _Attachment


class _Identifier(_Element):
    value: str | None = None


class _Reference(_Element):
    reference: str | None = None
    identifier: _Identifier | None = None


class _Period(_Element):
    start: str | None = None


class _Context(_Element):
    period: _Period | None = None


class _Resource(_Element):
    resource_type: str


class _Document(_Resource):
    id: str | None = None
    status: str | None = None
    doc_status: str | None = None
    subject: _Reference | None = None
    date: str | None = None
    context: _Context | None = None
    content: list[_Content] = []


_decode_document = msgspec.json.Decoder(_Document).decode
_decode_resource = msgspec.json.Decoder(_Resource).decode


def read(groups: Iterable[tuple[int, list[bytes]]], unit: str) -> Iterator[Piece]:
    """`groups` are runs of resources, each after the number of its first."""
    for first, lines in groups:
        notes = {}
        for row, line in enumerate(lines, first):
            if not line or line.isspace():
                continue
            try:
                document = _document(line)
                if document is None:
                    yield PassedOver("FHIR resources of other types")
                elif "entered-in-error" in (document.status, document.doc_status):
                    yield PassedOver("notes entered in error")
                else:
                    notes[row] = _text(document), document.id, _patient(document.subject), _date(document)
            except InputError as error:
                yield Unreadable(row, str(error), unit)
        cells: dict[str, Any] = dict(zip(_FIELDS, zip(*notes.values(), strict=True), strict=False))
        yield Batch(list(notes), cells, unit)


def _document(line: bytes) -> _Document | None:
    try:
        try:
            document = _decode_document(line)
        except msgspec.ValidationError:
            if _decode_resource(line).resource_type != "DocumentReference":
                return None
            raise
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise InputError("it is not a valid FHIR R4 resource in JSON. Mend or remove it.") from None
    return document if document.resource_type == "DocumentReference" else None


def _text(document: _Document) -> str:
    import pybase64

    best = None
    for content in document.content:
        rank, charset = _content_type(content.attachment.content_type)
        if content.attachment.data is not None and rank is not None and (best is None or rank < best[0]):
            best = rank, charset, content.attachment.data
    if best is None:
        if any(content.attachment.data for content in document.content):
            raise InputError("its attachment is neither plain text nor HTML (a PDF, perhaps). Export it as text.")
        raise InputError("its attachment has no data, or only a URL. Export it with the data inline.")
    rank, charset, encoded = best
    try:
        if "\n" in encoded or " " in encoded:
            encoded = "".join(encoded.split())
        text = plain_text(pybase64.b64decode(encoded, validate=True), charset)
    except (ValueError, LookupError):
        raise InputError("its attachment is not valid base64 of text in the charset that it names.") from None
    return html_text(text) if rank else text


@functools.lru_cache(256)
def _content_type(header: str | None) -> tuple[int | None, str | None]:
    """The type's place among the readable ones, and its charset."""
    from email.message import Message

    message = Message()
    message["Content-Type"] = header or "text/plain"
    media_type = message.get_content_type()
    return _READABLE.index(media_type) if media_type in _READABLE else None, message.get_content_charset()


def _patient(subject: _Reference | None) -> str | None:
    if subject and subject.reference:
        return subject.reference.partition("/_history/")[0].rpartition("Patient/")[2]
    return subject.identifier.value if subject and subject.identifier else None


def _date(document: _Document) -> str | None:
    start = document.context and document.context.period and document.context.period.start
    days = [moment[:10] for moment in (start, document.date) if moment]
    return max(days, key=len, default=None)  # a start may be only a year or a month
