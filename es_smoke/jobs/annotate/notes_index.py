"""The notes that are in a cluster already. Nothing here writes."""

import json
from collections import defaultdict
from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

from es_smoke.cluster import indices, searching
from es_smoke.cluster.connection import Cluster, path
from es_smoke.cluster.searching import Document
from es_smoke.errors import InputError, UsageError
from es_smoke.jobs.annotate.note_fields import Fields, NoteReader, source_of, values_at
from es_smoke.records import Note

Query = dict[str, Any]

SAMPLE_SIZE = 1000


class Slice(NamedTuple):
    number: int = 0
    of: int = 1

    @classmethod
    def parse(cls, text: str) -> "Slice":
        """0/3 and 3/3 are the same slice, so that machines may be counted from 0 or from 1."""
        number, _, of = text.partition("/")
        if not (number.isdecimal() and of.isdecimal() and int(number) <= int(of) and 0 < int(of) <= 1024):
            raise UsageError("Write --slice as I/N, such as 2/3, with I at most N and N at most 1024.")
        return cls(int(number) % int(of), int(of))

    @property
    def clause(self) -> Query:
        return {"slice": {"id": self.number, "max": self.of}} if self.of > 1 else {}


def parse_query(text: str) -> Query:
    """Query DSL, with or without the `query` around it, or else Lucene's syntax."""
    if not text.lstrip().startswith("{"):
        return {"query_string": {"query": text}}
    try:
        query = json.loads(text)
        return dict(query.get("query", query))
    except (ValueError, TypeError):
        raise UsageError('--query is not a JSON object such as {"term": {"type": "discharge"}}.') from None


class NotesIndex:
    """Every request goes by the name that the user gave, so that an alias's filter and privileges apply."""

    def __init__(self, cluster: Cluster, names: str, fields: Fields, query: Query | None = None) -> None:
        self._cluster, self._names, self._fields = cluster, names, fields
        self._doing = f"read the notes in {names}"
        found = indices.look_up(cluster, names) if names.strip() else []
        self.uuids = {index.name: index.uuid for index in found if not index.mark}
        if not self.uuids:
            raise InputError(f"{cluster.address} has no index of notes named {names} that this account can see.")
        # A pattern may match our own indices too, among them a results index that is yet to be made.
        self._theirs: Query = {"terms": {"_index": list(self.uuids)}}
        self._query = _all_of(self._theirs, *([query] if query else []))
        formats = self._date_formats()
        self._readers = {name: NoteReader(fields, formats.get(name, "")) for name in self.uuids}

    def count(self) -> int:
        return searching.count(self._cluster, self._doing, self._names, self._query)

    def check_fields(self) -> None:
        """A misspelt field would otherwise give a million errors, or a million results with no patient."""
        for option, name in zip(("text", "patient", "date"), self._fields[:3], strict=True):
            if name and not self._has(name):
                raise InputError(f"No note in {self._names} has the field {name}. Name another with --{option}-field.")

    def pages(self, part: Slice, size: int, *, with_text: bool) -> Generator[list[Document], None, None]:
        body = self._body(self._query, size, with_text=with_text) | part.clause
        return searching.scroll(self._cluster, self._doing, self._names, body)

    def with_text(self, documents: Sequence[Document]) -> list[Document]:
        """These documents as they are now, less any that have been deleted since."""
        wanted = {(d.index, d.id, d.routing) for d in documents}
        ids = defaultdict(list)
        for document in documents:
            ids[document.index].append(document.id)
        found: list[Document] = []
        for index, values in ids.items():
            query = _all_of({"term": {"_index": index}}, {"ids": {"values": values}})
            body = self._body(query, len(values), with_text=True)
            for page in searching.scroll(self._cluster, self._doing, self._names, body):
                found += (d for d in page if (d.index, d.id, d.routing) in wanted)
        return found

    def note(self, document: Document) -> Note:
        try:
            return self._readers[document.index].note(document)
        except InputError as error:
            raise InputError(f"{document.index}, note {document.id}: {error}") from None

    def _body(self, query: Query, size: int, *, with_text: bool) -> Query:
        return {"query": query, "size": size, "seq_no_primary_term": True, "_source": with_text and self._fields.paths}

    def _has(self, name: str) -> bool:
        """Looks in documents too, since a field can be stored without being searchable, and the other way round."""
        for query in (_all_of(self._theirs, {"exists": {"field": name}}), self._query):
            for size in (1, SAMPLE_SIZE):
                body = {"query": query, "size": size, "_source": [name], "track_total_hits": False}
                sample = searching.search(self._cluster, self._doing, self._names, body).hits.hits
                if any(values_at(source_of(document), name) for document in sample):
                    return True
        return not sample  # with no notes at all there is nothing to get wrong

    def _date_formats(self) -> dict[str, str]:
        target = path(self._names, "_mapping", "field") + path(self._fields.paths[2])
        return {
            index: mapping.get("format", "epoch_millis")
            for index, about in self._cluster.request(f"look up {self._names}", "GET", target).items()
            for field in about["mappings"].values()
            for mapping in field["mapping"].values()
            if mapping.get("type") in ("date", "date_nanos")
        }


def _all_of(*queries: Query) -> Query:
    return {"bool": {"filter": queries}}
