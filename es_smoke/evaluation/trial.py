"""One method, tried on labelled notes at several values of k."""

from collections import Counter
from collections.abc import Iterable, Sequence

from es_smoke.batches import scanned_batches
from es_smoke.classifier import Classifier
from es_smoke.engines.interface import Engine
from es_smoke.errors import InputError
from es_smoke.evaluation import metrics
from es_smoke.evaluation.figures import Mistake, Row
from es_smoke.evaluation.metrics import Outcome
from es_smoke.explanation import Explanation
from es_smoke.extract import Extractor
from es_smoke.merge import merge
from es_smoke.records import Label, Note
from es_smoke.sentences import identity, site_sentences
from es_smoke.vote import Vote, Voter, tally

PAPER_KS = (1, 3, 5, 10, 15, 20)
MOST_EXPLAINED = 2000  # a longer page is more than a browser or a reader can take

_REMEMBERED_VOTES = 10_000


def outcome(note: Note, predicted: Label | None) -> Outcome:
    """None is the prediction for a note with no S³."""
    if note.label is None:
        raise InputError(f"Note {note.id} has no label.")
    return Outcome(note.label, predicted or Label.UNKNOWN, predicted is not None, note.patient_id)


class Trial:
    """Gathers the outcomes of any number of runs. Errors are those at `k`."""

    def __init__(self, k: int, other_ks: Sequence[int] = PAPER_KS, *, explain: bool = False) -> None:
        self.k = k
        self.outcomes = {each: Counter[Outcome]() for each in sorted({k, *other_ks})}
        self.errors: list[Mistake] = []
        self.explanations: list[Explanation] = []
        self.taught_notes = 0  # those with a sentence that the site had labelled in the index
        self._most_explained = MOST_EXPLAINED if explain else 0

    def run(self, engine: Engine, notes: Iterable[Note]) -> None:
        extractor = Extractor(engine.manifest.method, engine.manifest.vocabulary)
        explainer = Classifier(k=self.k, engine=engine) if self._most_explained else None
        voted = _VotesAtEachK(engine, self.outcomes)
        taught = site_sentences(engine)
        for batch in scanned_batches(notes, extractor.mentions):
            found = {at: extractor.statements_at(*mentioning) for at, mentioning in batch.mentioning.items()}
            voted.fetch({statement.terms for statements in found.values() for statement in statements})
            for k, votes in voted.at_k.items():
                labels = {at: merge(statements, votes)[1] for at, statements in found.items() if statements}
                self._score(k, batch.notes, labels, explainer)
            self.taught_notes += sum(
                any(identity(s.terms, batch.notes[at].text[s.start : s.end]) in taught for s in statements)
                for at, statements in found.items()
            )

    def rows(self, name: str) -> list[Row]:
        return [metrics.row(name, k, outcomes) for k, outcomes in self.outcomes.items()]

    def _score(self, k: int, notes: list[Note], labels: dict[int, Label], explainer: Classifier | None) -> None:
        for at, note in enumerate(notes):
            got = outcome(note, labels.get(at))
            self.outcomes[k][got] += 1
            if k == self.k and got.predicted is not got.expected:
                self.errors.append(Mistake(str(note.id), got.expected, got.predicted))
                if explainer and len(self.explanations) < self._most_explained:
                    self.explanations.append(explainer.explain(note))


class _VotesAtEachK:
    """One search, at the greatest k, serves every smaller k."""

    def __init__(self, engine: Engine, ks: Iterable[int]) -> None:
        self.at_k: dict[int, dict[str, Vote]] = {k: {} for k in ks}
        self._engine = engine
        self._query = Voter(engine).query

    def fetch(self, all_terms: set[str]) -> None:
        """Makes sure that `at_k` has the votes on these terms."""
        greatest_k = max(self.at_k)
        if len(self.at_k[greatest_k]) > _REMEMBERED_VOTES:
            self.at_k = {k: {} for k in self.at_k}
        queries = {terms: self._query(terms) for terms in all_terms if terms not in self.at_k[greatest_k]}
        asked = sorted(set(queries.values()) - {""})
        hits = dict(zip(asked, self._engine.search(asked, greatest_k), strict=True)) if asked else {}
        for k, votes in self.at_k.items():
            votes.update({terms: tally(hits.get(query, [])[:k]) for terms, query in queries.items()})
