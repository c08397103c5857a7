"""A patient's results → their notes in time, with text that was pasted forward dated from its first appearance."""

import datetime
import math
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from es_smoke.extract.bounds import Bounds
from es_smoke.records import Evidence, Ground, Label, Result

_PRECEDENCE = {Label.CURRENT_SMOKER: 3, Label.PAST_SMOKER: 2, Label.NON_SMOKER: 1, Label.SMOKER: 0}  # within a day
_AMOUNTS: tuple[Ground, ...] = ("pack_years", "years_smoked", "years_since_quit")


class Entry(Struct, eq=False, gc=False):
    """What one note says, or what a reviewer decided."""

    result: Result
    ago: float  # years before the day asked about
    figures: dict[Ground, Bounds]  # as on the note's own date, less those that an earlier note already gave
    smoking: bool | None  # on the note's own date
    decided: bool = False
    pasted: Literal["surely", "perhaps", None] = None

    @property
    def label(self) -> Label:
        return self.result.label

    def evidence(self, ground: Ground) -> list[Evidence]:
        """The statements behind one part of the result. Those of 0.1.0 do not say, so all count."""
        found = self.result.evidence
        return [statement for statement in found if ground in statement.grounds] or found

    def wording(self, ground: Ground) -> tuple[str, ...]:
        return tuple(filter(None, (statement.digest or statement.text for statement in self.evidence(ground))))


def years_between(earlier: datetime.date, later: datetime.date) -> float:
    """By the calendar, so that it is a whole number on each anniversary."""
    return later.year - earlier.year + (later.month - earlier.month + (later.day - earlier.day) / 31) / 12


def timeline(
    results: Iterable[Result], decisions: Iterable[Result], day: datetime.date, undated_ago: float | None = None
) -> list[Entry]:
    """Oldest first. Undated notes count as the oldest, unless `undated_ago` places them."""
    informative = [result for result in results if result.label is not Label.UNKNOWN]
    # Others' smoke, or the lack of it, says nothing against a note of the patient's own smoking.
    own = [result for result in informative if result.detail != "second-hand"] or informative
    if undated_ago is None:
        undated_ago = years_between(min((result.date for result in own if result.date), default=day), day)
    entries = [_entry(result, day, undated_ago) for result in own]
    entries += [_entry(decision, day, 0, decided=True) for decision in decisions]
    _put_in_order(entries)
    # Once a reviewer has found no smoking, no earlier note is to be believed.
    cleared = [at for at, e in enumerate(entries) if e.decided and e.label in (Label.NON_SMOKER, Label.UNKNOWN)]
    entries = entries[max(cleared, default=0) :]
    _recognise_repeats([entry for entry in entries if not entry.decided])
    return entries


def _entry(result: Result, day: datetime.date, undated_ago: float, decided: bool = False) -> Entry:
    figures: dict[Ground, Bounds | None] = {
        "pack_years": _stated(result.pack_years_least, result.pack_years_most, result.pack_years),
        "packs_a_day": _stated(result.packs_a_day_least, result.packs_a_day_most),
        "years_smoked": _stated(result.years_smoked_least, result.years_smoked_most),
        "years_since_quit": _stated(
            result.years_since_quit_least, result.years_since_quit_most, result.years_since_quit
        ),
    }
    has_stopped = result.detail == "quit" or figures["years_since_quit"] is not None
    smoking = None if result.label is Label.SMOKER else result.label is Label.CURRENT_SMOKER and not has_stopped
    ago = years_between(result.date, day) if result.date else undated_ago
    return Entry(result, ago, {ground: bounds for ground, bounds in figures.items() if bounds}, smoking, decided)


def _stated(least: float | None, most: float | None, value: float | None = None) -> Bounds | None:
    """A figure with no bounds, as in the results of 0.1.0, is taken as exact."""
    if least is None and most is None:
        least = most = value
    return None if least is None and most is None else Bounds(least or 0, math.inf if most is None else most, value)


def _put_in_order(entries: list[Entry]) -> None:
    """Within a day, the one that should lead comes last."""
    votes = Counter((entry.result.date, entry.label) for entry in entries)
    entries.sort(
        key=lambda entry: (
            -entry.ago,
            entry.decided,
            entry.result.date is not None,
            votes[entry.result.date, entry.label],
            _PRECEDENCE.get(entry.label, 0),
        )
    )


def _recognise_repeats(entries: list[Entry]) -> None:
    """Marks the notes whose status was pasted, and takes from each note the figures that it only repeats."""
    first_said: dict[tuple[str, ...], Entry] = {}
    first_quit_time: dict[Entry, Bounds | None] = {}
    latest: dict[bool | None, Entry] = {}  # by whether the patient was smoking
    given: set[object] = set()
    for entry in entries:
        quit_time = first_quit_time[entry] = entry.figures.get("years_since_quit")
        amounts = [ground for ground in _AMOUNTS if ground in entry.figures]
        repeated = [ground for ground in amounts if not given.isdisjoint(_marks(entry, ground))]
        given.update(mark for ground in amounts for mark in _marks(entry, ground))
        for ground in repeated:
            del entry.figures[ground]

        wording = entry.wording("label")
        first = first_said.setdefault(wording, entry) if wording else entry
        if first.ago > entry.ago and entry.smoking is not None:
            # Anyone may write "smokes" twice. The sign of a copy is a figure that time, or a change, has overtaken.
            contrary = latest.get(not entry.smoking)
            changed_since = contrary is not None and contrary.ago < first.ago
            stood_still = entry.smoking or (quit_time is not None and quit_time == first_quit_time[first])
            if repeated and repeated == amounts and (stood_still or changed_since):
                entry.pasted = "surely"
            elif changed_since and repeated == amounts:
                entry.pasted = "perhaps"
        if entry.pasted != "surely":
            latest[entry.smoking] = entry


def _marks(entry: Entry, ground: Ground) -> list[object]:
    """What a later copy of this figure would share with it. "Ten years ago" is a copy even in other words."""
    bounds, wording = entry.figures[ground], entry.wording(ground)
    marks: list[object] = [(ground, wording)] if wording else []
    return [*marks, bounds] if ground == "years_since_quit" and bounds.least >= 1 else marks
