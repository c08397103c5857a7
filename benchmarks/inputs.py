"""One JSON Lines corpus, written again in each form that es-smoke reads."""

import base64
import csv
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from es_smoke.cluster.connection import Cluster, path

FIELDS = ["id", "patient_id", "date", "text"]

Row = dict[str, Any]


def rows(corpus: Path) -> Iterator[Row]:
    with corpus.open("rb") as file:
        for row in map(json.loads, file):
            yield {name: row.get(name) for name in FIELDS}


def batches(corpus: Path, size: int) -> Iterator[list[Row]]:
    remaining = rows(corpus)
    while batch := list(islice(remaining, size)):
        yield batch


def warm(file_or_folder: Path) -> None:
    """Reads it once, so that no run is timed on the disk while another finds its input in the page cache."""
    for name in file_or_folder.iterdir() if file_or_folder.is_dir() else [file_or_folder]:
        with name.open("rb") as file:
            while file.read(1 << 20):
                pass


def as_csv(corpus: Path, target: Path) -> None:
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, FIELDS)
        writer.writeheader()
        writer.writerows(rows(corpus))


def as_parquet(corpus: Path, target: Path) -> None:
    schema = pyarrow.schema([(name, pyarrow.string()) for name in FIELDS])
    with pyarrow.parquet.ParquetWriter(target, schema) as writer:
        for batch in batches(corpus, 10_000):
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))


def as_fhir(corpus: Path, target: Path) -> None:
    with target.open("w", encoding="utf-8") as file:
        for row in rows(corpus):
            attachment = {
                "contentType": "text/plain; charset=utf-8",
                "data": base64.b64encode(row["text"].encode()).decode(),
            }
            resource = {
                "resourceType": "DocumentReference",
                "id": row["id"],
                "status": "current",
                "subject": {"reference": f"Patient/{row['patient_id']}"},
                "date": row["date"],
                "content": [{"attachment": attachment}],
            }
            print(json.dumps(resource), file=file)


def as_folder(corpus: Path, target: Path) -> None:
    target.mkdir()
    for number, row in enumerate(rows(corpus)):
        (target / f"{number}.txt").write_bytes(row["text"].encode())


def as_index(corpus: Path, cluster: Cluster, index: str) -> None:
    mappings = {"dynamic": False, "properties": {"date": {"type": "date"}, "patient_id": {"type": "keyword"}}}
    cluster.request("create the notes index", "PUT", path(index), {"mappings": mappings})
    for batch in batches(corpus, 2000):
        body = "".join(f"{json.dumps({'index': {'_id': row.pop('id')}})}\n{json.dumps(row)}\n" for row in batch)
        if cluster.request("load notes", "POST", path(index, "_bulk"), body.encode())["errors"]:
            raise SystemExit("The cluster refused some notes.")
    cluster.request("refresh the notes", "POST", path(index, "_refresh"))
