"""Results → one row a patient. docs/patients.md gives the rules in one table."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from es_smoke.errors import InputError
from es_smoke.jobs.patients import screening
from es_smoke.jobs.patients.history import Entry, decide
from es_smoke.jobs.patients.screening import Screening
from es_smoke.records import Label, Result

__all__ = ["Patient", "summarise"]


class Patient(Struct, gc=False):
    """A patient's smoking status, and the date and id of the note that decided it."""

    patient_id: str
    label: Label
    date: datetime.date | None = None
    note_id: str | None = None
    pack_years: float | None = None
    years_since_quit: float | None = None
    lung_screening: Screening = "cannot tell"
    review: str | None = None


def summarise(
    results: Iterable[Result],
    as_of: datetime.date | None = None,
    *,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Patient]:
    """One row a patient, in order of id, whatever the order of the results."""
    histories: defaultdict[str, set[Entry]] = defaultdict(set)  # a set, so that a result given twice counts once
    nameless, any_dated = 0, False
    for result in results:
        if not result.patient_id:
            nameless += 1
            continue
        any_dated = any_dated or result.date is not None
        history = histories[result.patient_id]
        if result.label is not Label.UNKNOWN and not (as_of and result.date and result.date > as_of):
            history.add(Entry.of(result))
    if as_of and histories and not any_dated:
        raise InputError("No result has a date, so --as-of can use none. Classify again with --date-column.")
    if nameless:
        error = InputError(f"Results with no patient id: {nameless:,}. Classify again with --patient-column.")
        if on_error is None:
            raise error
        on_error(error)
    for patient_id in sorted(histories):
        yield _patient(patient_id, histories.pop(patient_id), as_of)


def _patient(patient_id: str, entries: set[Entry], as_of: datetime.date | None) -> Patient:
    usable = [entry for entry in entries if entry.date or not as_of]
    left_out = ["undated notes were left out"] if len(usable) < len(entries) else []
    if not usable:
        return Patient(patient_id, Label.UNKNOWN, review="; ".join(left_out) or None)
    status = decide(usable)
    figures = screening.figures(status, as_of)
    reasons = filter(None, [*status.reasons, figures.review, *left_out, status.entry.review])
    return Patient(
        patient_id,
        figures.label,
        status.entry.date,
        status.entry.note_id,
        figures.pack_years,
        figures.years_since_quit,
        figures.screening,
        "; ".join(reasons) or None,
    )
