"""`--write-back`: the only code that writes to the notes, and only to its own field."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from es_smoke.cluster import bulk, indices
from es_smoke.cluster.connection import Cluster
from es_smoke.cluster.failures import refusal
from es_smoke.cluster.searching import Document, all_of
from es_smoke.errors import EngineError, UsageError
from es_smoke.formats.paths import values_at
from es_smoke.jobs.annotate.note_fields import source_of
from es_smoke.jobs.annotate.notes_index import NotesIndex, about_note
from es_smoke.jobs.annotate.results_index import Results
from es_smoke.jobs.annotate.setup import Setup
from es_smoke.jobs.annotate.stored_result import result_id
from es_smoke.records import Label

KEYS = ("note", "patient")
NO_LABELS = (None, None)

Labels = tuple[Label | None, Label | None]  # for KEYS
Change = tuple[Document, Labels]


def prepare(cluster: Cluster, notes: NotesIndex, field: str, on_notice: Callable[[str], None]) -> None:
    """Checks that writing this field can harm nothing, and maps it."""
    paths = [f"{field}.{key}" for key in KEYS]
    if not all(field.split(".")) or field.startswith("_") or "*" in field:
        raise UsageError("Give --write-back the name of a field, such as smoking.")
    if notes.unnumbered:
        raise UsageError(f"{notes.unnumbered[0]} keeps no sequence numbers, so --write-back could undo an edit.")
    sampled = notes.sample(all_of(notes.everything, {"exists": {"field": field}})) + notes.sample(notes.everything)
    held = [value for source in sampled for path in paths for value in values_at(source, path)]
    is_taken = any(value not in list(Label) for value in held) or any(
        not isinstance(value, dict) for source in sampled for value in values_at(source, field)
    )
    unmapped = []
    for name, mapped in notes.mapped.items():
        if notes.about[name]["mappings"].get("_source", {}).keys() & {"includes", "excludes"}:
            raise UsageError(f"{name} leaves some fields out of `_source`, so --write-back would erase them.")
        types = {mapped[path].get("type") for path in paths if path in mapped}
        if is_taken or mapped.get(field, {}).get("type", "object") != "object" or (types - {"keyword"} and not held):
            raise UsageError(f"{name} has another use for the field {field}. Give --write-back a new name.")
        if types - {"keyword"}:  # our labels came along in a reindex, and were mapped as they came
            on_notice(f"{name} does not map {paths[0]} and {paths[1]} as keywords, so term queries will miss them.")
        elif not mapped.keys() >= set(paths):
            unmapped.append(name)
    for name in unmapped:
        indices.update_mapping(cluster, name, {"properties": {path: {"type": "keyword"} for path in paths}})


class WriteBack:
    def __init__(self, setup: Setup, field: str) -> None:
        self._setup, self._field = setup, field
        self.written = 0
        self.refused: set[str] = set()  # note ids

    def write(self, results: Results, patients: Mapping[str, Label], as_of: int) -> bool:
        """Gives our results' notes their labels. False if one was missed, because it changed meanwhile."""
        setup = self._setup
        ours = {key: result for key, result in results.items() if setup.stamps.owns(result)}
        wanted = {key: (result.label, patients.get(result.patient_id or "")) for key, result in ours.items()}
        changes = self._changes({result.id for result in ours.values()}, wanted)
        current = [(note, labels) for note, labels in changes if ours[result_id(note)].stamp == setup.stamps.of(note)]
        written = 0
        with bulk.Writer(setup.cluster, setup.results.name) as writer:
            for note in self._send(current):
                # Only our field is new in this edition of the note, so its result is as current as it was.
                restamped = replace(ours[result_id(note)], stamp=setup.stamps.of(note))
                writer.add(bulk.unless_newer("index", result_id(note), restamped, as_of=as_of))
                written += 1
        if written:
            setup.results.refresh()
        return written == len(changes)

    def clear(self, notes: Sequence[Document]) -> None:
        for _ in self._setup.cluster.attempts():
            changes = self._changes({note.id for note in notes}, dict.fromkeys(map(result_id, notes), NO_LABELS))
            if len(list(self._send(changes))) == len(changes):
                return
        raise EngineError(f"Could not clear {self._field} from some notes, which kept changing. Run it again.")

    def _changes(self, ids: set[str], wanted: Mapping[str, Labels]) -> list[Change]:
        notes = self._setup.notes
        found = notes.listed(ids - self.refused, notes.everything, _source=[f"{self._field}.{key}" for key in KEYS])
        return [
            (note, labels) for note in found if (labels := wanted.get(result_id(note))) and labels != self._held(note)
        ]

    def _held(self, note: Document) -> tuple[Any, ...]:
        source = source_of(note)
        return tuple(next(iter(values_at(source, f"{self._field}.{key}")), None) for key in KEYS)

    def _send(self, changes: Sequence[Change]) -> Iterator[Document]:
        """The notes that were written, as they now are. The cluster passes over any that was edited or deleted."""
        by_index = defaultdict(list)
        for change in changes:
            by_index[change[0].index].append(change)
        for index, some in by_index.items():
            actions = [self._update(note, labels) for note, labels in some]
            # Refreshed, or the next search would show an edition that is no longer there.
            wanted = "status,error,_seq_no,_primary_term"
            outcomes = bulk.send(self._setup.cluster, index, actions, wanted=wanted, refresh=True)
            for (note, _), outcome in zip(some, outcomes, strict=True):
                if not outcome.error:
                    self.written += 1
                    yield replace(note, seq_no=outcome.seq_no, primary_term=outcome.primary_term)
                elif outcome.status == bulk.REFUSED and note.id not in self.refused:
                    self.refused.add(note.id)
                    self._setup.on_error(
                        about_note(note, refusal(f"write {self._field}", outcome.status, outcome.error))
                    )

    def _update(self, note: Document, labels: Labels) -> bytes:
        value: dict[str, Any] = dict(zip(KEYS, labels, strict=True))
        for name in reversed(self._field.split(".")):
            value = {name: value}
        conditions = {"if_seq_no": note.seq_no, "if_primary_term": note.primary_term}
        return bulk.action(
            "update", note.id, {"doc": value}, **conditions, **({"routing": note.routing} if note.routing else {})
        )
