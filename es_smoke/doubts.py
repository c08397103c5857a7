"""Reasons for a person to look at a result. A vote's share is no guide alone: most wrong votes are unanimous."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from es_smoke.extract.statement import Statement
from es_smoke.extract.terms import SAME_SENTENCE, findings_in
from es_smoke.merge import Weight, weight
from es_smoke.records import Label
from es_smoke.vote import Vote

CLEAR_SHARE = 0.6

_VAGUE = ({"mentioned"}, {"listed"}, {"heading"}, {"uses"}, {"unrecognised"}, {"smoked"}, {"rate"})
_SMOKING = frozenset({"now", "smokes", "yet_to_quit"})
_NOT_SMOKING = frozenset({"never", "denied", "not_now", "former", "quit", "quit:a_year_or_more"})


def about_statement(statement: Statement, vote: Vote) -> str | None:
    if not vote.shares:
        return "no example is like it"
    if vote.shares[vote.label] < CLEAR_SHARE:
        return "the vote is split"
    if SAME_SENTENCE in statement.terms:
        return None
    return _about_terms(statement.terms) or ("some of its wording was not understood" if statement.loose_ends else None)


def about_note(decider: Statement, statements: Sequence[Statement], votes: Mapping[str, Vote]) -> str | None:
    vote = votes[decider.terms]
    if len(statements) > 1:
        for statement in statements:
            label = votes[statement.terms].label
            if label is not vote.label and weight(statement, label) >= Weight.ONLY_IMPLIES_SMOKING:
                if {label, vote.label} != {Label.PAST_SMOKER, Label.NON_SMOKER}:
                    return "its statements disagree"
    return about_statement(decider, vote)


@lru_cache(maxsize=4096)
def _about_terms(terms: str) -> str | None:
    findings = set(findings_in(terms))
    if findings in _VAGUE:
        return "the mention is vague"
    if findings & _SMOKING and findings & _NOT_SMOKING:
        return "it says both that the patient smokes and that they do not"
    return None
