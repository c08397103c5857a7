"""Reasons for a person to look at a result. A vote's share is no guide alone: most wrong votes are unanimous."""

from collections.abc import Mapping, Sequence

from es_smoke.classify.merge import Weight, weight
from es_smoke.extract.findings import FOREIGN
from es_smoke.extract.statement import Statement
from es_smoke.extract.wording import UNSURE
from es_smoke.records import NO_AMOUNTS, Label
from es_smoke.search.vote import Vote

CLEAR_SHARE = 0.7
DISAGREE = "its statements disagree"
NOT_ENGLISH = "it may not be in English"

_CAN_BOTH_BE_TRUE = {Label.PAST_SMOKER, Label.NON_SMOKER}


def about_note(decider: Statement, statements: Sequence[Statement], votes: Mapping[str, Vote]) -> str | None:
    vote = votes[decider.terms]
    for statement in statements if len(statements) > 1 else ():
        if statement.findings == FOREIGN and not statement.taught:
            return NOT_ENGLISH
        label = votes[statement.terms].label
        differs = label is not vote.label and {label, vote.label} != _CAN_BOTH_BE_TRUE
        if differs and weight(statement, label) >= Weight.ONLY_IMPLIES_SMOKING:
            return DISAGREE
    if len(statements) > 1 and decider.authority <= 0 and _says_never_and_has_smoked(statements, votes):
        return DISAGREE
    return about_statement(decider, vote)


def _says_never_and_has_smoked(statements: Sequence[Statement], votes: Mapping[str, Vote]) -> bool:
    labelled = [(statement, votes[statement.terms].label) for statement in statements]
    return any(s.detail == "never" and label is Label.NON_SMOKER for s, label in labelled) and any(
        label not in NO_AMOUNTS and weight(s, label) >= Weight.DOES_NOT_SAY_WHEN for s, label in labelled
    )


def about_statement(statement: Statement, vote: Vote) -> str | None:
    if statement.findings == FOREIGN and not statement.taught:
        return NOT_ENGLISH
    if not vote.shares:
        return "no example is like it"
    if vote.shares[vote.label] < CLEAR_SHARE:
        return "the vote is split"
    if statement.taught or statement.unusualness is None:
        return None
    return "its wording could mean something else" if statement.unusualness in UNSURE else None
