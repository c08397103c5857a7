"""What an evaluation finds."""

from msgspec import Struct

from es_smoke.classify.explanation import Explanation
from es_smoke.records import Label, MethodName

FORMAT = 1


class LabelScores(Struct):
    """A figure with nothing to divide by is None."""

    notes: int
    precision: float | None
    recall: float | None
    f1: float | None


class Scores(Struct):
    notes: int
    accuracy: float
    interval: tuple[float, float]  # 95%
    micro_f1: float
    macro_f1: float  # over the labels that were expected or predicted
    labels: dict[Label, LabelScores]
    confusion: dict[Label, dict[Label, int]]  # by the expected label, and then the predicted one


class Row(Struct):
    """One way of labelling the notes."""

    name: str
    k: int | None
    all_notes: Scores
    with_s3: Scores | None  # over the notes in which this row's method found one

    @property
    def title(self) -> str:
        return f"{self.name}, k = {self.k}" if self.k else self.name

    @property
    def scopes(self) -> dict[str, Scores]:
        return {"all notes": self.all_notes} | ({"notes with an S³": self.with_s3} if self.with_s3 else {})


class Extraction(Struct):
    """The S³ extraction ratio of some notes."""

    notes: int
    with_s3: int
    ratio: float | None


class Mistake(Struct, gc=False):
    id: str
    expected: Label
    predicted: Label


class Figures(Struct, kw_only=True):
    """The figures, and ids. It holds no note text."""

    format: int = FORMAT
    notes: int
    k: int
    model: str | None = None
    folds: int | None = None
    seed: int | None = None
    rows: list[Row]
    extraction: dict[MethodName, dict[str, Extraction]]  # for each label, and for all but UNKNOWN together
    errors: dict[MethodName, list[Mistake]]  # of each method's main row
    remarks: list[str]

    @property
    def main_rows(self) -> list[Row]:
        """Each method at the chosen k."""
        return [row for method in self.errors for row in self.rows if (row.name, row.k) == (method, self.k)]


class Evaluation(Struct):
    figures: Figures
    explanations: dict[MethodName, list[Explanation]]  # of the first errors, in the same order
    engine: str  # the last that was used, for people
