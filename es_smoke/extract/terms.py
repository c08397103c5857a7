"""The focused method's terms: how a statement's findings and words are indexed and searched for.

A site's words appear only as hashes, so that none reaches a cluster's query logs.
"""

import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

SAME_FINDINGS = "all:"  # stands for the whole set of findings, so that near misses cannot outvote an exact match
SAME_WORDING = "words:"  # the findings, with the pairs of words that set a site's correction apart
SAME_SENTENCE = "sentence:"  # the findings, with every word of a site's example

# A term counts as often as the query repeats it. One exact hit must outweigh all the inexact ones.
_REPEATS = {SAME_SENTENCE: 600, SAME_WORDING: 600, SAME_FINDINGS: 60}
_STATUS_REPEATS = 3
_STATUS = frozenset({"never", "denied", "not_now", "now", "former", "quit", "relapsed", "smokes"})

_WORD = re.compile(r"\w+")


def findings_in(terms: str) -> list[str]:
    return [term for term in terms.split() if not term.startswith(tuple(_REPEATS))]


def is_taught(terms: str) -> bool:
    return SAME_SENTENCE in terms or SAME_WORDING in terms


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def word_pairs(words: list[str]) -> list[str]:
    """For each word, a hash of it with the word before."""
    return [f"{zlib.crc32(' '.join(pair).encode()):08x}" for pair in pairwise(["", *words])]


def same_findings(terms: str) -> str:
    return SAME_FINDINGS + "+".join(findings_in(terms))


def same_sentence(findings: str, words: list[str]) -> str:
    return SAME_SENTENCE + hashlib.blake2b(f"{findings}|{' '.join(words)}".encode(), digest_size=6).hexdigest()


def same_wording(findings: str, pairs: Iterable[str]) -> str:
    return f"{SAME_WORDING}{findings.replace(' ', '+')}:{'+'.join(sorted(pairs))}"


def document(terms: str) -> str:
    """A taught statement does without the term that would draw in every example with its findings."""
    return terms if is_taught(terms) else f"{terms} {same_findings(terms)}"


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
            findings, _, pairs = term.removeprefix(SAME_WORDING).rpartition(":")
            self._wordings[findings.replace("+", " ")][pairs.partition("+")[0]].append(set(pairs.split("+")))

    def __bool__(self) -> bool:
        return bool(self._sentences)

    def add_to(self, findings: str, text: str) -> str:
        """The findings, with the site's closest term for this statement if it has one."""
        words = words_of(text)
        if (sentence := same_sentence(findings, words)) in self._sentences:
            return f"{findings} {sentence}"
        if by_first_pair := self._wordings.get(findings):
            pairs = word_pairs(words)
            if matches := [taught for pair in pairs for taught in by_first_pair.get(pair, ()) if taught <= set(pairs)]:
                closest = max(matches, key=len)
                return f"{findings} {same_wording(findings, closest)}"
        return findings
