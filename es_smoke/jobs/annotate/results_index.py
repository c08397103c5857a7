"""The results index: one document a note, stamped with all that it was made from."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import msgspec
from msgspec import Struct

from es_smoke.cluster import bulk, indices, searching
from es_smoke.cluster.connection import Cluster
from es_smoke.cluster.indices import Index
from es_smoke.cluster.searching import Document
from es_smoke.errors import EngineError, InputError, UsageError
from es_smoke.records import Evidence, Label, Result
from es_smoke.settings import INDEX_NAME, INDEX_NAME_RULE, Settings

RESULTS_FORMAT = 1
LONGEST_ID = 512  # bytes, which is the servers' limit
PAGE_SIZE = 5000


class _Span(Struct, gc=False, omit_defaults=True):
    start: int
    end: int
    label: Label
    text: str = ""


class _StoredResult(Result, gc=False):
    evidence: list[_Span] = []  # type: ignore[assignment]  # noqa: RUF012
    note_index: str = ""
    stamp: str = ""


def result_id(note: Document) -> str:
    """A note's id alone is unique only within one index and routing."""
    name = f"{note.index}/{note.id}/{note.routing}" if note.routing else f"{note.index}/{note.id}"
    return name if len(name.encode()) <= LONGEST_ID else hashlib.sha256(name.encode()).hexdigest()


def writing(result: Result, note: Document, stamp: str, *, with_text: bool) -> bytes:
    stored = _StoredResult(*msgspec.structs.astuple(result), note.index, stamp)  # type: ignore[call-arg]
    if result.evidence:
        stored.evidence = [_Span(e.start, e.end, e.label, e.text if with_text else "") for e in result.evidence]
    return bulk.action("index", result_id(note), stored)


def deleting(note: Document) -> bytes:
    return bulk.action("delete", result_id(note))


class ResultsIndex:
    def __init__(self, cluster: Cluster, name: str) -> None:
        """Creates the index if there is none."""
        if not INDEX_NAME.fullmatch(name):
            raise UsageError(f"For the results index's name, {INDEX_NAME_RULE}.")
        self._cluster, self._name = cluster, name
        self._doing = f"read the results in {name}"
        if not (found := indices.look_up(cluster, name)):
            indices.create(cluster, name, indices.definition("results"))
            found = indices.look_up(cluster, name)
        if len(found) != 1:
            raise UsageError(f"{name} is not one index. Name a new index for the results.")
        self._index = _checked(found[0])
        indices.check_source(cluster, name, "results")
        indices.refresh(cluster, name)  # so that a killed run's last results are seen

    def count(self, query: dict[str, Any]) -> int:
        return searching.count(self._cluster, self._doing, self._name, query)

    def stamps_among(self, stamps: Sequence[str]) -> set[str]:
        query = {"bool": {"filter": {"terms": {"stamp": stamps}}}}
        if (found := self.count(query)) in (0, len(stamps)):  # as is usual, and far cheaper than listing them
            return set(stamps) if found else set()
        body = {"query": query, "size": len(stamps), "sort": ["stamp"], "stored_fields": "_none_"}
        return {hit.sort[0] for hit in searching.search(self._cluster, self._doing, self._name, body).hits.hits}

    def finish(self) -> None:
        indices.refresh(self._cluster, self._name)
        if indices.look_up(self._cluster, self._name) != [self._index]:
            raise EngineError(f"{self._name} was deleted or replaced during the run. Delete it, and run again.")


def read_results(settings: Settings, index: str) -> Iterator[Result]:
    """Every result, in no order. The evidence has empty text, unless it was written with text."""
    decode = msgspec.json.Decoder(_StoredResult).decode
    with closing(Cluster(settings)) as cluster:
        if not list(map(_checked, indices.look_up(cluster, index))):
            raise InputError(f"{cluster.address} has no index {index}. Name one that `es-smoke annotate` wrote.")
        with closing(searching.scroll(cluster, f"read the results in {index}", index, {"size": PAGE_SIZE})) as pages:
            for page in pages:
                try:
                    results = [_result(decode(document.source)) for document in page]
                except msgspec.DecodeError:
                    raise InputError(f"{index} holds a document that is not a result of es-smoke's.") from None
                yield from results


def _result(stored: _StoredResult) -> Result:
    result = Result(*msgspec.structs.astuple(stored)[: len(Result.__struct_fields__)])
    result.evidence = [Evidence(span.text, span.start, span.end, span.label) for span in stored.evidence]
    return result


def _checked(index: Index) -> Index:
    if not index.mark or index.mark.kind != "results":
        raise EngineError(
            f"{index.name} is not a results index that es-smoke made, so it was left alone. Name another."
        )
    if index.mark.format > RESULTS_FORMAT:
        raise EngineError(f"{index.name} was written by a later release of es-smoke. Upgrade es-smoke to use it.")
    return index
