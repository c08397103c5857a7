"""BM25 in memory, with Lucene's formula, precision and rounded lengths, so that it ranks as a cluster does."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from es_smoke.search.interface import Hit
from es_smoke.search.version import K1, B, Example, Version


def stored_length(length: int) -> int:
    """Lucene keeps a length in one byte: past 24, only the four leading bits of the excess."""
    excess = max(length - 24, 0)
    dropped_bits = max(excess.bit_length() - 4, 0)
    return length - excess % (1 << dropped_bits)


def bm25(tf: NDArray[np.float32], dl: NDArray[np.float32], avgdl: float, documents: int) -> NDArray[np.float32]:
    """One term's score in each of the documents that hold it."""
    idf = math.log(1 + (documents - len(tf) + 0.5) / (len(tf) + 0.5))
    return idf * tf / (tf + K1 * (1 - B + B * dl / avgdl))


class BuiltinEngine:
    def __init__(self, version: Version, name: str = "in memory") -> None:
        self.manifest = version.manifest
        self.description = f"the built-in engine, {name}"
        self._examples = version.examples
        documents = [example.terms.split() for example in version.examples]
        frequencies: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for ordinal, terms in enumerate(documents):
            for term in terms:
                frequencies[term][ordinal] += 1
        lengths = np.array([stored_length(len(terms)) for terms in documents], np.float32)
        average_length = sum(map(len, documents)) / len(documents)
        self._postings = {}
        for term, counts in frequencies.items():
            ordinals, tf = np.array(list(counts)), np.array(list(counts.values()), np.float32)
            self._postings[term] = ordinals, bm25(tf, lengths[ordinals], average_length, len(documents))

    def search(self, queries: Sequence[str], k: int) -> list[list[Hit]]:
        return [self._top_hits(query, k) for query in queries]

    def examples(self, ordinals: Sequence[int]) -> list[Example]:
        return [self._examples[ordinal] for ordinal in ordinals]

    def _top_hits(self, query: str, k: int) -> list[Hit]:
        postings = [self._postings[term] for term in query.split() if term in self._postings]
        if not postings:
            return []
        ordinals, term_scores = map(np.concatenate, zip(*postings, strict=True))
        scores = np.bincount(ordinals, term_scores).astype(np.float32)
        lowest = np.partition(scores, -k)[-k] if len(scores) > k else 0
        best = np.flatnonzero(scores >= lowest if lowest else scores)
        best = best[np.argsort(-scores[best], kind="stable")[:k]]
        return [
            Hit(score, ordinal, self._examples[ordinal].label)
            for score, ordinal in zip(scores[best].tolist(), best.tolist(), strict=True)
        ]
