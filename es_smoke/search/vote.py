"""A statement's terms → a match query → the top k hits → their scores, summed per label."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from es_smoke.records import Label
from es_smoke.search.interface import Engine, Hit

DEFAULT_K = 10
CACHED_VOTES = 20_000

_LABELS = tuple(Label)


class Vote(Struct, frozen=True, gc=False):
    label: Label
    shares: dict[Label, float]
    hits: Sequence[Hit]


def tally(hits: Sequence[Hit]) -> Vote:
    """Shares are rounded so that every engine sees the same ties, which the order of the labels then breaks."""
    sums: dict[Label, float] = {}
    for score, _, label in hits:
        sums[label] = sums.get(label, 0) + score
    total = sum(sums.values())
    shares = [(label, round(sums[label] / total, 4)) for label in _LABELS if sums.get(label)]
    shares.sort(key=lambda share: -share[1])
    return Vote(shares[0][0] if shares else Label.UNKNOWN, dict(shares), hits)


class Voter:
    """Asks an engine for votes, and remembers the answers, since most statements recur."""

    def __init__(self, engine: Engine, k: int = DEFAULT_K) -> None:
        self._engine = engine
        self._k = k
        self._cache: dict[str, Vote] = {}

    def votes(self, all_terms: Iterable[str]) -> dict[str, Vote]:
        """The vote on each statement, by its terms."""
        if not self._cache or len(self._cache) > CACHED_VOTES:
            self._cache = {"": tally([])}
        cache = self._cache
        queries = {terms: self.query(terms) for terms in set(all_terms)}
        if new := sorted({query for query in queries.values() if query not in cache}):
            cache.update(zip(new, map(tally, self._engine.search(new, self._k)), strict=True))
        return {terms: cache[query] for terms, query in queries.items()}

    def query(self, terms: str) -> str:
        """Terms that no example has cannot score. Without them queries recur, and names stay out of cluster logs."""
        return " ".join(sorted(filter(self._engine.manifest.vocabulary.__contains__, terms.split())))
