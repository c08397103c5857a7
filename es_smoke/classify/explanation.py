"""How one note got its label."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from es_smoke.classify import merge
from es_smoke.extract.statement import Statement
from es_smoke.records import Evidence, Label, Result
from es_smoke.search.interface import Engine
from es_smoke.search.version import Example
from es_smoke.search.vote import Vote


class Neighbour(Struct):
    example: Example
    score: float


class ExplainedStatement(Struct):
    evidence: Evidence
    terms: list[str]  # its findings, and any telling wording
    neighbours: list[Neighbour]
    votes: dict[Label, float]
    decides: bool
    query: str
    taught: Literal["sentence", "lesson"] | None

    def __repr__(self) -> str:
        return f"ExplainedStatement({self.evidence!r}, decides={self.decides})"


class Explanation(Struct):
    result: Result
    statements: list[ExplainedStatement]
    reason: str  # how the note's label followed from its statements' labels


def explained(result: Result, statements: list[Statement], votes: Mapping[str, Vote], engine: Engine) -> Explanation:
    decider = merge.merge(statements, votes)[0] if statements else None
    parts = []
    for statement, evidence in zip(statements, result.evidence, strict=True):
        vote = votes[statement.terms]
        examples = engine.examples([hit.ordinal for hit in vote.hits])
        neighbours = [Neighbour(example, hit.score) for example, hit in zip(examples, vote.hits, strict=True)]
        telling = () if statement.taught else statement.telling
        terms = [*statement.findings.split(), *(f"[{feature}]" for feature in telling)]
        decides = statement is decider
        parts.append(
            ExplainedStatement(evidence, terms, neighbours, vote.shares, decides, statement.terms, statement.taught)
        )
    return Explanation(result, parts, merge.reason(statements, votes))
