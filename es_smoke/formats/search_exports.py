"""Elasticsearch's own exports: elasticdump's lines, answers to `_search`, and bodies for `_bulk`."""

from collections.abc import Iterable, Iterator

from es_smoke.formats.paths import cell_at, values_at
from es_smoke.formats.pieces import PassedOver, Record, Unreadable

Rows = dict[int, Record | None]  # None for a line that is not JSON

_ACTIONS = frozenset({"index", "create", "update", "delete"})


def is_export(record: Record) -> bool:
    return "_source" in record or {"_id", "fields"} <= record.keys() or _is_answer(record) or _is_action(record)


def documents(groups: Iterable[Rows], unit: str) -> Iterator[tuple[Rows, str] | PassedOver | Unreadable]:
    """Runs of documents, each with its `_id`, and the unit in which they are numbered."""
    action: Record = {}
    for group in groups:
        found: Rows = {}
        for row, record in group.items():
            above, action = action, record if record and _is_action(record) else {}
            if "delete" in action:
                yield PassedOver("deletions")
            elif record and _is_answer(record):
                if record.get("timed_out") or any(values_at(record, "_shards.failed")):
                    yield Unreadable(row, "the search timed out or failed in part, so notes are missing.", unit)
                hits = dict(enumerate(map(_document, values_at(record, "hits.hits")), 1))
                yield hits, "hit" if row == 1 else f"{unit} {row} hit"
            elif record and above.keys() - {"delete"}:
                ((verb, address),) = above.items()
                found[row] = _document(
                    {"_id": address.get("_id"), "_source": record.get("doc") if verb == "update" else record}
                )
            elif not action:
                found[row] = _document(record)
        yield found, unit


def _is_answer(record: Record) -> bool:
    return isinstance(record.get("hits"), dict) and "hits" in record["hits"]


def _is_action(record: Record) -> bool:
    return len(record) == 1 and all(verb in _ACTIONS and isinstance(to, dict) for verb, to in record.items())


def _document(hit: object) -> Record | None:
    if not isinstance(hit, dict):
        return None
    source, fields = hit.get("_source"), hit.get("fields")
    listed = {name: cell_at(fields, name, "text") for name in fields} if isinstance(fields, dict) else {}
    return hit | listed | (source if isinstance(source, dict) else {})
