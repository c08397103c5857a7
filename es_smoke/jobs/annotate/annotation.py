"""The `annotate` job: notes index → the notes that have no up-to-date result → the classifier → results index."""

import hashlib
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from es_smoke.classify.classifier import Classifier
from es_smoke.cluster.bulk import Writer
from es_smoke.cluster.connection import Cluster
from es_smoke.cluster.searching import BrokenScrollError, Document
from es_smoke.errors import InputError
from es_smoke.jobs.annotate import results_index
from es_smoke.jobs.annotate.note_fields import Fields
from es_smoke.jobs.annotate.notes_index import NotesIndex, Query, Slice
from es_smoke.jobs.annotate.results_index import ResultsIndex
from es_smoke.records import Note

MOST_PASSES = 3
LISTING_SIZE = 5000  # a page of ids alone

Tracker = Callable[[Iterable[Note]], Iterable[Note]]


@dataclass(frozen=True)
class Job:
    notes: str
    results: str
    fields: Fields = field(default_factory=Fields)
    query: Query | None = None
    part: Slice = field(default_factory=Slice)
    with_text: bool = False
    page_size: int = 1000
    max_rate: float | None = None  # notes read a second


@dataclass
class Counts:
    read: int = 0
    classified: int = 0
    skipped: int = 0
    failed: int = 0
    of_other_indices: int = 0  # results for notes outside this job's indices, as there are after a reindex
    of_deleted_notes: int = 0  # known only to a run over the whole index


class Annotation:
    """One run. Its only memory of earlier ones is the stamps in the results index, so any run may be killed."""

    def __init__(
        self, cluster: Cluster, classifier: Classifier, job: Job, on_error: Callable[[InputError], None]
    ) -> None:
        self._counts = Counts()
        self._cluster, self._classifier, self._job, self._on_error = cluster, classifier, job, on_error
        self._model = classifier.model
        self._notes = NotesIndex(cluster, job.notes, job.fields, job.query)
        self._total = self._notes.count()
        self._notes.check_fields()
        self._results = ResultsIndex(cluster, job.results)
        self._recipe = repr((self._model, job.fields.paths, job.fields.date_order, job.with_text))
        self._broken: BrokenScrollError | None = None

    def run(self, track: Tracker = iter) -> Counts:
        """A broken scroll starts another pass, which skips what the ones before it wrote."""
        for _ in islice(self._cluster.attempts(), MOST_PASSES):
            self._counts, self._broken = Counts(classified=self._counts.classified), None
            with Writer(self._cluster, self._job.results) as writer, closing(self._unfinished()) as documents:
                self._classify(documents, writer, track)
            self._counts.skipped = max(self._counts.read - self._counts.classified - self._counts.failed, 0)
            self._results.finish()
            if not self._broken:
                self._count_strays()
                return self._counts
        raise BrokenScrollError(f"{self._broken} Run it again to finish.")

    def _count_strays(self) -> None:
        counts, ours = self._counts, {"terms": {"note_index": list(self._notes.uuids)}}
        counts.of_other_indices = self._results.count({"bool": {"must_not": ours}})
        if self._job.query is None and self._job.part.of == 1:
            counts.of_deleted_notes = max(self._results.count(ours) - (counts.read - counts.failed), 0)

    def _unfinished(self) -> Generator[Document, None, None]:
        """Where most notes are done, lists them without their text, and fetches it for the few that are not."""
        job, started = self._job, time.monotonic()
        done = self._results.count({"term": {"model": self._model}})
        listing = done * 2 > self._total
        size = LISTING_SIZE if listing else job.page_size
        size = min(size, max(int(job.max_rate), 1)) if job.max_rate else size
        try:
            with closing(self._notes.pages(job.part, size, with_text=not listing)) as pages:
                for page in pages:
                    if job.max_rate:
                        time.sleep(max(started + self._counts.read / job.max_rate - time.monotonic(), 0))
                    self._counts.read += len(page)
                    waiting = self._without_result(page) if done else page
                    for at in range(0, len(waiting), job.page_size):
                        documents = waiting[at : at + job.page_size]
                        yield from self._notes.with_text(documents) if listing else documents
        except BrokenScrollError as error:
            self._broken = error  # not raised yet, so that the notes already read are finished

    def _without_result(self, page: list[Document]) -> list[Document]:
        stamps = list(map(self._stamp, page))
        done = self._results.stamps_among(stamps)
        return [document for document, stamp in zip(page, stamps, strict=True) if stamp not in done]

    def _stamp(self, note: Document) -> str:
        """Changes with any write to the note, with its index being made anew, and with the model and options."""
        if note.seq_no is None:
            raise InputError(f"{note.index} keeps no sequence numbers, so a changed note could not be told.")
        origin = f"{self._notes.uuids[note.index]} {note.primary_term} {note.seq_no} {note.routing} {note.id}"
        return hashlib.blake2b(f"{self._recipe} {origin}".encode(), digest_size=10).hexdigest()

    def _classify(self, documents: Iterable[Document], writer: Writer, track: Tracker) -> None:
        under_way: deque[Document] = deque()

        def readable() -> Iterator[Note]:
            for document in documents:
                try:
                    note = self._notes.note(document)
                except InputError as error:
                    self._counts.failed += 1
                    self._on_error(error)
                    writer.add(results_index.deleting(document))  # any result that it had is no longer true of it
                else:
                    under_way.append(document)
                    yield note

        for result in self._classifier.classify(track(readable())):
            document = under_way.popleft()
            result.id = document.id  # as the cluster has it, untidied
            writer.add(results_index.writing(result, document, self._stamp(document), with_text=self._job.with_text))
            self._counts.classified += 1
