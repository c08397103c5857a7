"""note → smoking statements → terms → match query → top-k hits → scores summed per label → the note's label"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import Self
from weakref import WeakSet

from es_smoke import merge, results
from es_smoke.batches import Batch, scanned_batches
from es_smoke.engines.interface import Engine
from es_smoke.errors import UsageError
from es_smoke.explanation import ExplainedStatement, Explanation, Neighbour
from es_smoke.extract import Extractor
from es_smoke.extract.statement import Statement
from es_smoke.records import Label, Note, Result
from es_smoke.settings import Settings
from es_smoke.stores import open_store
from es_smoke.vote import DEFAULT_K, Vote, Voter
from es_smoke.workers import Pending, default_workers, extraction

SMALL_INPUT_BATCHES = 4  # up to here, starting workers would cost more than it saves
BATCHES_AHEAD_A_WORKER = 4

Voted = tuple[list[list[Statement]], dict[str, Vote]]


class Classifier:
    """Labels notes with the index version that is live when it is made. Use one in each thread.

    `k` is how many neighbours vote. `workers` is how many processes read statements; None picks for the machine.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        k: int | None = None,
        workers: int | None = 1,
        engine: Engine | None = None,
    ) -> None:
        self.k = DEFAULT_K if k is None else k
        self._workers = default_workers() if workers is None else workers
        if self.k < 1 or self._workers < 1:
            raise UsageError("k and workers must be at least 1.")
        self._cleanup = ExitStack()
        self._runs: WeakSet[Generator[list[Result], None, None]] = WeakSet()
        if engine is None:
            engine = self._cleanup.enter_context(closing(open_store(settings or Settings()))).open()
        self.engine = engine
        self._extractor = Extractor(engine.manifest.method, engine.manifest.vocabulary)
        self._voter = Voter(engine, self.k)

    def classify(self, notes: Iterable[str | Note]) -> Iterator[Result]:
        """One result a note, in order. It streams, reading a few thousand notes ahead."""
        if isinstance(notes, str | Note):
            raise UsageError("classify() takes several notes. For one, call classify_one().")
        if isinstance(notes, Mapping) or hasattr(notes, "columns"):
            raise UsageError("classify() would read only this table's names. Give its column of text, or Notes.")
        run = self._classify_batches(scanned_batches(notes, self._extractor.mentions))
        self._runs.add(run)
        return chain.from_iterable(run)

    def classify_one(self, note: str | Note) -> Result:
        (batch,) = scanned_batches([note], self._extractor.mentions)
        statements = self._extractor.statements_in_each(batch.mentioning.values())
        return self._results(batch, self._vote(statements.copy))[0]

    def explain(self, note: str | Note) -> Explanation:
        """The result, with each statement's terms, neighbours and votes."""
        result = self.classify_one(note)
        statements = self._extractor.statements(note if isinstance(note, str) else note.text, result.date)
        votes = self._voter.votes(statement.terms for statement in statements)
        decider = merge.merge(statements, votes)[0] if statements else None
        explained = [
            ExplainedStatement(evidence, s.terms.split(), self._neighbours(s), votes[s.terms].shares, s is decider)
            for s, evidence in zip(statements, result.evidence, strict=True)
        ]
        return Explanation(result, explained, merge.reason(statements, votes))

    def close(self) -> None:
        """End any unfinished run, and release the connection to the cluster."""
        for run in list(self._runs):
            run.close()
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _classify_batches(self, batches: Iterator[Batch]) -> Generator[list[Result], None, None]:
        """Reading, extracting and searching overlap, each on a different batch."""
        first = deque(islice(batches, SMALL_INPUT_BATCHES + 1))
        workers = self._workers if len(first) > SMALL_INPUT_BATCHES else 1
        under_way: deque[tuple[Batch, Future[Voted]]] = deque()
        with ExitStack() as stack:
            extract = stack.enter_context(extraction(self._extractor, workers))
            searcher = ThreadPoolExecutor(1)
            stack.callback(searcher.shutdown, wait=False, cancel_futures=True)  # it may be waiting on a busy cluster
            while batch := first.popleft() if first else next(batches, None):
                under_way.append((batch, searcher.submit(self._vote, extract(list(batch.mentioning.values())))))
                if len(under_way) > BATCHES_AHEAD_A_WORKER * workers:
                    batch, voted = under_way.popleft()
                    yield self._results(batch, voted.result())
            for batch, voted in under_way:
                yield self._results(batch, voted.result())

    def _vote(self, pending: Pending) -> Voted:
        statements = pending()
        return statements, self._voter.votes([statement.terms for found in statements for statement in found])

    def _results(self, batch: Batch, voted: Voted) -> list[Result]:
        model, unknown = self.engine.manifest.model, Label.UNKNOWN
        made = [Result(note.id or "", note.patient_id, note.date, unknown, model=model) for note in batch.notes]
        statements, votes = voted
        for at, found in zip(batch.mentioning, statements, strict=True):
            results.fill_in(made[at], batch.notes[at].text, found, votes)
        return made

    def _neighbours(self, statement: Statement) -> list[Neighbour]:
        hits = self._voter.hits(statement.terms)
        examples = self.engine.examples([hit.ordinal for hit in hits])
        return [Neighbour(example, hit.score) for example, hit in zip(examples, hits, strict=True)]
