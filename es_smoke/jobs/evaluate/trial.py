"""One method, tried on labelled notes at several values of k."""

from collections import Counter
from collections.abc import Iterable, Sequence

from es_smoke.classify.classifier import Classifier
from es_smoke.classify.explanation import Explanation
from es_smoke.classify.merge import merge
from es_smoke.errors import InputError
from es_smoke.jobs.evaluate import metrics
from es_smoke.jobs.evaluate.figures import Mistake, Row
from es_smoke.jobs.evaluate.metrics import Outcome
from es_smoke.records import Label, Note
from es_smoke.search.interface import Engine
from es_smoke.search.vote import tally
from es_smoke.training.sentences import identity, site_sentences

PAPER_KS = (1, 3, 5, 10, 15, 20)
MOST_EXPLAINED = 2000  # a longer page is more than a browser or a reader can take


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
        explainer = Classifier(k=self.k, engine=engine) if self._most_explained else None
        taught = site_sentences(engine)
        # One search, at the greatest k, serves every smaller k.
        for batch in Classifier(k=max(self.outcomes), engine=engine).voted(notes):
            for k in self.outcomes:
                votes = {terms: tally(vote.hits[:k]) for terms, vote in batch.votes.items()}
                labels = {at: merge(statements, votes)[1] for at, statements in batch.statements.items()}
                self._score(k, batch.notes, labels, explainer)
            self.taught_notes += sum(
                any(identity(s.terms, batch.notes[at].text[s.start : s.end]) in taught for s in statements)
                for at, statements in batch.statements.items()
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
