"""The figures in one statement: as stated or computed, and never guessed."""

from collections.abc import Sequence
from functools import reduce
from operator import add

from es_smoke.extract import values
from es_smoke.extract.bounds import ANY_AMOUNT, Bounds, spanning
from es_smoke.extract.calendar import Calendar, is_date
from es_smoke.extract.lexicon import DAYS, PHRASES
from es_smoke.extract.reading import Quantity
from es_smoke.extract.statement import Amounts
from es_smoke.extract.values import UNDER_A_YEAR, Words
from es_smoke.records import MOST_PACK_YEARS

MOST_PACKS_A_DAY = 8
MOST_YEARS = 95
YOUNGEST_START = 4

_RECENT = frozenset(PHRASES["RECENT"])
_OF_AGE = frozenset([*PHRASES["AGE"], *PHRASES["OLD"]])
_ON_AND_OFF = frozenset(PHRASES["ON_AND_OFF"])

Placed = tuple[int, Bounds]  # a figure, and where it stands among the statement's words


def amounts_in(quantities: Sequence[Quantity], words: list[str], calendar: Calendar, *, relapsed: bool) -> Amounts:
    found = Amounts()
    rates: list[Placed] = []
    times: list[Placed] = []
    for kind, start, end in quantities:
        said = tuple(words[start - 1 if start and words[start - 1] in values.LIMITS else start : end])
        if kind == "rate":
            if (rate := _plausible(values.packs_a_day(said), MOST_PACKS_A_DAY)).most:
                rates.append((start, rate))
        elif kind == "pack_years":
            found.pack_years = found.pack_years or _plausible(values.count(said), MOST_PACK_YEARS)
        elif kind in ("duration", "years_smoked"):
            times.append((start, _plausible(values.years(said), MOST_YEARS)))
        elif kind == "period":
            times.append((start, values.period(said)))
        elif kind == "quit_time":
            found.years_since_quit = _better(_time_since(said, calendar), found.years_since_quit, said)
        elif kind == "quit_age":
            found.quit_age = _age(said)
        elif kind == "start" and _is_an_age(said):
            found.start_age = _age(said)
        elif kind == "start":
            found.years_since_start = _time_since(said, calendar)
        elif kind == "gap":
            found.years_off = values.years(said)
    if rates:
        found.packs_a_day = spanning([rate for _, rate in rates])
    if times:
        _add_the_years(found, rates, times, is_steady=_ON_AND_OFF.isdisjoint(words), relapsed=relapsed)
    return found


def _add_the_years(
    found: Amounts, rates: list[Placed], times: list[Placed], *, is_steady: bool, relapsed: bool
) -> None:
    """Each time goes with the rate nearest to it. Two times for one rate may add up, or say the same twice."""
    paired = {min(rates, key=lambda rate: _distance(rate[0], at)): years for at, years in times} if rates else {}
    if len(times) > 1 and len(paired) < len(times):
        found.years_smoked = spanning([years for _, years in times])
        found.years_smoked = found.years_smoked if found.years_smoked.value else found.years_smoked.or_more()
        return
    found.years_smoked = reduce(add, (years for _, years in times))
    if not is_steady:
        found.years_smoked = found.years_smoked.or_less()
    elif found.years_off and len(times) == 1 and not relapsed:
        found.years_smoked -= found.years_off
    elif len(rates) > 1 and found.pack_years is None:
        found.pack_years = reduce(add, (rate * years for (_, rate), years in paired.items()))
        if len(paired) < len(rates):  # some rate lasted for a time that is not given
            found.pack_years = found.pack_years.or_more()


def _distance(rate_at: int, time_at: int) -> int:
    """A rate mostly comes before its time."""
    return time_at - rate_at if rate_at < time_at else 3 * (rate_at - time_at)


def _plausible(figure: Bounds | None, most: float) -> Bounds:
    return figure if figure and (figure.value or figure.least) <= most else ANY_AMOUNT


def _time_since(said: Words, calendar: Calendar) -> Bounds | None:
    if said[-1] in _RECENT:
        return UNDER_A_YEAR
    return calendar.years_since(said) if is_date(said) else _plausible(values.years(said), MOST_YEARS)


def _better(later: Bounds | None, earlier: Bounds | None, said: Words) -> Bounds | None:
    """The last time that is stated in years or months beats any date."""
    return later if later and not (earlier and (is_date(said) or said[-1] in _RECENT)) else earlier


def _is_an_age(said: Words) -> bool:
    return not is_date(said) and (not _OF_AGE.isdisjoint(said) or DAYS.keys().isdisjoint(said))


def _age(said: Words) -> Bounds | None:
    age = values.count(said)
    return age if age and YOUNGEST_START <= age.least <= MOST_YEARS else None
