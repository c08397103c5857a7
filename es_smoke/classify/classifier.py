"""note → smoking statements → terms → match query → top-k hits → scores summed per label → the note's label"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import Any, NamedTuple, Self
from weakref import WeakSet

from es_smoke.classify import assembly, pickling
from es_smoke.classify.batches import Scanned, scanned_batches
from es_smoke.classify.explanation import Explanation, explained
from es_smoke.classify.model import model_of
from es_smoke.classify.workers import Pending, default_workers, extraction
from es_smoke.errors import EngineError, UsageError
from es_smoke.extract import fingerprint
from es_smoke.extract.statement import Statement
from es_smoke.records import DateOrder, Label, Note, Result
from es_smoke.search.interface import Engine
from es_smoke.search.vote import DEFAULT_K, Vote, Voter
from es_smoke.settings import Settings
from es_smoke.stores import open_store

SMALL_INPUT_BATCHES = 4  # up to here, starting workers would cost more than it saves
BATCHES_AHEAD_A_WORKER = 4


class Voted(NamedTuple):
    """A batch of notes, after the vote."""

    notes: list[Note]
    statements: dict[int, list[Statement]]  # by place in `notes`, of those that mention smoking
    votes: dict[str, Vote]  # by terms


class Classifier:
    """Labels notes with the index version that is live when it is made. Use one in each thread.

    `k` is how many neighbours vote. `workers` is how many processes read statements; None picks for the machine.
    `date_order` says how to read a date in the text such as 03/04/2024.
    A pickled one keeps its version. It holds no password or API key: the process that loads it uses its own.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        k: int | None = None,
        workers: int | None = 1,
        date_order: DateOrder | None = None,
        engine: Engine | None = None,
    ) -> None:
        self.k = DEFAULT_K if k is None else k
        self._workers = default_workers() if workers is None else workers
        if self.k < 1 or self._workers < 1:
            raise UsageError("k and workers must be at least 1.")
        self._cleanup = ExitStack()
        self._runs: WeakSet[Generator[Voted, None, None]] = WeakSet()
        if engine is None:
            engine = self._cleanup.enter_context(closing(open_store(settings or Settings()))).open()
        self.engine, self._date_order = engine, date_order
        self.model = model_of(engine.manifest, self.k, date_order)
        self._extractor = engine.manifest.extractor(date_order)
        self._voter = Voter(engine, self.k)

    def classify(self, notes: Iterable[str | Note]) -> Iterator[Result]:
        """One result a note, in order. It streams, reading a few thousand notes ahead."""
        if isinstance(notes, str | Note):
            raise UsageError("classify() takes several notes. For one, call classify_one().")
        if isinstance(notes, Mapping) or hasattr(notes, "columns"):
            raise UsageError("classify() would read only this table's names. Give its column of text, or Notes.")
        return chain.from_iterable(map(self._results, self.voted(notes)))

    def classify_one(self, note: str | Note) -> Result:
        return self._results(self._voted_alone(note))[0]

    def explain(self, note: str | Note) -> Explanation:
        """The result, with each statement's terms, neighbours and votes."""
        voted = self._voted_alone(note)
        return explained(self._results(voted)[0], voted.statements.get(0, []), voted.votes, self.engine)

    def voted(self, notes: Iterable[str | Note]) -> Iterator[Voted]:
        """Scans, extracts and votes, for jobs that need the statements and not only the results."""
        run = self._vote_on_batches(scanned_batches(notes, self._extractor.mentions))
        self._runs.add(run)
        return run

    def close(self) -> None:
        """End any unfinished run, and release the connection to the cluster."""
        for run in list(self._runs):
            run.close()
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> tuple[bytes, str, dict[str, Any]]:
        options = {"k": self.k, "workers": self._workers, "date_order": self._date_order}
        return pickling.packed(self.engine), self.model, options

    def __setstate__(self, state: tuple[bytes, str, dict[str, Any]]) -> None:
        engine, model, options = state
        with ExitStack() as connection:
            Classifier.__init__(self, engine=pickling.unpacked(engine, connection), **options)
            manifest = self.engine.manifest
            if (model, manifest.fingerprint) != (self.model, fingerprint(manifest.method)):
                raise EngineError("Another release of es-smoke pickled this Classifier. Install the same one here.")
            self._cleanup = connection.pop_all()

    def _vote_on_batches(self, batches: Iterator[Scanned]) -> Generator[Voted, None, None]:
        """Reading, extracting and searching overlap, each on a different batch."""
        first = deque(islice(batches, SMALL_INPUT_BATCHES + 1))
        workers = self._workers if len(first) > SMALL_INPUT_BATCHES else 1
        under_way: deque[Future[Voted]] = deque()
        with ExitStack() as stack:
            extract = stack.enter_context(extraction(self._extractor, workers))
            searcher = ThreadPoolExecutor(1)
            stack.callback(searcher.shutdown, wait=False, cancel_futures=True)  # it may be waiting on a busy cluster
            while batch := first.popleft() if first else next(batches, None):
                under_way.append(searcher.submit(self._vote, batch, extract(list(batch.mentioning.values()))))
                if len(under_way) > BATCHES_AHEAD_A_WORKER * workers:
                    yield under_way.popleft().result()
            while under_way:
                yield under_way.popleft().result()

    def _voted_alone(self, note: str | Note) -> Voted:
        (batch,) = scanned_batches([note], self._extractor.mentions)
        return self._vote(batch, lambda: self._extractor.statements_in_each(batch.mentioning.values()))

    def _vote(self, batch: Scanned, pending: Pending) -> Voted:
        statements = pending()
        votes = self._voter.votes([statement.terms for found in statements for statement in found])
        return Voted(
            batch.notes, {at: found for at, found in zip(batch.mentioning, statements, strict=True) if found}, votes
        )

    def _results(self, voted: Voted) -> list[Result]:
        model, unknown = self.model, Label.UNKNOWN
        made = [Result(note.id or "", note.patient_id, note.date, unknown, model=model) for note in voted.notes]
        for at, statements in voted.statements.items():
            assembly.fill_in(made[at], voted.notes[at].text, statements, voted.votes)
        return made
