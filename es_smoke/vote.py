"""Hits → a statement's label."""

from collections.abc import Iterable

from es_smoke.engines.interface import Hit
from es_smoke.records import Label


def shares(hits: Iterable[Hit]) -> dict[Label, float]:
    """Each label's share of the summed scores, the winner first. Rounding makes every engine see the same ties."""
    sums = dict.fromkeys(Label, 0.0)
    for hit in hits:
        sums[hit.label] += hit.score
    total = sum(sums.values())
    rounded = {label: round(score / total, 4) for label, score in sums.items() if score}
    return dict(sorted(rounded.items(), key=lambda share: -share[1]))
