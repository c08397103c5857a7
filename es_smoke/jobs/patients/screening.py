"""A patient's pack-years, years since quitting, and the smoking criteria for lung screening (USPSTF 2021)."""

import datetime
from typing import Literal

from msgspec import Struct

from es_smoke.jobs.patients.history import Entry, Standing, years_between
from es_smoke.records import Label

LEAST_PACK_YEARS = 20
MOST_YEARS_SINCE_QUIT = 15

Screening = Literal["met", "not met", "cannot tell"]


class Screened(Struct):
    label: Label  # the status, a year after a recent stop, is no longer CURRENT SMOKER
    pack_years: float | None = None
    years_since_quit: float | None = None
    screening: Screening = "not met"
    review: str | None = None


def figures(status: Standing, as_of: datetime.date | None) -> Screened:
    """The figures on the day asked for, or else on that of the latest informative note."""
    if status.label is Label.NON_SMOKER:
        return Screened(status.label, screening="cannot tell" if status.reasons else "not met")
    day = as_of or status.history[-1].date
    counted = [entry for entry in status.history if entry.pack_years is not None]
    most = max(reversed(counted), key=lambda entry: entry.pack_years or 0, default=None)  # they never go down
    found = Screened(status.label, most.pack_years if most else None, _years_since_quit(status, day))
    if found.label is Label.CURRENT_SMOKER and not status.entry.still_smoking:
        stopped_for = max(found.years_since_quit or 0, years_between(status.entry.date, day))
        found.label = Label.PAST_SMOKER if stopped_for >= 1 else found.label
    criteria = _enough(most, status.history), _recent(found, status.history, day)
    found.screening = "not met" if False in criteria else "cannot tell" if None in criteria else "met"
    if most and (counted[-1].pack_years or 0) < LEAST_PACK_YEARS <= (most.pack_years or 0):
        found.review = f"the latest pack-years are under {LEAST_PACK_YEARS}, and earlier ones are not"
    return found


def _years_since_quit(status: Standing, day: datetime.date | None) -> float | None:
    """The latest figure that no relapse has followed, brought up to the day."""
    for entry in reversed(status.history):
        if entry.years_since_quit is not None and not status.entry.still_smoking:
            return round(entry.years_since_quit + years_between(entry.date, day), 2)
        if entry.label is Label.CURRENT_SMOKER and (entry.still_smoking or entry is not status.entry):
            break
    return None


def _enough(most: Entry | None, history: list[Entry]) -> bool | None:
    if most is None or most.pack_years is None:
        return None
    if most.pack_years >= LEAST_PACK_YEARS:
        return True
    # Too few when counted, but a pack a day since then may have made up the rest.
    smoked_on = (years_between(most.date, entry.date) for entry in history if entry.label is Label.CURRENT_SMOKER)
    return None if most.pack_years + max(smoked_on, default=0) >= LEAST_PACK_YEARS else False


def _recent(found: Screened, history: list[Entry], day: datetime.date | None) -> bool | None:
    if found.years_since_quit is not None:
        return found.years_since_quit <= MOST_YEARS_SINCE_QUIT
    current = [entry for entry in history if entry.label is Label.CURRENT_SMOKER]
    if current and (current[-1].date or found.label is Label.CURRENT_SMOKER):
        return years_between(current[-1].date, day) <= MOST_YEARS_SINCE_QUIT or None
    return None
