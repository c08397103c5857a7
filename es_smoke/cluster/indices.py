"""Looking up, creating and deleting indices. Ours carry a mark in `_meta`, and no other is ever changed."""

import json
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from es_smoke.cluster.connection import Cluster, path
from es_smoke.cluster.failures import RequestError
from es_smoke.errors import EngineError

Kind = Literal["training", "results"]


class Mark(msgspec.Struct, omit_defaults=True):
    kind: str
    format: int
    alias: str | None = None
    previous: str | None = None  # the version that was live before this one
    last_needed: int = 0  # when it was made, or when it last stopped being live, in seconds since 1970


class Index(NamedTuple):
    name: str
    uuid: str
    mark: Mark | None


def definition(kind: Kind) -> dict[str, Any]:
    """A file of mappings/, which a wheel holds inside the package and a checkout beside it."""
    packaged = files("es_smoke") / "mappings"
    folder = packaged if packaged.is_dir() else Path(__file__).parents[2] / "mappings"
    return dict(json.loads((folder / f"{kind}.json").read_bytes()))


def look_up(cluster: Cluster, names: str) -> list[Index]:
    """The open indices that a name, alias or pattern stands for."""
    wanted = "*.settings.index.uuid,*.mappings._meta.es_smoke"
    try:
        found = cluster.request(f"look up {names}", "GET", path(names), filter_path=wanted)
    except RequestError as failure:
        if failure.kind == "index_not_found_exception":
            return []
        raise
    return [Index(name, about["settings"]["index"]["uuid"], _mark(about)) for name, about in sorted(found.items())]


def create(cluster: Cluster, name: str, body: dict[str, Any]) -> None:
    """An index that exists already is left as it is: a retry, or another slice, got there first."""
    try:
        # In a thread, so that Ctrl-C waits for the outcome, and clean-up cannot overtake the request.
        with ThreadPoolExecutor(1) as shield:
            shield.submit(cluster.request, f"create the index {name}", "PUT", path(name), body).result()
    except RequestError as failure:
        if failure.kind != "resource_already_exists_exception":
            raise


def check_source(cluster: Cluster, name: str, kind: Kind) -> None:
    """A new index cannot opt out of an index template's `_source` filters, which would drop fields without a word."""
    (about,) = cluster.request(f"look up {name}", "GET", path(name, "_mapping")).values()
    filters = about["mappings"].get("_source", {})
    for field in definition(kind)["mappings"]["properties"]:
        included = any(fnmatchcase(field, pattern) for pattern in filters.get("includes") or ["*"])
        if not included or any(fnmatchcase(field, pattern) for pattern in filters.get("excludes", [])):
            raise EngineError(f"An index template keeps `{field}` out of {name}. Exclude its name from that template.")


def set_mark(cluster: Cluster, name: str, mark: Mark) -> None:
    cluster.request(f"update the index {name}", "PUT", path(name, "_mapping"), {"_meta": {"es_smoke": mark}})


def refresh(cluster: Cluster, name: str) -> None:
    cluster.request(f"refresh the index {name}", "POST", path(name, "_refresh"))


def delete(cluster: Cluster, name: str) -> None:
    try:
        cluster.request(f"delete the index {name}", "DELETE", path(name))
    except RequestError as failure:
        if failure.status != 404:
            raise


def _mark(about: dict[str, Any]) -> Mark | None:
    try:
        return msgspec.convert(about["mappings"]["_meta"]["es_smoke"], Mark)
    except (KeyError, msgspec.ValidationError):
        return None
