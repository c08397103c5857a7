"""The commands to time, in groups."""

import json
import os
import random
import shlex
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import Case
from es_smoke import Settings
from es_smoke.cluster.connection import Cluster, path
from es_smoke.cluster.failures import RequestError

PYTHON = shlex.quote(sys.executable)
ES_SMOKE = shlex.quote(str(Path(sys.executable).with_name("es-smoke")))


@dataclass
class Suites:
    """Each public method is a suite. Whatever one makes, on disk or on the cluster, goes when `cleanup` closes."""

    corpus: Path
    notes: int
    scratch: Path
    url: str | None
    labelled: Path | None
    cleanup: ExitStack

    def classify(self) -> Iterator[Case]:
        corpus = shlex.quote(str(self.corpus))
        for engine, options in self._engines():
            yield Case(f"classify, {engine}", f"{ES_SMOKE} classify {options} {corpus}", self.notes)

    def paper(self) -> Iterator[Case]:
        training = (
            f"--method paper --no-starter {shlex.quote(str(self.labelled))}" if self.labelled else "--method paper"
        )
        for engine, options in self._engines(training):
            command = f"{ES_SMOKE} classify {options} {shlex.quote(str(self.corpus))}"
            yield Case(f"classify, paper method, {engine}", command, self.notes)

    def formats(self) -> Iterator[Case]:
        writers = {
            "notes.csv": inputs.as_csv,
            "notes.parquet": inputs.as_parquet,
            "fhir.ndjson": inputs.as_fhir,
            "folder": inputs.as_folder,
        }
        for name, write in writers.items():
            write(self.corpus, self.scratch / name)
            command = f"{ES_SMOKE} classify {shlex.quote(str(self.scratch / name))}"
            yield Case(f"classify {name}", command, self.notes, prepare=partial(inputs.warm, self.scratch / name))
        corpus = shlex.quote(str(self.corpus))
        yield Case("classify standard input", f"cat {corpus} | {ES_SMOKE} classify -", self.notes)
        yield Case("Python API", f"{PYTHON} -m benchmarks.api {corpus}", self.notes)

    def annotate(self) -> Iterator[Case]:
        if not self.url:
            return
        cluster, notes, results = self._cluster(), self._new_name(), self._new_name()
        inputs.as_index(self.corpus, cluster, notes)
        command = f"{ES_SMOKE} annotate {dict(self._engines())['cluster']} {notes} {results}"
        yield Case("annotate", command, self.notes, prepare=lambda: self._delete(results))
        yield Case("annotate, nothing new", command, self.notes)

    def startup(self) -> Iterator[Case]:
        yield Case("import elasticsearch", f"{PYTHON} -c 'import elasticsearch'", 1)
        for engine, options in self._engines():
            yield Case(f"one note, {engine}", f"{ES_SMOKE} classify {options} --text 'Quit smoking in 1999.'", 1)

    def scaling(self) -> Iterator[Case]:
        """Each job at two sizes, ten times apart, on the built-in engine."""
        home = f"--home {shlex.quote(str(self.scratch / 'scaling'))}"
        results = subprocess.check_output([*shlex.split(ES_SMOKE), "classify", self.corpus], stderr=subprocess.DEVNULL)
        found = [json.loads(line) for line in results.splitlines()]
        sentences = [{"text": e["text"], "label": e["label"]} for result in found for e in result["evidence"]]
        for job, records, sizes in (
            (f"index {home}", sentences, (10_000, 100_000)),
            (f"evaluate --folds 5 {home}", sentences, (1_000, 10_000)),
            ("patients", found, (100_000, 1_000_000)),
        ):
            for size in sizes:
                file = self._sample(records, size)
                yield Case(f"{job.split()[0]}, {size:,} rows", f"{ES_SMOKE} {job} {shlex.quote(str(file))}", size)

    def _sample(self, records: list[inputs.Row], size: int) -> Path:
        file, patients = self.scratch / f"{uuid.uuid4().hex}.jsonl", random.Random(0)
        with file.open("w", encoding="utf-8") as lines:
            for number, record in enumerate(islice(cycle(records), size)):
                print(
                    json.dumps(record | {"id": str(number), "patient_id": str(patients.randrange(size // 20))}),
                    file=lines,
                )
        return file

    def _engines(self, training: str = "") -> Iterator[tuple[str, str]]:
        """Each engine's name and options, with a new training index. The built-in starter set needs none."""
        for engine, url in (("built-in", ""), ("cluster", self.url)):
            if url is not None:
                options = f"--index {self._new_name()}" + (f" --url {shlex.quote(url)}" if url else "")
                if url or training:
                    subprocess.run(
                        f"{ES_SMOKE} index {options} {training}", shell=True, check=True, capture_output=True
                    )
                yield engine, options

    def _cluster(self) -> Cluster:
        return Cluster(Settings(url=self.url))

    def _new_name(self) -> str:
        name = f"es-smoke-benchmark-{os.urandom(6).hex()}"
        if self.url:
            self.cleanup.callback(self._delete, name)
        return name

    def _delete(self, name: str) -> None:
        """The index with this name, or those behind it if it is an alias."""
        with suppress(RequestError):
            for index in self._cluster().request("find an index", "GET", path(name, "_settings")):
                self._cluster().request("delete an index", "DELETE", path(index))
