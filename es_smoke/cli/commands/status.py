"""`es-smoke status`"""

import sys
from typing import Annotated

import msgspec
from typer import Exit, Option

from es_smoke.cli.settings_options import with_settings
from es_smoke.cli.terminal import printable, say
from es_smoke.jobs.status import Status, check
from es_smoke.settings import Settings


@with_settings
def status(
    settings: Settings,
    notes_index: Annotated[str | None, Option(help="Also check that `annotate` may read these notes.")] = None,
    results_index: Annotated[str | None, Option(help="Also check that `annotate` may write this index.")] = None,
) -> None:
    """Show the live version, and check what this account may do."""
    found = check(settings, notes_index, results_index)
    if sys.stdout.isatty():
        for name, value in _rows(found):
            print(printable(f"{name:16}{value}"))
    else:
        print(msgspec.json.encode(found).decode())
    if settings.uses_cluster and found.missing_privileges is None:
        say("Privileges were not checked, since this cluster does not report them.")
    for problem in found.problems:
        say(f"Error: {problem}")
    raise Exit(1 if found.problems else 0)


def _rows(found: Status) -> list[tuple[str, object]]:
    rows: list[tuple[str, object]] = [("live", found.version), ("method", found.method), ("model", found.model)]
    rows += [(label, f"{count:,} sentences") for label, count in found.counts.items()]
    for command, missing in (found.missing_privileges or {}).items():
        rows.append((command, f"lacks {', '.join(missing)}" if missing else "allowed"))
    return [(name, value) for name, value in rows if value]
