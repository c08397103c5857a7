"""`patients` with a people table, at two sizes ten times apart."""

import shlex
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

from msgspec.structs import replace

from benchmarks.measure import Case
from benchmarks.simulation.charts import chart
from benchmarks.simulation.lives import draw_life
from es_smoke import Classifier, Note, Result
from es_smoke.formats.writing import WRITERS, write_rows

LIVES = 1000  # which are repeated under new ids


def cases(es_smoke: str, scratch: Path) -> Iterator[Case]:
    rng = Random(0)
    lives = [draw_life(rng) for _ in range(LIVES)]
    notes = (Note(text, None, str(at), day) for at, life in enumerate(lives) for day, text in chart(rng, life)[0])
    with Classifier() as classifier:
        found = list(classifier.classify(notes))
    rng.shuffle(found)
    for size in (100_000, 1_000_000):
        results, people = scratch / f"results-{size}.jsonl", scratch / f"people-{size}.csv"
        copies = (replace(result, patient_id=f"{result.patient_id}-{copy}") for copy in count() for result in found)
        write_rows(islice(copies, size), Result, results, WRITERS["jsonl"])
        rows = (
            f"{at}-{copy},{life.birth}\n" for copy in range(size // len(found) + 1) for at, life in enumerate(lives)
        )
        people.write_text("patient_id,birth_date\n" + "".join(rows))
        command = f"{es_smoke} patients {shlex.quote(str(results))} --people {shlex.quote(str(people))}"
        yield Case(f"patients with people, {size:,} results", command, size)
