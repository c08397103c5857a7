"""How one note got its label."""

from msgspec import Struct

from es_smoke.records import Evidence, Label, Result
from es_smoke.version import Example


class Neighbour(Struct):
    example: Example
    score: float


class ExplainedStatement(Struct):
    evidence: Evidence
    terms: list[str]
    neighbours: list[Neighbour]
    votes: dict[Label, float]
    decides: bool


class Explanation(Struct):
    result: Result
    statements: list[ExplainedStatement]
    reason: str  # how the note's label followed from its statements' labels
