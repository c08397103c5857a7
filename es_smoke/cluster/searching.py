"""Searches that are whole, or else fail."""

from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from msgspec import Raw, Struct, field

from es_smoke.cluster.connection import Cluster, path
from es_smoke.cluster.failures import RequestError
from es_smoke.errors import EngineError

KEEP_ALIVE = "10m"


class Document(Struct, gc=False):
    index: str = field(name="_index", default="")
    id: str = field(name="_id", default="")
    routing: str = field(name="_routing", default="")
    seq_no: int | None = field(name="_seq_no", default=None)
    primary_term: int | None = field(name="_primary_term", default=None)
    source: Raw = field(name="_source", default=Raw(b"{}"))
    sort: list[Any] = []

    def __repr__(self) -> str:
        return f"Document(index={self.index!r}, id={self.id!r})"


class Total(Struct):
    value: int = 0


class Hits(Struct):
    total: Total = field(default_factory=Total)
    hits: list[Document] = []


class Shards(Struct):
    total: int
    successful: int


class Page(Struct):
    hits: Hits
    timed_out: bool
    shards: Shards = field(name="_shards")
    scroll_id: str | None = field(name="_scroll_id", default=None)

    @property
    def is_whole(self) -> bool:
        return not self.timed_out and self.shards.successful == self.shards.total


class BrokenScrollError(EngineError):
    """A scroll ended before its last document. It cannot be resumed, but a new one may do better."""


def search(cluster: Cluster, doing: str, indices: str, body: dict[str, Any], **parameters: Any) -> Page:
    for _ in cluster.attempts():
        target = path(indices, "_search")
        page: Page = cluster.request(
            doing, "POST", target, body, reply=Page, allow_partial_search_results=False, **parameters
        )
        if page.is_whole:
            return page
        _clear(cluster, page)
    raise EngineError(f"Could not {doing}: some shards did not answer. Check the cluster's health, and try again.")


def count(cluster: Cluster, doing: str, indices: str, query: dict[str, Any]) -> int:
    return search(cluster, doing, indices, {"query": query, "size": 0, "track_total_hits": True}).hits.total.value


def scroll(cluster: Cluster, doing: str, indices: str, body: dict[str, Any]) -> Generator[list[Document], None, None]:
    """Every matching document, with the next page fetched while this one is in use. Close it to free the scroll."""
    body = body | {"sort": ["_doc"], "track_total_hits": True}
    with ThreadPoolExecutor(1) as fetcher:
        coming: Future[Page] = fetcher.submit(search, cluster, doing, indices, body, scroll=KEEP_ALIVE)
        page = None
        try:
            page = coming.result()
            total, read = page.hits.total.value, 0
            while documents := page.hits.hits:
                read += len(documents)
                if read < total:
                    coming = fetcher.submit(_next_page, cluster, doing, page)
                yield documents
                if read >= total:
                    break
                page = coming.result()
            if read != total:
                raise BrokenScrollError(f"Could not {doing}: the cluster sent {read:,} documents of {total:,}.")
        finally:
            if latest := page if coming.exception() else coming.result():
                _clear(cluster, latest)


def _next_page(cluster: Cluster, doing: str, previous: Page) -> Page:
    # Asking again for a page that was lost on the way would skip it, so only a refusal is repeated.
    body = {"scroll": KEEP_ALIVE, "scroll_id": previous.scroll_id}
    try:
        page: Page = cluster.request(
            doing, "POST", "/_search/scroll", body, reply=Page, may_repeat=lambda failure: failure.status == 429
        )
    except RequestError as failure:
        raise BrokenScrollError(str(failure)) from None
    if not page.is_whole:
        raise BrokenScrollError(f"Could not {doing}: some shards did not answer.")
    return page


def _clear(cluster: Cluster, page: Page) -> None:
    """A scroll that cannot be cleared expires by itself."""
    if page.scroll_id:
        with suppress(EngineError):
            body = {"scroll_id": [page.scroll_id]}
            cluster.request(
                "clear a scroll", "DELETE", "/_search/scroll", body, may_repeat=lambda f: f.status in (429, 503)
            )
