"""`classify` on each kind of export, at two sizes ten times apart."""

import datetime
import json
import shlex
from collections.abc import Iterator
from itertools import cycle, islice, product
from pathlib import Path

from benchmarks.measure import Case
from es_smoke import Note
from tests.formats.exports import FORMATS, ONE_NOTE

KINDS = ["html.csv", "rtf.csv", "split.csv", "a.xlsx", "i2b2.xml", "ccda.zip", "a.hl7", "rpdr.txt"]
KINDS += ["reports.ndjson", "bundles.ndjson", "dump.json", "bulk.ndjson"]
SIZES = (1000, 10_000)
FOLDER_SIZES = (100, 1000)  # a file for each note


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
    for size, kind in product(FOLDER_SIZES, ("a.html", "a.rtf", "a.docx", "a.pdf")):
        (folder := scratch / f"{size}-{kind}-files").mkdir()
        for number, text in enumerate(islice(cycle(texts), size)):
            content = ONE_NOTE[kind](text.encode("cp1252", "replace").decode("cp1252"))  # as the PDF's font allows
            (folder / f"{number}{kind}").write_bytes(content.encode() if isinstance(content, str) else content)
        yield Case(f"classify, {size:,} {kind[1:]} files", f"{es_smoke} classify {shlex.quote(str(folder))}", size)
