"""`es-smoke annotate`"""

import sys
from contextlib import closing
from typing import Annotated

import msgspec
from typer import Argument, Option

from es_smoke.classify.classifier import Classifier
from es_smoke.cli.input_options import Order
from es_smoke.cli.output_options import Faults
from es_smoke.cli.settings_options import with_settings
from es_smoke.cli.shared_options import K, Workers
from es_smoke.cli.terminal import announce, say, with_progress
from es_smoke.settings import Settings


@with_settings
def annotate(
    settings: Settings,
    notes_index: Annotated[str, Argument(help="An index, alias or pattern. It is never written to.")],
    results_index: Annotated[str, Argument(help="Where the results go. It is created if need be.")],
    text_field: Annotated[str, Option(help="The note's text. Any field may be a dotted path.")] = "text",
    patient_field: Annotated[str | None, Option(help="The patient's id.", show_default="patient_id")] = None,
    date_field: Annotated[str | None, Option(help="The note's date.", show_default="date")] = None,
    date_order: Order = None,
    query: Annotated[str | None, Option(help="Only the notes that match: Query DSL, or Lucene's syntax.")] = None,
    part: Annotated[str, Option("--slice", metavar="I/N", help="Do one of N shares of the job.")] = "1/1",
    with_text: Annotated[bool, Option("--with-text", help="Copy the evidence's text into the results.")] = False,
    max_rate: Annotated[float | None, Option(min=0.1, help="The most notes to read in a second.")] = None,
    page_size: Annotated[int, Option(min=1, max=5000, help="Notes in one reply. Lower it for huge notes.")] = 1000,
    k: K = None,
    workers: Workers = None,
) -> None:
    """Classify the new and changed notes of an index, into another index."""
    from es_smoke.jobs.annotate.annotation import Annotation, Job
    from es_smoke.jobs.annotate.note_fields import Fields
    from es_smoke.jobs.annotate.notes_index import Slice, parse_query
    from es_smoke.stores.on_cluster import ClusterStore

    fields, faults = Fields(text_field, patient_field, date_field, date_order), Faults()
    wanted = parse_query(query) if query else None
    job = Job(notes_index, results_index, fields, wanted, Slice.parse(part), with_text, page_size, max_rate)
    with closing(ClusterStore(settings)) as store:
        classifier = Classifier(engine=store.open(), k=k, workers=workers)
        announce(classifier.engine, k)
        report = Annotation(store.cluster, classifier, job, faults).run(
            lambda notes: with_progress(notes, "Annotating")
        )
    say(f"Notes: {report.read} read, {report.classified} classified, {report.skipped} skipped, {report.failed} failed.")
    if report.of_other_indices:
        say(
            f"{results_index} also holds {report.of_other_indices} results for notes outside {notes_index}. "
            "If those notes have been reindexed, they now count twice: annotate into a new index."
        )
    if report.of_deleted_notes:
        say(
            f"{results_index} still holds {report.of_deleted_notes} results for notes that have left {notes_index}. "
            "If they should no longer count, annotate into a new index."
        )
    if not sys.stdout.isatty():
        print(msgspec.json.encode(report).decode())
    faults.finish()
