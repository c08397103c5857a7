"""`es-smoke classify`"""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Argument, Option

from es_smoke.classify.classifier import Classifier
from es_smoke.cli.input_options import typed_note, with_read_options
from es_smoke.cli.output_options import FORMAT_HELP, Faults, Output, choose_writer, file_or_none
from es_smoke.cli.settings_options import with_settings
from es_smoke.cli.shared_options import K, Workers
from es_smoke.cli.terminal import announce, say, with_progress
from es_smoke.errors import UsageError
from es_smoke.formats import ReadOptions, read_notes
from es_smoke.formats.sources import STANDARD_INPUT
from es_smoke.formats.writing import WRITERS, fit_for_fhir, write_rows
from es_smoke.records import Note, Result
from es_smoke.settings import Settings

Format = Literal["table", "jsonl", "csv", "parquet", "xml", "fhir"]


@with_settings
@with_read_options
def classify(
    settings: Settings,
    read_options: ReadOptions,
    paths: Annotated[list[Path] | None, Argument(help="Files or folders of notes, or - for standard input.")] = None,
    text: Annotated[str | None, Option(help="One note's text.")] = None,
    output: Output = None,
    output_format: Annotated[Format | None, Option("--format", help=FORMAT_HELP)] = None,
    k: K = None,
    workers: Workers = None,
) -> None:
    """Give each note's smoking status, in input order."""
    inputs, output, faults = _inputs(paths, text), file_or_none(output), Faults()
    writer = choose_writer(output, output_format, get_args(Format), inputs)
    notes: Iterable[Note]
    if text is None:
        notes = faults.unless_none(read_notes(inputs, read_options, on_error=faults, on_notice=say), "notes")
    else:
        notes = [typed_note(text)]
    with Classifier(settings, k=k, workers=workers, date_order=read_options.date_order) as classifier:
        announce(classifier.engine, k)
        results: Iterable[Result] = classifier.classify(notes)
        if output or not sys.stdout.isatty():  # rows on a terminal are their own progress
            results = with_progress(results, "Classifying")
        if writer is WRITERS["fhir"]:
            results = fit_for_fhir(results, faults)
        write_rows(results, Result, output, writer)
    faults.finish()


def _inputs(paths: list[Path] | None, text: str | None) -> list[Path]:
    if text is not None:
        if paths:
            raise UsageError("Give either paths or --text, not both.")
        return []
    if not paths and sys.stdin.isatty():
        raise UsageError("Give files or folders of notes, or --text, or pipe notes in.")
    return paths or [STANDARD_INPUT]
