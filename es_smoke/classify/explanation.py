"""How one note got its label."""

from collections.abc import Mapping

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
    terms: list[str]
    neighbours: list[Neighbour]
    votes: dict[Label, float]
    decides: bool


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
        parts.append(
            ExplainedStatement(evidence, statement.terms.split(), neighbours, vote.shares, statement is decider)
        )
    return Explanation(result, parts, merge.reason(statements, votes))
