"""`classify` on each kind of export, at two sizes ten times apart."""

import datetime
import json
import shlex
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import Case
from es_smoke import Note
from tests.formats.exports import FORMATS

KINDS = ("html.csv", "rtf.csv", "split.csv", "bundles.ndjson", "bulk.ndjson", "a.hl7", "rpdr.txt", "ccda.zip")
SIZES = (1000, 10_000)


def cases(es_smoke: str, corpus: Path, scratch: Path) -> Iterator[Case]:
    with corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, max(SIZES))]
    day = datetime.date(2024, 3, 25)
    for size in SIZES:
        notes = [Note(text, str(n), str(n // 10), day) for n, text in enumerate(islice(cycle(texts), size))]
        for kind in KINDS:
            path = scratch / f"{size}-{kind}"
            path.write_bytes(FORMATS[kind](notes))
            yield Case(f"classify, {kind}, {size:,} notes", f"{es_smoke} classify {shlex.quote(str(path))}", size)
