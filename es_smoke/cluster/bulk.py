"""Writing many documents. Each has a fixed id, so sending one twice does no harm."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import msgspec
from msgspec import Struct

from es_smoke.cluster.connection import Cluster, path
from es_smoke.cluster.failures import RequestError, refusal

BULK_SIZE = 2000

_encode_lines = msgspec.json.Encoder().encode_lines


class _Outcome(Struct, gc=False):
    status: int
    error: dict[str, Any] | None = None


class _Reply(Struct):
    items: list[dict[str, _Outcome]]


def action(verb: Literal["create", "index", "delete"], document_id: str, document: object = None) -> bytes:
    header = {verb: {"_id": document_id}}
    return _encode_lines([header] if verb == "delete" else [header, document])


def write(cluster: Cluster, index: str, actions: Sequence[bytes]) -> None:
    for start in range(0, len(actions), BULK_SIZE):
        cluster.each_answered(actions[start : start + BULK_SIZE], partial(_send, cluster, index))


def _send(cluster: Cluster, index: str, actions: list[bytes]) -> list[RequestError | None]:
    doing, wanted = f"write to {index}", "items.*.status,items.*.error"
    reply = cluster.request(doing, "POST", path(index, "_bulk"), b"".join(actions), reply=_Reply, filter_path=wanted)
    return [
        # A `create` conflicts when an earlier try got through and its reply did not.
        refusal(doing, outcome.status, outcome.error) if outcome.error and outcome.status != 409 else None
        for item in reply.items
        for outcome in item.values()
    ]
