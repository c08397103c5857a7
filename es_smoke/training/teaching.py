"""A site's sentences on top of the starter set, for the focused method.

Each decides its own sentence, and votes wherever a lesson of its reaches. Every other statement reads as before.
"""

from collections.abc import Sequence
from copy import copy
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from es_smoke.extract.statement import Statement
from es_smoke.extract.terms import TermMaker, words_of
from es_smoke.records import Label
from es_smoke.search.version import Example, Version, version_of
from es_smoke.search.vote import Voter
from es_smoke.training import starter
from es_smoke.training.lessons import kinds_reached, lessons_in
from es_smoke.training.sentences import Sentence, read_again, with_learnt_terms

_NOT_THE_PATIENTS_SMOKING = frozenset(
    {"other_person", "vaping", "chewing", "drug", "not_used", "other_sense", "for_anyone", "unticked"}
)


class Relabelled(NamedTuple):
    example: Example  # of the starter set
    label: Label


def statements_behind(label: Label, text: str, statements: list[Statement]) -> list[Statement]:
    """The statements that a note's label may be taught to."""
    last = statements[-1]
    if not words_of(text[: last.start] + text[last.end :]):
        return [last]  # the statement itself was labelled
    if label is Label.UNKNOWN:
        return statements
    if agreeing := [statement for statement in statements if _untaught_label(statement) is label]:
        return agreeing
    own = [s for s in statements if not _NOT_THE_PATIENTS_SMOKING.issuperset(s.findings.split())]
    return own if len(own) == 1 else []


def on_the_starter_set(site: Sequence[Sentence]) -> tuple[Version, list[Relabelled]]:
    """The version, and the starter set's statements that it would label otherwise."""
    base, untaught = starter.version(), _untaught()[0]
    distinct = list({(sentence.identity, sentence.example.label): sentence for sentence in site}.values())
    corrections = [s for s in distinct if _untaught_label(s.statement) is not s.example.label]
    in_reach = starter.of_kinds(kinds_reached(corrections, untaught)) if corrections else []
    at_stake = list(map(read_again, in_reach))
    for sentence in (*site, *at_stake):
        untaught.weigh(sentence.statement)
    wording = replace(base.manifest.wording, lessons=lessons_in(corrections, distinct, at_stake, untaught))
    lesson_terms = TermMaker(wording).lesson_terms
    examples = [replace(s.example, terms=" ".join([s.identity, *lesson_terms(s.statement)])) for s in site]
    version = version_of([*examples, *base.examples], "focused", wording, starter=True)
    return version, _relabelled(at_stake, version)


def alone(site: Sequence[Sentence]) -> Version:
    wording, learnt = with_learnt_terms(site)
    examples = [replace(e, terms=f"{sentence.identity} {e.terms}") for e, sentence in zip(learnt, site, strict=True)]
    return version_of(examples, "focused", wording, starter=False)


def _relabelled(sentences: Sequence[Sentence], version: Version) -> list[Relabelled]:
    if not sentences:
        return []
    taught = _reader(version)
    return [
        Relabelled(example, label)
        for example, statement in sentences
        if (label := _label(statement, example.text, *taught)) not in (example.label, _untaught_label(statement))
    ]


def _untaught_label(statement: Statement) -> Label:
    return _label(statement, "", *_untaught())


def _label(statement: Statement, text: str, terms: TermMaker, voter: Voter) -> Label:
    terms.fill_in(asked := copy(statement), text)
    return voter.votes([asked.terms])[asked.terms].label


@cache
def _untaught() -> tuple[TermMaker, Voter]:
    return _reader(starter.version())


def _reader(version: Version) -> tuple[TermMaker, Voter]:
    from es_smoke.search.builtin import BuiltinEngine  # here, so that a run on a cluster never loads numpy

    return TermMaker(version.manifest.wording, version.manifest.vocabulary), Voter(BuiltinEngine(version))
