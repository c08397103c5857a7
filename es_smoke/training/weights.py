"""Which wording is telling: it marks the examples that go against the usual label for their findings.

A logistic regression finds it. That says only how unusual a wording is, and never which label it should have.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from es_smoke.extract.phrasing import features, name_of
from es_smoke.extract.statement import Statement
from es_smoke.extract.wording import BIAS, Wording
from es_smoke.records import Label

STEPS = 120
STEP_SIZE = 0.1
PENALTY = 1.7
BIAS_PENALTY = 0.15
PRIOR_BIAS = -2.0  # findings with few examples mostly have their usual label
LEAST_WEIGHT = 12  # smaller ones change next to nothing, and are most of the bulk


def learn(statements: Sequence[Statement], labels: Sequence[Label]) -> Wording:
    usual = _usual_labels(statements, labels)
    rows = [_scoped_features(statement, usual[statement.findings]) for statement in statements]
    counts = Counter(feature for row in rows for feature in row)
    names = sorted(feature for feature, count in counts.items() if count > 1 or feature[1] == BIAS)
    column = {name: at for at, name in enumerate(names)}
    cells = np.array([(at, column[name]) for at, row in enumerate(rows) for name in row if name in column])
    is_unusual = [label is not usual[s.findings] for s, label in zip(statements, labels, strict=True)]
    penalties = np.array([BIAS_PENALTY if feature == BIAS else PENALTY for _, feature in names])
    fitted = _logistic_regression(cells[:, 0], cells[:, 1], np.array(is_unusual, float), penalties)
    weights: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (scope, feature), weight in zip(names, fitted.tolist(), strict=True):
        hundredths = round(100 * (weight + (PRIOR_BIAS if feature == BIAS and scope in usual else 0)))
        if abs(hundredths) >= LEAST_WEIGHT:
            weights[scope][feature] = hundredths
    return Wording(usual, dict(weights))


def _usual_labels(statements: Sequence[Statement], labels: Sequence[Label]) -> dict[str, Label]:
    counts: defaultdict[str, Counter[Label]] = defaultdict(Counter)
    for statement, label in zip(statements, labels, strict=True):
        counts[statement.findings][label] += 1
    return {findings: max(Label, key=counts[findings].__getitem__) for findings in sorted(counts)}


def _scoped_features(statement: Statement, usual: Label) -> list[tuple[str, str]]:
    names = {name_of(feature) for feature in features(statement) if feature is not None}
    found = [BIAS, *sorted(name for name in names if not name[0].isdigit())]
    return [(scope, feature) for scope in (statement.findings, usual.value) for feature in found]


def _logistic_regression(
    rows: NDArray[np.int64], columns: NDArray[np.int64], y: NDArray[np.float64], penalties: NDArray[np.float64]
) -> NDArray[np.float64]:
    """With an L2 penalty, by Adam. The matrix has a one at each (row, column)."""
    w, m, v = np.zeros((3, len(penalties)))
    for step in range(1, STEPS + 1):
        p = 1 / (1 + np.exp(-PRIOR_BIAS - np.bincount(rows, w[columns], len(y))))
        gradient = np.bincount(columns, (p - y)[rows], len(w)) + penalties * w
        m = 0.9 * m + 0.1 * gradient
        v = 0.99 * v + 0.01 * gradient**2
        w -= STEP_SIZE * (m / (1 - 0.9**step)) / (np.sqrt(v / (1 - 0.99**step)) + 1e-8)
    fitted: NDArray[np.float64] = w
    return fitted
