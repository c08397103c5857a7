"""The parts of FHIR R4 resources that notes need."""

import re
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec import Raw, Struct

from es_smoke.errors import InputError
from es_smoke.formats.decoding import decode

MAX_BUNDLE_DEPTH = 10
_TYPES = ("DocumentReference", "DiagnosticReport", "Binary", "Bundle")
_BEFORE_ID = re.compile(r".*[/|=]|urn:uuid:")  # Patient/, a whole URL, or Patient?identifier=system|


class _Element(Struct, rename="camel", frozen=True, gc=False):
    pass


class Attachment(_Element, frozen=True):
    content_type: str | None = None
    data: str | None = None
    url: str | None = None


class _Content(_Element, frozen=True):
    attachment: Attachment


class _Identifier(_Element, frozen=True):
    value: str | None = None


class _Reference(_Element, frozen=True):
    reference: str | None = None
    identifier: _Identifier = _Identifier()


class _Period(_Element, frozen=True):
    start: str | None = None


class _Context(_Element, frozen=True):
    period: _Period = _Period()


class _Relation(_Element, frozen=True):
    code: str | None = None
    target: _Reference = _Reference()


class _Entry(_Element, frozen=True):
    full_url: str | None = None
    resource: Raw = Raw()


class _Head(_Element, frozen=True):
    resource_type: str
    id: str | None = None


class Resource(_Head, frozen=True):
    status: str | None = None
    subject: _Reference = _Reference()
    contained: list[Raw] = []
    # DocumentReference
    doc_status: str | None = None
    date: str | None = None
    context: _Context = _Context()
    content: list[_Content] = []
    relates_to: list[_Relation] = []
    master_identifier: _Identifier = _Identifier()
    identifier: list[_Identifier] | _Identifier = []
    # DiagnosticReport
    effective_date_time: str | None = None
    effective_period: _Period = _Period()
    issued: str | None = None
    presented_form: list[Attachment] = []
    # Binary
    content_type: str | None = None
    data: str | None = None
    # Bundle
    entry: list[_Entry] = []


_decode_head = msgspec.json.Decoder(_Head).decode
_decode_resource = msgspec.json.Decoder(Resource).decode


def parse(item: bytes | Raw) -> Resource:
    """A resource of a type that has no part in notes has only its type and id."""
    try:
        text = decode(bytes(item))
        with suppress(msgspec.ValidationError):
            if (resource := _decode_resource(text)).resource_type in _TYPES:
                return resource
        if (head := _decode_head(text)).resource_type not in _TYPES:
            return Resource(head.resource_type, head.id)
    except (ValueError, msgspec.DecodeError, RecursionError):
        pass
    raise InputError("it is not a valid FHIR R4 resource in JSON. Mend or remove it.")


def unbundled(item: bytes | Raw, depth: int = 0) -> Iterator[tuple[int, Resource | InputError, dict[str, str]]]:
    """A resource, or each one in a Bundle: its entry's number or 0, itself, and the id for each URL in the Bundle."""
    try:
        resource = parse(item)
        if depth > MAX_BUNDLE_DEPTH:
            raise InputError(f"its Bundles are nested deeper than the limit of {MAX_BUNDLE_DEPTH}.")
    except InputError as error:
        yield 0, error, {}
        return
    if resource.resource_type != "Bundle":
        yield 0, resource, {}
        return
    inner = [
        (entry.full_url, each)
        for entry in resource.entry
        if entry.resource
        for _, each, _ in unbundled(entry.resource, depth + 1)
    ]
    local = {url: each.id for url, each in inner if url and isinstance(each, Resource) and each.id}
    for number, (url, each) in enumerate(inner, 1):
        if url and isinstance(each, Resource) and not each.id:
            each = msgspec.structs.replace(each, id=target(url, {}))
        yield number, each, local


def target(reference: str, local: dict[str, str]) -> str:
    """The id that a reference points to."""
    address = reference.partition("/_history/")[0]
    prefix = _BEFORE_ID.match(address)
    return local.get(reference) or address[prefix.end() if prefix else 0 :]
