"""A patient's informative notes, in time → their status."""

import datetime
from collections import Counter

from msgspec import Struct

from es_smoke.records import DAYS_A_YEAR, Detail, Label, Result

MANY = 3  # notes, against which one may be a stray

_CURRENT, _PAST, _SMOKER, _NON = Label.CURRENT_SMOKER, Label.PAST_SMOKER, Label.SMOKER, Label.NON_SMOKER
_PRECEDENCE = {_CURRENT: 3, _PAST: 2, _NON: 1, _SMOKER: 0}  # within a day


class Entry(Struct, frozen=True, gc=False):
    """What one informative note says."""

    note_id: str
    date: datetime.date | None
    label: Label
    detail: Detail | None
    pack_years: float | None
    years_since_quit: float | None
    review: str | None

    @classmethod
    def of(cls, r: Result) -> "Entry":
        return cls(r.id, r.date, r.label, r.detail, r.pack_years, r.years_since_quit, r.review)

    @property
    def still_smoking(self) -> bool:
        return self.label is _CURRENT and self.detail != "quit" and self.years_since_quit is None


class Standing(Struct):
    label: Label
    entry: Entry  # the note that decided
    history: list[Entry]  # oldest first
    reasons: list[str]  # for a person to look


def decide(entries: list[Entry]) -> Standing:
    # Others' smoke, or the lack of it, says nothing against a note of the patient's own smoking.
    history = _in_time([entry for entry in entries if entry.detail != "second-hand"] or entries)
    entry = _leader(history)
    status = Standing(entry.label, entry, history, [])
    if entry.label is _NON:
        _weigh_earlier_smoking(status)
    status.reasons += filter(None, [_unordered_conflict(status), _lone_change(status)])
    return status


def years_between(earlier: datetime.date | None, later: datetime.date | None) -> float:
    return (later - earlier).days / DAYS_A_YEAR if earlier and later else 0


def _in_time(entries: list[Entry]) -> list[Entry]:
    """Undated notes first. Within a day, the label that should lead comes last; the rest only makes the order total."""
    votes = Counter((entry.date, entry.label) for entry in entries)
    return sorted(
        entries,
        key=lambda entry: (
            entry.date or datetime.date.min,
            votes[entry.date, entry.label],
            _PRECEDENCE[entry.label],
            entry.note_id,
            str((entry.detail, entry.pack_years, entry.years_since_quit, entry.review)),
        ),
    )


def _leader(history: list[Entry]) -> Entry:
    """The latest note, unless it says only that the patient has smoked, and an earlier one says more."""
    if history[-1].label is _SMOKER and any(entry.label in (_CURRENT, _PAST) for entry in history):
        return next(entry for entry in reversed(history) if entry.label is not _SMOKER)
    return history[-1]


def _weigh_earlier_smoking(status: Standing) -> None:
    """Someone who has clearly smoked, and now does not, is a past smoker."""
    smoking = [entry for entry in status.history if entry.label is not _NON]
    if not smoking:
        return
    if len(smoking) == 1 and _is_stray(smoking[0], status.history):
        status.reasons.append("one note of smoking against many of none")
        return
    status.label = _PAST
    if status.entry.detail == "never":
        status.reasons.append("never smoked, after notes of smoking")
    last = smoking[-1]
    if last.still_smoking and last.date and 0 < years_between(last.date, status.entry.date) < 1:
        status.reasons.append("was smoking less than a year before")


def _is_stray(lone: Entry, history: list[Entry]) -> bool:
    """A note with figures is contradicted only by "never"; "does not smoke" is true of a past smoker too."""
    has_figures = lone.pack_years is not None or lone.years_since_quit is not None
    return sum(entry.label is _NON and (entry.detail == "never" or not has_figures) for entry in history) >= MANY


def _unordered_conflict(status: Standing) -> str | None:
    """Notes that time cannot put before or after the deciding one."""
    for other in status.history:
        if other.date in (None, status.entry.date) and _disagree(other, status.entry):
            return "notes of the same day disagree" if other.date else "an undated note disagrees"
    return None


def _lone_change(status: Standing) -> str | None:
    """The deciding note is the only one yet to depart from a run of others."""
    before = status.history[: status.history.index(status.entry)]
    run = [entry for entry in before if entry.label is not _SMOKER][-MANY:]
    if len(run) == MANY and all(_departs(status.entry, entry) for entry in run):
        return "one note changes a long-standing status"
    if before and before[-1].detail == "never" and status.entry.label in (_PAST, _SMOKER):
        return "smoked, after a note of never smoking"
    return None


def _departs(new: Entry, old: Entry) -> bool:
    return new.label is not old.label and (new.label, old.label) != (_NON, _PAST)


def _disagree(one: Entry, other: Entry) -> bool:
    if one.label is other.label:
        return False
    labels = {one.label, other.label}
    return "never" in (one.detail, other.detail) or (_CURRENT in labels and _SMOKER not in labels)
