"""`es-smoke classify`"""

import sys
from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument, Option

from es_smoke.classifier import Classifier
from es_smoke.cli.input_options import with_read_options
from es_smoke.cli.settings_options import with_settings
from es_smoke.cli.shared import K, Workers
from es_smoke.cli.terminal import announce
from es_smoke.formats import ReadOptions, read_notes
from es_smoke.settings import Settings


@with_settings
@with_read_options
def classify(
    settings: Settings,
    read_options: ReadOptions,
    paths: Annotated[list[Path] | None, Argument(help="Files or folders of notes, or - for standard input.")] = None,
    text: Annotated[str | None, Option(help="One note's text.")] = None,
    k: K = None,
    workers: Workers = None,
) -> None:
    """Give each note's smoking status, in input order."""
    classifier = Classifier(settings, k=k, workers=workers)
    announce(classifier.engine)
    for result in classifier.classify([text] if text is not None else read_notes(paths or [], read_options)):
        sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
