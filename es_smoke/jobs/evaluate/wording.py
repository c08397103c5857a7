"""Figures as people read them, on a terminal and in the report alike."""

from es_smoke.jobs.evaluate.figures import Extraction, Figures, Scores

NONE = "-"
SCORE_HEADS = ("notes", "accuracy", "95% interval", "micro F1", "macro F1")


def percent(share: float | None) -> str:
    return NONE if share is None else f"{share:.1%}"


def decimal(figure: float | None) -> str:
    return NONE if figure is None else f"{figure:.3f}"


def interval(scores: Scores) -> str:
    low, high = scores.interval
    return f"{low * 100:.1f} to {high * 100:.1f}"


def score_cells(scores: Scores | None) -> list[str]:
    if scores is None:
        return ["0", *[NONE] * (len(SCORE_HEADS) - 1)]
    f1s = decimal(scores.micro_f1), decimal(scores.macro_f1)
    return [f"{scores.notes:,}", percent(scores.accuracy), interval(scores), *f1s]


def ratio(extraction: Extraction) -> str:
    return f"{extraction.with_s3:,} of {extraction.notes:,} ({percent(extraction.ratio)})" if extraction.notes else NONE


def subject(figures: Figures) -> str:
    notes = f"{figures.notes:,} labelled note{'s' * (figures.notes > 1)}"
    if figures.folds:
        return f"{figures.folds}-fold cross-validation on {notes}, with seed {figures.seed}"
    return f"The live index, model {figures.model}, on {notes}"
