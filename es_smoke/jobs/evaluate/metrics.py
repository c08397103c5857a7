"""Expected and predicted labels → accuracy, F1 and the confusion matrix."""

import math
from collections import Counter
from collections.abc import Mapping
from statistics import NormalDist, fmean
from typing import NamedTuple

from es_smoke.jobs.evaluate.figures import Extraction, LabelScores, Row, Scores
from es_smoke.records import Label

_Z = NormalDist().inv_cdf(0.975)


class Outcome(NamedTuple):
    expected: Label
    predicted: Label
    has_s3: bool = True
    patient_id: str | None = None


Outcomes = Mapping[Outcome, int]  # how many notes had each


def row(name: str, k: int | None, outcomes: Outcomes) -> Row:
    with_s3 = {outcome: count for outcome, count in outcomes.items() if outcome.has_s3}
    return Row(name, k, scores(outcomes), scores(with_s3) if with_s3 else None)


def scores(outcomes: Outcomes) -> Scores:
    confusion = {expected: dict.fromkeys(Label, 0) for expected in Label}
    for outcome, count in outcomes.items():
        confusion[outcome.expected][outcome.predicted] += count
    notes = sum(outcomes.values())
    accuracy = sum(confusion[label][label] for label in Label) / notes
    labels = {label: _label_scores(label, confusion) for label in Label}
    return Scores(
        notes=notes,
        accuracy=accuracy,
        interval=wilson(accuracy, _effective_notes(outcomes, accuracy)),
        micro_f1=accuracy,  # with one label a note, each error is one false positive and one false negative
        macro_f1=fmean(found.f1 for found in labels.values() if found.f1 is not None),
        labels=labels,
        confusion=confusion,
    )


def wilson(p: float, n: float) -> tuple[float, float]:
    """The 95% score interval of a proportion."""
    centre = p + _Z**2 / (2 * n)
    reach = _Z * math.sqrt(p * (1 - p) / n + _Z**2 / (4 * n**2))
    scale = 1 + _Z**2 / n
    return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)


def extraction(outcomes: Outcomes) -> dict[str, Extraction]:
    counts = Counter[tuple[Label, bool]]()
    for outcome, count in outcomes.items():
        counts[outcome.expected, outcome.has_s3] += count
    groups = {label.value: {label} for label in Label} | {"all but UNKNOWN": set(Label) - {Label.UNKNOWN}}
    ratios = {}
    for name, labels in groups.items():
        found, missed = (sum(counts[label, has_s3] for label in labels) for has_s3 in (True, False))
        ratios[name] = Extraction(found + missed, found, _ratio(found, found + missed))
    return ratios


def _label_scores(label: Label, confusion: dict[Label, dict[Label, int]]) -> LabelScores:
    right, expected = confusion[label][label], sum(confusion[label].values())
    predicted = sum(counts[label] for counts in confusion.values())
    return LabelScores(
        expected, _ratio(right, predicted), _ratio(right, expected), _ratio(2 * right, expected + predicted)
    )


def _effective_notes(outcomes: Outcomes, accuracy: float) -> float:
    """How many independent notes these are worth. A patient's notes tend to be right or wrong together."""
    residuals: dict[str, float] = {}
    notes, lone_notes, squares = sum(outcomes.values()), 0, 0.0
    for outcome, count in outcomes.items():
        residual = (outcome.expected is outcome.predicted) - accuracy
        if outcome.patient_id is None:
            lone_notes += count
            squares += count * residual**2
        else:
            residuals[outcome.patient_id] = residuals.get(outcome.patient_id, 0) + count * residual
    if accuracy in (0, 1):  # no variance to go by
        return lone_notes + len(residuals)
    squares += sum(residual**2 for residual in residuals.values())
    design_effect = squares / (notes * accuracy * (1 - accuracy))
    return notes / max(design_effect, 1)


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
