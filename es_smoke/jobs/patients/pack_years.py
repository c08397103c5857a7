"""A patient's timeline → their pack-years."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf

from es_smoke.extract.bounds import Bounds, exactly, spanning
from es_smoke.jobs.patients.claims import Claim, Estimate, reconcile
from es_smoke.jobs.patients.screening import PACK_YEARS
from es_smoke.jobs.patients.timeline import Entry

HEAVY_RATE = 2  # packs a day: the most that is allowed for, where no note gives a rate
SLIP = 5  # a count this many times more or less than its own note's rate and years cannot be put down to a changed rate


def pack_years(history: list[Entry], since_quit: Bounds, age: float | None) -> Estimate:
    """Each count, plus what was surely and what was perhaps smoked after it."""
    rates = [rate for entry in history if (rate := entry.figures.get("packs_a_day"))]
    rate = spanning(rates) if rates else None
    top_rate = rate.most if rate else HEAVY_RATE
    surely_since = _surely_smoked_since(history, since_quit)
    # A rate in one note and years in another say less than a count, since rates change.
    counted = any(count.least == count.most for entry in history if (count := entry.figures.get("pack_years")))

    claims = []
    for entry in history:
        years_left = entry.ago - since_quit.least
        perhaps_since = top_rate * years_left if years_left > 0 else 0
        for claim in _counts(entry, None if counted else rate):
            claim.bounds += Bounds(surely_since[entry], max(surely_since[entry], perhaps_since), 0)
            claims.append(claim)
    if rate and age and not counted and not claims:
        claims += _from_start_age(history, rate, since_quit, age)
    # Years of notes at a known rate prove some pack-years, even with no count at all.
    first_rate = next((entry for entry in history if "packs_a_day" in entry.figures), None)
    if first_rate and surely_since[first_rate]:
        claims.insert(0, Claim(first_rate, "packs_a_day", Bounds(surely_since[first_rate], inf)))
    return reconcile(claims, PACK_YEARS)


def _counts(entry: Entry, usual_rate: Bounds | None) -> Iterator[Claim]:
    """The note's pack-years on its own date."""
    count, years, rate = (
        entry.figures.get("pack_years"),
        entry.figures.get("years_smoked"),
        entry.figures.get("packs_a_day"),
    )
    if count and years and rate:
        product = years * rate
        if count.least > SLIP * product.most or product.least > SLIP * count.most:
            yield Claim(entry, "years_smoked", product)
    if count:
        yield Claim(entry, "pack_years", count)
    elif years and usual_rate:
        yield Claim(entry, "years_smoked", years * usual_rate)


def _surely_smoked_since(history: list[Entry], since_quit: Bounds) -> dict[Entry, float]:
    """For each note, the pack-years from it on: between notes of smoking, and from the last of them to a known stop."""
    known = [entry for entry in history if entry.smoking is not None]
    last_smoking = next((entry for entry in reversed(known) if entry.smoking), None)
    until_next: dict[Entry, float] = {}
    rate = 0.0
    for entry, following in pairwise(known):
        if said := entry.figures.get("packs_a_day"):
            rate = said.least
        if entry.smoking and following.smoking:
            lesser_rate = min(rate, following.figures.get("packs_a_day", exactly(rate)).least)
            until_next[entry] = lesser_rate * (entry.ago - following.ago)
        elif entry is last_smoking:
            until_next[entry] = rate * max(0, entry.ago - since_quit.most)
    total, since = 0.0, {}
    for entry in reversed(history):
        since[entry] = total = total + until_next.get(entry, 0)
    return since


def _from_start_age(history: list[Entry], rate: Bounds, since_quit: Bounds, age: float) -> list[Claim]:
    """A birth date gives the years that a note with only a starting age could not."""
    states = [entry.smoking for entry in history if entry.smoking is not None]
    had_a_break = (False, True) in pairwise(states)
    claims = []
    for entry in history:
        if entry.result.start_age is not None:
            started_ago = age - entry.result.start_age
            years = Bounds(started_ago - 1, started_ago) - since_quit
            claims.append(Claim(entry, "years_smoked", (years.or_less() if had_a_break else years) * rate))
    return claims
