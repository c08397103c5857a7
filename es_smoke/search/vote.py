"""A statement's terms → a match query → the top k hits → their scores, summed per label."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from es_smoke.extract import method_named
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
        self._method = method_named(engine.manifest.method)
        self._cache: dict[str, Vote] = {}

    def query(self, terms: str) -> str:
        return self._method.query(self._known(terms))

    def votes(self, all_terms: Iterable[str]) -> dict[str, Vote]:
        """The vote on each statement, by its terms."""
        if not self._cache or len(self._cache) > CACHED_VOTES:
            self._cache = {"": tally([])}
        cache = self._cache
        known = {terms: self._known(terms) for terms in set(all_terms)}
        if new := sorted({key for key in known.values() if key not in cache}):
            hits = self._engine.search(list(map(self._method.query, new)), self._k)
            cache.update(zip(new, map(tally, hits), strict=True))
        return {terms: cache[key] for terms, key in known.items()}

    def _known(self, terms: str) -> str:
        """Terms that no example has cannot score. Without them queries recur, and names stay out of cluster logs."""
        in_vocabulary = self._engine.manifest.vocabulary.__contains__
        return " ".join(sorted(filter(in_vocabulary, self._method.document(terms).split())))
