"""A statement's findings and wording → its terms. Findings choose the neighbourhood, and wording the neighbours.

Words reach a term only as a hash, so that none gets into a cluster's query logs.
"""

import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from es_smoke.extract.phrasing import Feature, feature_named, features, name_of, teachable_features
from es_smoke.extract.statement import Statement
from es_smoke.extract.wording import BIAS, UNUSUAL_FROM, Wording

SAME_SENTENCE = "sentence:"  # a site's example with these findings and these very words
LESSON = "lesson:"  # a site's examples of one lesson
SAME_FINDINGS = "all:"  # the ordinary examples with exactly these findings
UNUSUAL = "unusual:"  # the other examples with them
SAME_WORDING = "words:"  # the unusual examples with one telling word, and these findings or their usual label

LEAST_TELLING = 30
TELLING_IN_A_QUERY = 3  # few, so that queries recur
TELLING_IN_AN_EXAMPLE = 6

# With only one of these, the findings say next to nothing, and which one a statement gets is half chance.
VAGUE = frozenset({"mentioned", "listed", "heading", "uses", "other_sense", "unrecognised"})

_WORD = re.compile(r"\w+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def sentence_term(findings: str, text: str) -> str:
    """Equal for two statements that count as the same sentence, so that labelling one decides the other."""
    said = f"{findings}|{' '.join(words_of(text))}"
    return SAME_SENTENCE + hashlib.blake2b(said.encode(), digest_size=6).hexdigest()


Weights = dict[Feature | None, int]


class TermMaker:
    """Makes terms for one index version."""

    def __init__(self, wording: Wording, vocabulary: frozenset[str] = frozenset()) -> None:
        self._wording, self._vocabulary = wording, vocabulary
        self._weights_in = cache(self._stored_weights)
        self._weights_for = cache(self._summed_weights)
        self._has_sentences = any(term.startswith(SAME_SENTENCE) for term in vocabulary)
        self._lessons: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for number, lesson in enumerate(wording.lessons):
            for kind in lesson.kinds:
                self._lessons[kind].setdefault(lesson.feature, f"{LESSON}{number}")

    def fill_in(self, statement: Statement, text: str) -> None:
        """The query has the closest kind of term that the index knows, so that looser matches cannot outvote it."""
        self.weigh(statement)
        findings = statement.findings
        if self._has_sentences and (same := sentence_term(findings, text)) in self._vocabulary:
            statement.terms, statement.taught = same, "sentence"
        elif self._lessons and (lessons := self.lesson_terms(statement)):
            statement.terms, statement.taught = " ".join(lessons), "lesson"
        elif statement.telling and _term(UNUSUAL, findings) in self._vocabulary:
            statement.terms = self._wording_terms(findings, statement.telling[:TELLING_IN_A_QUERY])
        elif findings in self._wording.usual:
            statement.terms = _term(SAME_FINDINGS, findings)
        else:  # no example has them all, so the nearest other findings vote
            statement.terms = findings

    def weigh(self, statement: Statement) -> None:
        """Sets how unusual the wording is for its findings, and if it is unusual, which parts of it are telling."""
        weights = self._weights_for(statement.findings)
        found = weights.keys() & features(statement)
        statement.unusualness = weights[BIAS] + sum(map(weights.__getitem__, found))
        if statement.unusualness >= UNUSUAL_FROM:
            statement.telling = self._most_telling(found, weights)

    def example_terms(self, statement: Statement, *, is_usual: bool) -> str:
        """`is_usual` is whether the example has the usual label for its findings."""
        self.weigh(statement)
        findings = statement.findings
        ordinary = f"{_term(SAME_FINDINGS, findings)} {findings}" if is_usual else ""
        if is_usual and not statement.telling:
            return ordinary
        weights = self._weights_for(findings)
        telling = self._most_telling(weights.keys() & features(statement), weights)
        return f"{ordinary} {self._wording_terms(findings, telling)}".strip()

    def kind(self, statement: Statement) -> str:
        """Statements of one kind read alike to the starter set. A lesson keeps to the kinds that it was taught on."""
        if statement.findings in VAGUE:
            return "vague"
        usual = self._wording.usual.get(statement.findings, statement.findings)
        return f"{usual}{' stopped' if statement.detail == 'quit' else ''}{' unusual' if statement.telling else ''}"

    def lesson_terms(self, statement: Statement) -> list[str]:
        lessons = self._lessons.get(self.kind(statement))
        return sorted(lessons[found] for found in lessons.keys() & teachable_features(statement)) if lessons else []

    def _stored_weights(self, scope: str) -> Weights:
        return {feature_named(name): weight for name, weight in self._wording.weights.get(scope, {}).items()}

    def _summed_weights(self, findings: str) -> Weights:
        shared = self._weights_in(self._wording.usual[findings]) if findings in self._wording.usual else {}
        own = {feature: weight + shared.get(feature, 0) for feature, weight in self._weights_in(findings).items()}
        return {BIAS: 0, **shared, **own}

    @staticmethod
    def _most_telling(found: Iterable[Feature | None], weights: Weights) -> list[str]:
        ranked = sorted((-weights[f], name_of(f)) for f in found if f is not None and weights[f] >= LEAST_TELLING)
        return [name for _, name in ranked[:TELLING_IN_AN_EXAMPLE]]

    def _wording_terms(self, findings: str, telling: Iterable[str]) -> str:
        scopes = findings, self._wording.usual[findings]
        hashes = (zlib.crc32(f"{scope}|{feature}".encode()) for feature in telling for scope in scopes)
        return " ".join([_term(UNUSUAL, findings), *(f"{SAME_WORDING}{number:08x}" for number in sorted(hashes))])


def _term(prefix: str, findings: str) -> str:
    return prefix + findings.replace(" ", "+")
