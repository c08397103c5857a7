"""An evaluation's figures, as tables for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from es_smoke.cli.layout import aligned, bold
from es_smoke.jobs.evaluate import wording
from es_smoke.jobs.evaluate.figures import Figures, Scores
from es_smoke.records import Label

_WIDTH = 80


def lines(figures: Figures) -> Iterator[str]:
    yield f"{wording.subject(figures)}."
    for remark in figures.remarks:
        yield from textwrap.wrap(remark, _WIDTH)
    heads = ["", *wording.SCORE_HEADS]
    yield from _table("All notes", heads, [[r.title, *wording.score_cells(r.all_notes)] for r in figures.rows])
    yield from _table("Notes with an S³", heads, [[r.title, *wording.score_cells(r.with_s3)] for r in figures.rows])
    yield from _extraction(figures)
    for row in figures.main_rows:
        for scope, scores in row.scopes.items():
            yield from _confusion(f"{row.title}, {scope} (expected down, predicted across)", scores)


def _extraction(figures: Figures) -> list[str]:
    methods = list(figures.extraction.values())
    rows = [[group, *(wording.ratio(ratios[group]) for ratios in methods)] for group in methods[0]]
    return _table("S³ extraction ratio", ["", *figures.extraction], rows)


def _confusion(title: str, scores: Scores) -> list[str]:
    heads = ["", *(label.name.partition("_")[0] for label in Label), "precision", "recall", "F1"]
    rows = [
        [
            label.value,
            *(f"{count:,}" for count in scores.confusion[label].values()),
            *map(wording.decimal, (found.precision, found.recall, found.f1)),
        ]
        for label, found in scores.labels.items()
    ]
    return _table(title, heads, rows)


def _table(title: str, heads: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return ["", bold(title), *aligned([heads, *rows])]
