"""FHIR R4 DocumentReference and DiagnosticReport resources → notes."""

from collections.abc import Iterator

from es_smoke.errors import InputError
from es_smoke.formats.attachments import attachment_text, preference
from es_smoke.formats.fhir_links import Links
from es_smoke.formats.fhir_resources import Attachment, Resource, target, unbundled
from es_smoke.formats.pieces import PassedOver, Piece, Unreadable, from_notes

_NO_DATA = "its attachment has no data, or only a URL. Export it with the data inline, or with its Binary."


def read(items: dict[int, bytes], unit: str, links: Links) -> Iterator[Piece]:
    """`items` are resources or Bundles, by row."""
    notes: dict[int, tuple[str | None, ...]] = {}
    notes_unit = unit
    for row, item in items.items():
        for entry, resource, local in unbundled(item):
            number, place = (entry, "entry" if row == 1 else f"{unit} {row} entry") if entry else (row, unit)
            if place != notes_unit:
                yield from_notes(notes, notes_unit)
                notes, notes_unit = {}, place
            if isinstance(resource, InputError):
                yield Unreadable(number, str(resource), place)
            elif passed_over := _passed_over(resource, links):
                yield passed_over
            else:
                try:
                    notes[number] = _note(resource, links, local)
                except InputError as error:
                    yield Unreadable(number, str(error), place)
    yield from_notes(notes, notes_unit)


def _passed_over(resource: Resource, links: Links) -> PassedOver | None:
    if resource.resource_type != "DocumentReference" and not resource.presented_form:
        return PassedOver("FHIR resources that are not notes")
    if "entered-in-error" in (resource.status, resource.doc_status):
        return PassedOver("notes entered in error")
    return PassedOver("notes that another replaces") if links.is_replaced(resource) else None


def _note(resource: Resource, links: Links, local: dict[str, str]) -> tuple[str | None, ...]:
    attachments = [content.attachment for content in resource.content] + resource.presented_form
    text = _text([links.filled(attachment, resource, local) for attachment in attachments])
    return text, resource.id, _patient(resource, local), _date(resource)


def _text(attachments: list[Attachment]) -> str:
    """Attachments of one type are the parts of a note. Those of another type are the same note again."""
    forms: dict[int, dict[str | None, str]] = {}
    for attachment in attachments:
        media_type = attachment.content_type or "text/plain"
        forms.setdefault(preference(media_type), {})[attachment.data] = media_type
    for _, parts in sorted(forms.items()):
        if None not in parts:
            return "\n".join(attachment_text(data or "", media_type) for data, media_type in parts.items())
    raise InputError(_NO_DATA)


def _patient(resource: Resource, local: dict[str, str]) -> str | None:
    reference = resource.subject.reference
    if reference and not reference.startswith("#"):  # a contained patient's id means nothing outside its resource
        return target(reference, local)
    return resource.subject.identifier.value


def _date(resource: Resource) -> str | None:
    start = resource.context.period.start or resource.effective_date_time or resource.effective_period.start
    day = max((start or "")[:10], (resource.date or resource.issued or "")[:10], key=len)  # the fuller, or the first
    return f"{day}-01" if len(day) == len("2024-03") else None if len(day) == len("2024") else day
