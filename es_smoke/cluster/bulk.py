"""Writing many documents. Each has a fixed id, so sending one twice does no harm."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct

from es_smoke.cluster.connection import Cluster, path
from es_smoke.cluster.failures import RequestError, refusal

BULK_ACTIONS = 2000
BULK_BYTES = 5_000_000
WRITES_IN_FLIGHT = 2

_encode_lines = msgspec.json.Encoder().encode_lines


class _Outcome(Struct, gc=False):
    status: int
    error: dict[str, Any] | None = None


class _Reply(Struct):
    items: list[dict[str, _Outcome]]


def action(verb: Literal["create", "index", "delete"], document_id: str, document: object = None) -> bytes:
    header = {verb: {"_id": document_id}}
    return _encode_lines([header] if verb == "delete" else [header, document])


class Writer:
    """Sends actions in the background. Once its block has ended without an error, every one of them is written."""

    def __init__(self, cluster: Cluster, index: str) -> None:
        self._cluster, self._index = cluster, index
        self._pool = ThreadPoolExecutor(WRITES_IN_FLIGHT)
        self._in_flight: deque[Future[list[None]]] = deque()
        self._actions: list[bytes] = []
        self._bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self._flush(leaving=0)
        finally:
            self._pool.shutdown(wait=False, cancel_futures=True)

    def add(self, action: bytes) -> None:
        self._actions.append(action)
        self._bytes += len(action)
        if len(self._actions) == BULK_ACTIONS or self._bytes > BULK_BYTES:
            self._flush(leaving=WRITES_IN_FLIGHT)

    def _flush(self, leaving: int) -> None:
        if self._actions:
            self._in_flight.append(self._pool.submit(self._cluster.each_answered, self._actions, self._send))
            self._actions, self._bytes = [], 0
        while len(self._in_flight) > leaving:
            self._in_flight.popleft().result()

    def _send(self, actions: list[bytes]) -> list[RequestError | None]:
        doing, target, wanted = f"write to {self._index}", path(self._index, "_bulk"), "items.*.status,items.*.error"
        reply = self._cluster.request(doing, "POST", target, b"".join(actions), reply=_Reply, filter_path=wanted)
        return [
            # A conflict means that an earlier try got through, and its reply did not.
            refusal(doing, outcome.status, outcome.error) if outcome.error and outcome.status != 409 else None
            for item in reply.items
            for outcome in item.values()
        ]
