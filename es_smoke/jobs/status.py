"""The `status` job: what is live, and whether this account can work with it."""

from contextlib import closing

from msgspec import Struct

from es_smoke.classify.model import model_of
from es_smoke.errors import EngineError, EsSmokeError
from es_smoke.records import Label
from es_smoke.settings import Settings
from es_smoke.stores import open_store


class Status(Struct):
    version: str | None = None
    method: str | None = None
    model: str | None = None
    counts: dict[Label, int] = {}
    missing_privileges: dict[str, list[str]] | None = None  # by command; None where there is nobody to ask
    problems: list[str] = []  # what stands in the way of `classify`, or of the `annotate` that was asked about


def check(settings: Settings, notes: str | None = None, results: str | None = None) -> Status:
    status = Status()
    if settings.uses_cluster or notes or results:
        _check_account(status, settings, notes, results)
    with closing(open_store(settings)) as store:
        try:
            engine = store.open()
        except EngineError as error:
            status.problems.append(str(error))
            return status
    status.version, status.method = engine.description, engine.manifest.method
    status.model = model_of(engine.manifest)
    status.counts = {label: engine.manifest.counts.get(label, 0) for label in Label}
    return status


def _check_account(status: Status, settings: Settings, notes: str | None, results: str | None) -> None:
    # Imported here because the client is slow to load, and the built-in engine does without it.
    from es_smoke.cluster.connection import Cluster
    from es_smoke.jobs import privileges
    from es_smoke.jobs.annotate.note_fields import Fields
    from es_smoke.jobs.annotate.notes_index import NotesIndex

    with closing(Cluster(settings)) as cluster:
        status.missing_privileges = privileges.missing(cluster, privileges.needs(settings.index, notes, results))
        for command, missing in (status.missing_privileges or {}).items():
            if missing and command != "index":
                status.problems.append(f"For `{command}`, this account lacks the privileges {', '.join(missing)}.")
        if notes and not status.problems:
            try:
                NotesIndex(cluster, notes, Fields()).count()
            except EsSmokeError as error:
                status.problems.append(str(error))
