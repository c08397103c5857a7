"""note → smoking statements → terms → match query → top-k hits → scores summed per label → the note's label"""

from collections.abc import Iterable, Iterator

from es_smoke import vote
from es_smoke.engines import open_store
from es_smoke.engines.interface import Engine
from es_smoke.explanation import ExplainedStatement, Explanation, Neighbour
from es_smoke.extract import paper
from es_smoke.extract.scan import Scanner
from es_smoke.records import Evidence, Label, Note, Result
from es_smoke.settings import Settings


class Classifier:
    def __init__(
        self,
        settings: Settings | None = None,
        *,
        k: int | None = None,
        workers: int | None = 1,
        engine: Engine | None = None,
    ) -> None:
        self.engine = engine or open_store(settings or Settings()).open()
        self.k = k or 10
        self._scanner = Scanner(paper.KEYWORDS)

    def classify(self, notes: Iterable[str | Note]) -> Iterator[Result]:
        """One result a note, in order. Reads ahead, and streams."""
        for number, note in enumerate(notes, 1):
            note = Note(note, str(number)) if isinstance(note, str) else note
            result = Result(
                note.id or str(number), note.patient_id, note.date, Label.UNKNOWN, model=self.engine.manifest.model
            )
            if mentions := self._scanner.mentions(note.text):
                (s,) = paper.statements(note.text, mentions, note.date)
                result.votes = vote.shares(self.engine.search([s.terms], self.k)[0])
                result.label = next(iter(result.votes), Label.UNKNOWN)
                result.evidence = [Evidence(note.text[s.start : s.end], s.start, s.end, result.label)]
            yield result

    def explain(self, note: str | Note) -> Explanation:
        (result,) = self.classify([note])
        statements = []
        for evidence in result.evidence:
            hits = self.engine.search([evidence.text.lower()], self.k)[0]
            examples = self.engine.examples([hit.ordinal for hit in hits])
            neighbours = [Neighbour(example, hit.score) for example, hit in zip(examples, hits)]
            statements.append(
                ExplainedStatement(evidence, evidence.text.lower().split(), neighbours, result.votes, True)
            )
        return Explanation(result, statements, "The last smoking sentence decides.")
