"""What FHIR notes need from elsewhere in the input: their Binary resources, and the notes that replace them."""

import os
import weakref
from collections.abc import Iterable
from functools import cached_property
from typing import IO

from es_smoke.errors import InputError
from es_smoke.formats.fhir_resources import Attachment, Resource, parse, target, unbundled


def has_links(data: bytes) -> bool:
    return b'"relatesTo"' in data or b'"Binary"' in data


class Links:
    """`items` are the input's resources. They are gone through only once a FHIR note is met."""

    def __init__(self, items: Iterable[bytes] = ()) -> None:
        self._unread = iter(items)
        self._replacers: dict[tuple[str | None, str | None], str | None] = {}  # by the id or identifier replaced
        self._binaries: dict[str, tuple[str | None, int, int] | None] = {}  # type, start and size; None if in doubt

    def learn(self, items: Iterable[bytes]) -> None:
        for item in filter(has_links, items):
            for _, resource, local in unbundled(item):
                if isinstance(resource, InputError):  # it is reported when its file is read
                    continue
                if resource.resource_type == "Binary" and resource.id:
                    self._keep(resource.id, resource)
                elif "entered-in-error" not in (resource.status, resource.doc_status):
                    for old in (relation.target for relation in resource.relates_to if relation.code == "replaces"):
                        key = (target(old.reference, local), None) if old.reference else (None, old.identifier.value)
                        self._replacers[key] = resource.id

    def is_replaced(self, note: Resource) -> bool:
        self.learn(self._unread)
        if not self._replacers or note.resource_type != "DocumentReference":
            return False
        identifiers = [note.master_identifier, *(note.identifier if isinstance(note.identifier, list) else [])]
        keys = [(note.id, None), *((None, identifier.value) for identifier in identifiers)]
        return any(self._replacers.get(key, note.id) != note.id for key in keys if any(key))

    def filled(self, attachment: Attachment, note: Resource, local: dict[str, str]) -> Attachment:
        """The attachment with the data of the Binary that its URL names, if that is in the input."""
        if attachment.data is not None or not attachment.url:
            return attachment
        for inner in map(parse, note.contained):
            if attachment.url == f"#{inner.id}":
                return Attachment(inner.content_type or attachment.content_type, inner.data)
        self.learn(self._unread)
        if not (kept := self._binaries.get(target(attachment.url, local))):
            return attachment
        return Attachment(kept[0] or attachment.content_type, self._data(*kept[1:]).decode())

    def _keep(self, name: str, binary: Resource) -> None:
        if binary.data is None:
            return
        data = binary.data.encode()
        if name not in self._binaries:
            self._binaries[name] = binary.content_type, self._store.seek(0, os.SEEK_END), self._store.write(data)
        elif (kept := self._binaries[name]) and self._data(*kept[1:]) != data:
            self._binaries[name] = None  # the wrong one would be another patient's note

    def _data(self, start: int, size: int) -> bytes:
        self._store.seek(start)
        return self._store.read(size)

    @cached_property
    def _store(self) -> IO[bytes]:
        """Only its owner can read it, and it has no name."""
        import tempfile

        store = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, store.close)
        return store
