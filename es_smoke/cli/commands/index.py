"""`es-smoke index`"""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from es_smoke import training
from es_smoke.cli.input_options import with_read_options
from es_smoke.cli.layout import aligned, show
from es_smoke.cli.output_options import Faults
from es_smoke.cli.settings_options import with_settings
from es_smoke.cli.terminal import announce, say, with_progress
from es_smoke.errors import EngineError, UsageError
from es_smoke.formats import ReadOptions, read_notes
from es_smoke.records import Label, MethodName, Note
from es_smoke.search.version import Version
from es_smoke.settings import Settings
from es_smoke.stores import open_store
from es_smoke.stores.interface import Store

MOST_LISTED = 10
LONGEST_ID = 100


@with_settings
@with_read_options
def index(
    settings: Settings,
    read_options: ReadOptions,
    paths: Annotated[list[Path] | None, Argument(help="Labelled notes or sentences: all of them, each time.")] = None,
    method: Annotated[MethodName | None, Option(help="How sentences become terms.", show_default="focused")] = None,
    starter: Annotated[bool | None, Option(help="Include the starter set.", show_default="starter")] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Remake the live version from its own sentences.")] = False,
) -> None:
    """Build a new version of the training index, and make it live in place of the last."""
    if rebuild and (paths or method or starter is not None):
        raise UsageError("--rebuild keeps the live version's sentences, method and starter choice. Give it alone.")
    if starter is False and not paths:
        raise UsageError("--no-starter leaves nothing to index. Give labelled notes too.")
    with closing(open_store(settings)) as store:
        if rebuild:
            _publish(store, training.rebuild(store.load()))
            return
        trained = training.train(_notes(paths, read_options), method or "focused", starter=starter is not False)
        before = _live_site_sentences(store)
        _publish(store, trained.version)
    _tell("Notes with no smoking statement (S³)", _short(trained.without_statement))
    _tell("Notes left out because no one statement could be told to carry the label", _short(trained.untaught))
    _tell("Sentences with contradictory labels", [" against ".join(_short(ids)) for ids in trained.contradictions])
    conventions = [f"{findings} is {label}" for findings, label in trained.conventions.items()]
    _tell("Terms that your sentences relabel in every statement", conventions)
    _tell_of_losses(before, _site_sentences(trained.version))


def _notes(paths: list[Path] | None, options: ReadOptions) -> Iterable[Note]:
    if not paths:
        return []
    notes = read_notes(paths, options, labelled=True, on_notice=say)
    return with_progress(Faults().unless_none(notes, "labelled notes"), "Reading")


def _publish(store: Store, version: Version) -> None:
    announce(store.publish(version))
    counts = Counter((example.label, example.source) for example in version.examples)
    rows = [(label.value, counts[label, "site"], counts[label, "starter"]) for label in Label]
    rows.append(("total", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    show(aligned([("sentences", "site", "starter"), *((name, f"{a:,}", f"{b:,}") for name, a, b in rows)]))


def _site_sentences(version: Version) -> list[str]:
    return [example.text for example in version.examples if example.source == "site"]


def _live_site_sentences(store: Store) -> list[str]:
    try:
        return _site_sentences(store.load())
    except EngineError:  # there is no index yet, or a damaged one that this run will replace
        return []


def _short(ids: list[str]) -> list[str]:
    return [name[:LONGEST_ID] for name in ids]


def _tell(what: str, items: list[str]) -> None:
    if items:
        more = f", and {len(items) - MOST_LISTED:,} more" if len(items) > MOST_LISTED else ""
        say(f"{what}: {len(items):,} ({', '.join(items[:MOST_LISTED])}{more}).")


def _tell_of_losses(before: list[str], after: list[str]) -> None:
    if len(after) < len(before):
        say(f"Warning: this version has fewer site sentences than the last: {len(after):,}, down from {len(before):,}.")
    elif lost := set(before).difference(after):
        say(f"Warning: this version lacks {len(lost):,} of the last one's site sentences.")
    else:
        return
    say("`index` replaces; it does not add. Run it again with all your labelled files, or run `es-smoke rollback`.")
