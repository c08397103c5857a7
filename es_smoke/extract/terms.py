"""The focused method's terms: how a statement's findings and words are indexed and searched for."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable

SAME_FINDINGS = "all:"  # stands for the whole set of findings, so that near misses cannot outvote an exact match
SAME_WORDING = "words:"  # the findings, with the plain words that set a site's correction apart
SAME_SENTENCE = "sentence:"  # the findings, with every word of a site's example

# A term counts as often as the query repeats it. One exact hit must outweigh nine inexact ones.
_REPEATS = {SAME_SENTENCE: 600, SAME_WORDING: 600, SAME_FINDINGS: 30}
_STATUS_REPEATS = 3
_STATUS = frozenset({"never", "denied", "not_now", "now", "former", "quit", "relapsed", "smokes"})

_WORD = re.compile(r"\w+")


def findings_in(terms: str) -> list[str]:
    return [term for term in terms.split() if not term.startswith(tuple(_REPEATS))]


def same_findings(terms: str) -> str:
    return SAME_FINDINGS + "+".join(findings_in(terms))


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def same_sentence(findings: str, words: list[str]) -> str:
    return SAME_SENTENCE + hashlib.blake2b(f"{findings}|{' '.join(words)}".encode(), digest_size=6).hexdigest()


def same_wording(findings: str, words: Iterable[str]) -> str:
    return f"{SAME_WORDING}{findings.replace(' ', '+')}:{'+'.join(sorted(words))}"


def document(terms: str) -> str:
    return f"{terms} {same_findings(terms)}"


def query(indexed_terms: str) -> str:
    return " ".join(term for term in indexed_terms.split() for _ in range(_repeats(term)))


def _repeats(term: str) -> int:
    kind, colon, _ = term.partition(":")
    return _REPEATS.get(kind + colon) or (_STATUS_REPEATS if kind in _STATUS else 1)


class SiteWording:
    """Finds the terms that a site's own examples put into an index."""

    def __init__(self, vocabulary: frozenset[str]) -> None:
        self._sentences = {term for term in vocabulary if term.startswith(SAME_SENTENCE)}
        self._wordings: defaultdict[str, defaultdict[str, list[set[str]]]] = defaultdict(lambda: defaultdict(list))
        for term in sorted(term for term in vocabulary if term.startswith(SAME_WORDING)):
            findings, _, words = term.removeprefix(SAME_WORDING).rpartition(":")
            self._wordings[findings.replace("+", " ")][words.partition("+")[0]].append(set(words.split("+")))

    def __bool__(self) -> bool:
        return bool(self._sentences)

    def add_to(self, findings: str, text: str) -> str:
        """The findings, with the site's closest term for this statement if it has one."""
        words = words_of(text)
        if (sentence := same_sentence(findings, words)) in self._sentences:
            return f"{findings} {sentence}"
        if by_first_word := self._wordings.get(findings):
            matches = [taught for word in words for taught in by_first_word.get(word, ()) if taught.issubset(words)]
            if matches:
                closest = max(matches, key=len)
                return f"{findings} {same_wording(findings, closest)}"
        return findings
