"""Reasons for a person to look at a result. A vote's share is no guide alone: most wrong votes are unanimous."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from es_smoke.classify.merge import Weight, weight
from es_smoke.extract.findings import BARE, DENIALS
from es_smoke.extract.statement import Statement
from es_smoke.extract.terms import SAME_SENTENCE, findings_in
from es_smoke.records import Label
from es_smoke.search.vote import Vote

CLEAR_SHARE = 0.6

_VAGUE = {*BARE, "uses", "unrecognised", "smoked", "rate"}
_SMOKING = frozenset({"now", "smokes", "yet_to_quit"})
_ENDED = frozenset({"former", "quit", "quit:a_year_or_more"})
_CAN_BOTH_BE_TRUE = {Label.PAST_SMOKER, Label.NON_SMOKER}


def about_note(decider: Statement, statements: Sequence[Statement], votes: Mapping[str, Vote]) -> str | None:
    vote = votes[decider.terms]
    for statement in statements:
        label = votes[statement.terms].label
        differs = label is not vote.label and {label, vote.label} != _CAN_BOTH_BE_TRUE
        if differs and weight(statement, label) >= Weight.ONLY_IMPLIES_SMOKING:
            return "its statements disagree"
    return about_statement(decider, vote)


def about_statement(statement: Statement, vote: Vote) -> str | None:
    if not vote.shares:
        return "no example is like it"
    if vote.shares[vote.label] < CLEAR_SHARE:
        return "the vote is split"
    if SAME_SENTENCE in statement.terms:  # the site has labelled this very sentence
        return None
    return _about_terms(statement.terms) or ("some of its wording was not understood" if statement.loose_ends else None)


@lru_cache(maxsize=4096)
def _about_terms(terms: str) -> str | None:
    findings = set(findings_in(terms))
    if len(findings) == 1 and findings <= _VAGUE:
        return "the mention is vague"
    if findings == {"other_person"}:
        return "the habit was taken to be somebody else's"
    if (findings & _SMOKING and findings & _ENDED) or (findings & DENIALS and findings - DENIALS):
        return "it both affirms and denies the habit"
    return None
