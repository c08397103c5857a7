"""Where things go in a patient's drawn timeline: a lane for each status, and time from left to right."""

import datetime
import math
from collections.abc import Sequence
from typing import NamedTuple

from es_smoke.records import Label, Result

WIDTH = 760
LEFT, RIGHT, TOP = 128, 44, 44
LANE = 32
MOST_YEARS_NAMED = 10
LABEL_ROOM = 46  # between two figures written in one lane
LANES = (Label.CURRENT_SMOKER, Label.SMOKER, Label.PAST_SMOKER, Label.NON_SMOKER, Label.UNKNOWN)


class Dot(NamedTuple):
    x: float
    y: float
    result: Result
    position: int | None  # among the notes; None for a reviewer's correction
    has_room: bool  # for its pack-years


class Drawing(NamedTuple):
    width: int
    left: int
    bottom: int
    lanes: dict[Label, int]
    years: dict[int, float]
    day_x: float
    dots: list[Dot]  # oldest first


def timeline(notes: Sequence[Result], entries: Sequence[Result], day: datetime.date) -> Drawing | None:
    """None where nothing has a date."""
    numbered: list[tuple[int | None, Result]] = [*enumerate(notes), *((None, entry) for entry in entries)]
    dated = sorted(((r.date, at, r) for at, r in numbered if r.date), key=lambda found: found[0])
    if not dated:
        return None
    first = datetime.date(max(min(dated[0][0].year, day.year - 1), 1), 1, 1)
    last = max(dated[-1][0], day)

    def x_of(date: datetime.date) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * (date - first).days / max((last - first).days, 1), 1)

    lanes = {label: TOP + LANE * at for at, label in enumerate(LANES)}
    dots, written = [], dict.fromkeys(LANES, -math.inf)
    for date, position, result in dated:
        x = x_of(date)
        if has_room := result.pack_years is not None and x - written[result.label] >= LABEL_ROOM:
            written[result.label] = x
        dots.append(Dot(x, lanes[result.label], result, position, has_room))
    years = range(first.year, last.year + 1)
    named = {year: x_of(datetime.date(year, 1, 1)) for year in years[:: math.ceil(len(years) / MOST_YEARS_NAMED)]}
    return Drawing(WIDTH, LEFT, lanes[LANES[-1]] + LANE // 2, lanes, named, x_of(day), dots)
