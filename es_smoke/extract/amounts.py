"""Pack-years and the time since quitting: as stated or computed, and never guessed."""

import datetime
from collections.abc import Sequence

from es_smoke.extract import values
from es_smoke.extract.lexicon import MONTHS, PHRASES
from es_smoke.extract.reading import Quantity
from es_smoke.extract.values import Elapsed
from es_smoke.records import DAYS_A_YEAR

MOST_PACK_YEARS = 300  # more than this is packs a year, or a slip of the pen

_RECENT = frozenset(PHRASES["RECENT"])


def pack_years(cues: Sequence[Quantity], words: list[str]) -> float | None:
    """A stated figure, or else each rate times the time that goes with it."""
    rates: list[float | None] = []
    times: list[float | None] = []
    for name, start, end in cues:
        said = tuple(words[start:end])
        if name == "pack_years":
            stated = values.number(said)
            return stated if stated and stated <= MOST_PACK_YEARS else None
        if name == "rate" and (rate := values.packs_a_day(said)) != 0:
            rates.append(rate)
        elif name in ("duration", "years_smoked"):
            length = values.length(said)
            times.append(length.years if length.exact else None)
        elif name == "period":
            times.append(values.period(said))
    if not times or len(rates) < len(times) or None in rates[: len(times)] or None in times:
        return None
    return round(sum(rate * time for rate, time in zip(rates, times, strict=False) if rate and time), 2) or None


def time_since_quitting(cues: Sequence[Quantity], words: list[str], today: datetime.date | None) -> Elapsed | None:
    """A stated time, or else the time from a quit date to the note's date. It is negative for a date to come."""
    from_date = None
    for name, start, end in reversed(cues):
        if name != "quit_time":
            continue
        said = tuple(words[start:end])
        if said[0] in _RECENT:
            from_date = from_date or Elapsed(0, exact=False)
        elif not values.is_date(said):
            return values.length(said)
        elif today and (day := values.calendar_day(said, today)):
            from_date = from_date or Elapsed((today - day).days / DAYS_A_YEAR, exact=not said[0].endswith("s"))
        elif len(said) == 1 and said[0] in MONTHS:
            from_date = from_date or Elapsed(0, exact=False)  # a month with no year is one of the last twelve
    return from_date
