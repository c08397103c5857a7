"""`es-smoke index`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from es_smoke import training
from es_smoke.cli.input_options import with_read_options
from es_smoke.cli.settings_options import with_settings
from es_smoke.cli.terminal import announce
from es_smoke.engines import open_store
from es_smoke.formats import ReadOptions, read_notes
from es_smoke.settings import Settings
from es_smoke.version import MethodName


@with_settings
@with_read_options
def index(
    settings: Settings,
    read_options: ReadOptions,
    paths: Annotated[list[Path] | None, Argument(help="Labelled notes or sentences.")] = None,
    method: Annotated[MethodName, Option(help="How sentences become terms.")] = "focused",
    starter: Annotated[bool, Option(help="Include the starter set.")] = True,
    rebuild: Annotated[bool, Option("--rebuild", help="Remake the live version from its own sentences.")] = False,
) -> None:
    """Build a new version of the training index, and make it live."""
    with closing(open_store(settings)) as store:
        if rebuild:
            version = training.rebuild(store.load())
        else:
            version = training.train(
                read_notes(paths or [], read_options, labelled=True), method, starter=starter
            ).version
        announce(store.publish(version))
